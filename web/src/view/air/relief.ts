// The shadows of mountains, at any distance and for no triangles. Height maps round the focus are swept away
// from the light, carrying the height of the shadow's top along (Timonen & Westerholm 2010).
import * as THREE from "three";
import { byQuality } from "../quality";
import { getBytes } from "../server";
import type { Stage } from "../stage";
import { lightUniforms } from "./light";
import { keptAsHalves } from "./pass";

/** A level's samples are 2 to this power metres apart. */
const LODS = [3, 5, 7];
/** The level whose valleys hold mist. */
const MIST_LEVEL = 1;
/** A level moves in steps of this share of its width. */
const MOVES = 1 / 8;
/** Radians that the light may turn before a live view sweeps again. */
const SLACK = 0.001;

interface Level {
    cell: number;
    /** Its north-west sample, in cells. */
    first?: THREE.Vector2;
    asking: boolean;
    /** As `airRelief` has them. */
    texels: Float32Array;
    sweptFor: THREE.Vector3;
}

export class Relief {
    readonly uniforms = {
        /** The smoothed heights of the valleys' floors, and of all the ground. */
        valleys: { value: null as THREE.Texture | null },
        valleyFrame: { value: lightUniforms.airReliefLevels.value[MIST_LEVEL] },
    };
    /** The highest that mist can stand, before its billows. */
    highestValley = 0;
    private readonly side: number;
    private readonly texture: THREE.DataArrayTexture;
    private readonly levels: Level[];
    private turn = 0;

    constructor(private readonly stage: Stage) {
        const side = (this.side = byQuality(stage.quality, 256, 512, 1024));
        const size = 4 * side * side;
        const texels = new Float32Array(LODS.length * size);
        this.texture = keptAsHalves(new THREE.DataArrayTexture(texels, side, side, LODS.length), "RGBA16F");
        lightUniforms.airRelief.value = this.texture;
        this.levels = LODS.map((lod, index) => ({
            cell: 2 ** lod,
            asking: false,
            texels: texels.subarray(index * size, (index + 1) * size),
            sweptFor: new THREE.Vector3(),
        }));
    }

    update(): void {
        this.levels.forEach((level, index) => {
            if (level.asking || this.placed(level)) return;
            const first = this.wanted(level);
            level.asking = true;
            getBytes("air/relief", { x: first.x, y: first.y, side: this.side, lod: LODS[index] })
                .then((bytes) => this.receive(index, first, new Float32Array(bytes)))
                .catch(this.stage.fail)
                .finally(() => (level.asking = false));
        });
    }

    ready(): boolean {
        return this.levels.every((level) => this.placed(level));
    }

    /** A live frame sweeps one level at most, besides any that has just come. */
    prepare(light: THREE.Vector3, afresh: boolean): void {
        const { origin, look } = this.stage;
        this.turn = (this.turn + 1) % LODS.length;
        let coarserSwept = false;
        for (let index = LODS.length - 1; index >= 0; index--) {
            const { cell, first, sweptFor } = this.levels[index];
            if (!first) continue;
            const turned = sweptFor.distanceTo(light);
            const due: boolean = afresh
                ? turned > 0 || coarserSwept
                : turned > (index === this.turn ? SLACK : 0.3);
            if (due) this.sweep(index, light);
            coarserSwept ||= due;
            const centre = first
                .clone()
                .addScalar((this.side - 1) / 2)
                .multiplyScalar(cell);
            const frame = lightUniforms.airReliefLevels.value[index];
            frame.set(
                centre.x - origin.x,
                centre.y - origin.z,
                1 / (this.side * cell),
                look.on("shadows") ? cell : 0,
            );
        }
    }

    private wanted({ cell }: Level): THREE.Vector2 {
        const { focus, origin } = this.stage;
        const step = this.side * MOVES;
        const place = new THREE.Vector2(focus.x + origin.x, focus.z + origin.z);
        return place
            .divideScalar(cell * step)
            .round()
            .multiplyScalar(step)
            .subScalar(this.side / 2);
    }

