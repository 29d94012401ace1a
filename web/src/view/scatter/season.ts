// How full and how turned the runtime says each kind's leaves are today, at every height.
import * as THREE from "three";
import { getJson } from "../server";
import type { Stage } from "../stage";
import { SPECIES } from "./species";

/** As in src/view/scatter_tiles.cpp: the first level is the sea's. */
const LEVELS = 24;
export const LEVEL_M = 200;
const RETRY_MS = 1500;

export class Season {
    /** By kind and level: the share of the leaves that hang, and how far they have turned. */
    private leaves: [number, number][][] = [];
    /** The same, with a row for each kind. */
    readonly texture = new THREE.DataTexture(
        new Uint8Array(2 * LEVELS * SPECIES.length),
        LEVELS,
        SPECIES.length,
        THREE.RGFormat,
    );
    /** It changes whenever the paths do, which rocks and plants keep off. */
    paths: string | undefined;
    private held = "";
    private asking = false;

    constructor(private readonly stage: Stage) {
        this.texture.minFilter = this.texture.magFilter = THREE.LinearFilter;
    }

    get current(): boolean {
        return this.held === this.wanted();
    }

    update(): void {
        if (this.current || this.asking) return;
        const { stage } = this;
        const wanted = this.wanted();
        this.asking = true;
        const done = (): void => {
            this.asking = false;
            stage.invalidate();
        };
        getJson<{ leaves: [number, number][][]; paths: string }>("scatter/season", {
            x: stage.origin.x,
            y: stage.origin.z,
        })
            .then(({ leaves, paths }) => {
                [this.leaves, this.paths, this.held] = [leaves, paths, wanted];
                this.texture.image.data?.set(leaves.flat(2).map((share) => Math.round(255 * share)));
                this.texture.needsUpdate = true;
                done();
            })
            .catch((error: unknown) => {
                setTimeout(done, RETRY_MS);
                stage.fail(error);
            });
    }

    /** The share of its leaves that a kind has at a height of the scene, and how far they have turned. */
    leafAt(kind: number, height_m: number): [number, number] {
        const at = THREE.MathUtils.clamp(
            (height_m - this.stage.world.sea_level_m) / LEVEL_M,
            0,
            LEVELS - 1.001,
        );
        const [below, above] = this.leaves[kind]?.slice(Math.floor(at)) ?? [
            [1, 0],
            [1, 0],
        ];
        const between = (k: number) => THREE.MathUtils.lerp(below[k], above[k], at % 1);
        return [between(0), between(1)];
    }

    /** Whether some plants of a kind lack leaves, at this height of the scene or below it. */
    sheds(kind: number, highest_m: number): boolean {
        const levels = 2 + Math.max(highest_m - this.stage.world.sea_level_m, 0) / LEVEL_M;
        return this.leaves[kind]?.slice(0, levels).some(([share]) => share < 1) ?? false;
    }

    private wanted(): string {
        const { state, origin } = this.stage;
        return [state.scene, state.date, state.climate, state.paths_revision, origin.x, origin.z].join();
    }
}
