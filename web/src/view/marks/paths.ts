// Roads and footpaths, from the runtime's masks in nested windows round the eye. See docs/viewer-marks.md.
import * as THREE from "three";
import type { Extension, Ground } from "../ground/ground";
import { getBytes } from "../server";
import type { Part, Stage } from "../stage";
import chunk from "./paths.glsl";

/** As in src/view/marks_paths.hpp. */
const SIDE = 512;
const FINEST_TEXEL_M = 0.125;
/** Each has texels four times as wide as the last. */
const LEVELS = 5;
/** A window moves by this many texels at a time. */
const STEP = SIDE / 8;

interface Mask {
    /** Names the paths and the place that it was drawn for. */
    name: string;
    /** Its centre in the world, or nothing if no path shows in it. */
    centre?: THREE.Vector3;
    asking?: boolean;
    wanted?: string;
}

export class Paths implements Part {
    private readonly masks: Mask[] = Array.from({ length: LEVELS }, () => ({ name: "" }));
    private readonly windows = this.masks.map(() => new THREE.Vector4(0, 0, 0, 0));
    private readonly texture = new THREE.DataArrayTexture(null, SIDE, SIDE, LEVELS);
    private readonly extension: Extension = {
        chunk: `#define PATH_LEVELS ${LEVELS}\n${chunk}`,
        uniforms: { path_masks: { value: this.texture }, path_windows: { value: this.windows } },
    };

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        this.texture.minFilter = this.texture.magFilter = THREE.LinearFilter;
        this.texture.source.dataReady = false;
        this.texture.needsUpdate = true;
    }

    update(): void {
        const { state, look, origin, lodCentre } = this.stage;
        const any = state.paths_revision > 0 && look.on("paths");
        this.masks.forEach((mask, level) => {
            const texel_m = FINEST_TEXEL_M * 4 ** level;
            const step_m = STEP * texel_m;
            const centre = lodCentre.clone().add(origin).divideScalar(step_m).round().multiplyScalar(step_m);
            mask.wanted = any ? [state.scene, state.paths_revision, centre.x, centre.z].join() : "";
            if (!any) Object.assign(mask, { name: "", centre: undefined });
            if (mask.name !== mask.wanted && !mask.asking)
                this.fetch(level, centre, texel_m).catch(this.stage.fail);

            const { x, z } = (mask.centre ?? centre).clone().sub(origin);
            this.windows[level].set(x, z, texel_m, mask.centre ? (SIDE / 2 - 8) * texel_m : 0);
        });
        const shown = this.masks.some((mask) => mask.centre);
        this.ground.extend("GROUND_PATHS", shown ? this.extension : undefined);
    }

    ready(): boolean {
        return this.masks.every((mask) => mask.name === mask.wanted);
    }

    private async fetch(level: number, centre: THREE.Vector3, texel_m: number): Promise<void> {
        const mask = this.masks[level];
        const name = mask.wanted ?? "";
        mask.asking = true;
        const bytes = await getBytes("paths", { x: centre.x, y: centre.z, texel_m }).finally(
            () => (mask.asking = false),
        );
        if (bytes.byteLength > 0) {
            const layer = new THREE.Data3DTexture(new Uint8Array(bytes), SIDE, SIDE, 1);
            this.stage.renderer.copyTextureToTexture(
                layer,
                this.texture,
                null,
                new THREE.Vector3(0, 0, level),
            );
        }
        Object.assign(mask, { name, centre: bytes.byteLength > 0 ? centre : undefined });
        this.stage.invalidate();
    }
}