    private placed(level: Level): boolean {
        return level.first?.equals(this.wanted(level)) ?? false;
    }

    /** As src/view/air_routes.hpp lays it out. */
    private receive(index: number, first: THREE.Vector2, floats: Float32Array): void {
        const level = this.levels[index];
        const count = this.side ** 2;
        for (let i = 0; i < count; i++) {
            level.texels[4 * i] = floats[i];
            level.texels[4 * i + 3] = floats[count + i];
        }
        level.first = first;
        level.sweptFor.set(0, 0, 0);
        if (index === MIST_LEVEL) {
            const valleys = floats.slice(2 * count);
            const side = Math.sqrt(valleys.length / 2);
            this.uniforms.valleys.value?.dispose();
            this.uniforms.valleys.value = keptAsHalves(new THREE.DataTexture(valleys, side, side), "RG16F");
            this.highestValley = valleys.reduce(
                (most, mean, i) => (i % 2 ? Math.max(most, 1.5 * mean - 0.5 * valleys[i - 1]) : most),
                -Infinity,
            );
        }
        this.stage.invalidate();
    }

    private sweep(index: number, light: THREE.Vector3): void {
        const { side } = this;
        const { cell, texels, sweptFor } = this.levels[index];
        const alongX = Math.abs(light.x) > Math.abs(light.z);
        const [major, minor] = alongX ? [light.x, light.z] : [light.z || 1e-6, light.x];
        const [lineStride, stride] = alongX ? [4, 4 * side] : [4 * side, 4];
        const slip = minor / Math.abs(major);
        const run = cell * Math.hypot(1, slip);
        const drop = Math.min((cell * light.y) / Math.abs(major), 1000);
        const [whole, part] = [Math.min(Math.floor(slip), 0), slip - Math.min(Math.floor(slip), 0)];

        // For the line before: the higher of ground and shadow, and how far that shadow has come.
        let [tops, spans, nextTops, nextSpans] = [0, 0, 0, 0].map(() => new Float32Array(side));
        for (let done = 0; done < side; done++) {
            const line = major > 0 ? side - 1 - done : done;
            for (let i = 0, at = line * lineStride; i < side; i++, at += stride) {
                const from = i + whole;
                let top, span;
                if (done > 0 && from >= 0 && from < side - 1) {
                    top = tops[from] + part * (tops[from + 1] - tops[from]) - drop;
                    span = spans[from] + part * (spans[from + 1] - spans[from]) + run;
                } else {
                    [top, span] = this.shadowFromBeyond(index, alongX ? line : i, alongX ? i : line);
                    top = Math.max(top, texels[at] - cell);
                }
                const lit = top <= texels[at];
                texels[at + 1] = top - texels[at];
                texels[at + 2] = Math.min(span, 30_000);
                nextTops[i] = lit ? texels[at] : top;
                nextSpans[i] = lit ? 0 : span;
            }
            [tops, spans, nextTops, nextSpans] = [nextTops, nextSpans, tops, spans];
        }
        sweptFor.copy(light);
        this.texture.addLayerUpdate(index);
        this.texture.needsUpdate = true;
    }

    /** The top and length of the next level's shadow, at a sample of this one. */
    private shadowFromBeyond(index: number, column: number, row: number): [number, number] {
        const [level, beyond] = [this.levels[index], this.levels.at(index + 1)];
        if (!level.first || !beyond?.first) return [-Infinity, 0];
        const x = Math.round(((level.first.x + column) * level.cell) / beyond.cell) - beyond.first.x;
        const y = Math.round(((level.first.y + row) * level.cell) / beyond.cell) - beyond.first.y;
        const at = 4 * (y * this.side + x);
        const shaded = Math.min(x, y) >= 0 && Math.max(x, y) < this.side && beyond.texels[at + 1] > 0;
        return shaded ? [beyond.texels[at] + beyond.texels[at + 1], beyond.texels[at + 2]] : [-Infinity, 0];
    }
}
