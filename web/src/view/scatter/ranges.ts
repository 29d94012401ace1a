// How far each thing is drawn, and with what. The CPU chooses by these, and seats.glsl eases things in and out.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";

/** Of the trees' range. */
export const SHRUB_RANGE = 0.16;
export const FIRST_SHRUB = 9;
export const LARGEST_ROCK_M = 3.6;
const ROCK_DIAMETERS = 100;
const MOST_ROCKS_M = 1200;

export class Ranges {
    /** No tree is drawn beyond this `groundDistance`. */
    readonly trees_m: number;
    /** Beyond this share of their range, woods are thinned. */
    readonly dense = 0.28;
    /** A plant is a mesh out to this many times its bulk. In a thick wood it is less than `mostBulks`. */
    bulks = 0;
    readonly mostBulks: number;
    /** In an orthographic view: the distance at which a perspective one shows as much. */
    standOff_m = 0;
    /** In an orthographic view: the smallest rock. */
    leastRock_m = 0;
    rocks_m = 0;

    readonly uniforms = {
        /** `bulks`, `dense`, `trees_m` and `standOff_m`. */
        plant_ranges: { value: new THREE.Vector4() },
        /** A rock's range in its own lengths, `standOff_m` and `rocks_m`. */
        rock_ranges: { value: new THREE.Vector3() },
    };

    constructor(private readonly stage: Stage) {
        this.trees_m = byQuality(stage.quality, 1600, 3000, 4500);
        this.mostBulks = byQuality(stage.quality, 6, 10, 15);
    }

    update(): void {
        const { camera } = this.stage;
        [this.standOff_m, this.rocks_m] = [0, ROCK_DIAMETERS * LARGEST_ROCK_M];
        if (camera instanceof THREE.OrthographicCamera) {
            const down = Math.max(Math.abs(camera.getWorldDirection(new THREE.Vector3()).y), 0.05);
            this.standOff_m = camera.top / Math.tan(Math.PI / 6);
            this.rocks_m = Math.min(Math.hypot(camera.right, camera.top / down) / 0.8, MOST_ROCKS_M);
        }
        this.leastRock_m = this.standOff_m / ROCK_DIAMETERS;
        this.uniforms.rock_ranges.value.set(ROCK_DIAMETERS, this.standOff_m, this.rocks_m);
    }

    setBulks(bulks: number): void {
        this.bulks = bulks;
        this.uniforms.plant_ranges.value.set(bulks, this.dense, this.trees_m, this.standOff_m);
    }

    /** The longest range of a rock of this length. */
    rockRange(length_m: number): number {
        if (this.standOff_m === 0) return ROCK_DIAMETERS * length_m;
        return length_m > this.leastRock_m ? this.rocks_m : 0;
    }

    /** The shortest rock that shows at this distance. */
    leastRockAt(away_m: number): number {
        return this.standOff_m > 0 ? this.leastRock_m : away_m / ROCK_DIAMETERS;
    }
}
