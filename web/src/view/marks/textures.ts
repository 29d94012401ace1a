// The sets of textures that the server holds for sand, soil and grass. See docs/viewer-marks.md.
import * as THREE from "three";
import type { Extension, Ground } from "../ground/ground";
import { byQuality } from "../quality";
import { getBytes, getJson } from "../server";
import type { Part, Stage } from "../stage";
import type { Triple } from "../state";
import chunk from "./textures.glsl";

export const LAYERS = ["sand", "soil", "grass"] as const;
export type Layer = (typeof LAYERS)[number];

/** As in src/view/texture_pack.hpp. */
const SIDE = 1024;
/** The grid's triangles along one tile. */
const TRIANGLES_IN_TILE = 2;

/** src/view/texture_shelf.cpp writes it. */
export interface TextureSet {
    fingerprint: string;
    tile_m: number;
    own: number;
    albedo: Triple;
}

export class Textures implements Part {
    /** Those that are drawn. */
    readonly sets: Partial<Record<Layer, TextureSet>> = {};
    private readonly slices = new THREE.DataArrayTexture(null, SIDE, SIDE, 2 * LAYERS.length);
    private readonly colours = LAYERS.map(() => new THREE.Vector4(0, 0, 0, 0));
    private readonly grids = LAYERS.map(() => new THREE.Vector4(0, 0, 0, 0));
    private readonly extension: Extension = {
        chunk,
        uniforms: {
            texture_slices: { value: this.slices },
            texture_colours: { value: this.colours },
            texture_grids: { value: this.grids },
        },
    };
    /** The scene at which the server was last asked. */
    private scene: number | undefined;
    private asking = false;

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        const { slices } = this;
        slices.wrapS = slices.wrapT = THREE.RepeatWrapping;
        slices.magFilter = THREE.LinearFilter;
        slices.minFilter = THREE.LinearMipmapLinearFilter;
        slices.anisotropy = byQuality(stage.quality, 2, 4, 8);
        slices.generateMipmaps = true;
        slices.source.dataReady = false;
        slices.needsUpdate = true;
    }

    update(): void {
        if (!this.asking && this.scene !== this.stage.state.scene) {
            this.scene = this.stage.state.scene;
            this.asking = true;
            this.fetch()
                .catch((error: unknown) => {
                    this.scene = undefined;
                    this.stage.fail(error);
                })
                .finally(() => (this.asking = false));
        }
        const shown = LAYERS.some((layer) => this.sets[layer]) && this.stage.look.on("textures");
        this.ground.extend("GROUND_TEXTURES", shown ? this.extension : undefined);
    }

    ready(): boolean {
        return !this.asking && this.scene === this.stage.state.scene;
    }

    /** Asks the server again. A set is drawn until the one that replaces it has come. */
    refresh(): void {
        this.scene = undefined;
        this.stage.invalidate();
    }

    private async fetch(): Promise<void> {
        const listed = await getJson<Textures["sets"]>("textures/list");
        for (const [index, layer] of LAYERS.entries()) {
            const set = listed[layer];
            if (set && set.fingerprint !== this.sets[layer]?.fingerprint)
                this.upload(index, await getBytes("textures/pixels", { layer }));
            this.sets[layer] = set;
            this.colours[index].set(...(set?.albedo ?? [0, 0, 0]), set?.own ?? 0);
            // Whole sixteenths, so that the grid stands still when `groundFine` jumps.
            const sixteenths = set ? (16 * TRIANGLES_IN_TILE) / set.tile_m : 0;
            this.grids[index]
                .set(1, -Math.sqrt(1 / 3), Math.sqrt(4 / 3), 0)
                .multiplyScalar(sixteenths)
                .round();
            this.grids[index].divideScalar(16).setW(set ? 1 / set.tile_m : 0);
        }
        this.stage.invalidate();
    }

    private upload(index: number, bytes: ArrayBuffer): void {
        const { renderer } = this.stage;
        // three.js makes room for mips only if it is to fill them, which it must not do to the server's.
        renderer.initTexture(this.slices);
        this.slices.generateMipmaps = false;
        const corner = new THREE.Vector3(0, 0, 2 * index);
        for (let side = SIDE, level = 0, start = 0; side >= 1; side /= 2, level++) {
            const texels = new Uint8Array(bytes, start, 8 * side * side);
            const mip = new THREE.Data3DTexture(texels, side, side, 2);
            renderer.copyTextureToTexture(mip, this.slices, null, corner, 0, level);
            start += texels.length;
        }
    }
}
