// The runtime's plants and rocks round the centre of detail, in the tiles that src/view/scatter_tiles.cpp packs.
// Only those in range are kept, so memory is bounded. Places here are those of the ground's tiles.
import * as THREE from "three";
import type { Levels } from "../ground/levels";
import { toSquare } from "../ground/tiles";
import { getBytes } from "../server";
import type { Stage } from "../stage";

const SIDES_M = { trees: 256, shrubs: 128, boulders: 128, stones: 64 };
const MOST_REQUESTS = 2;
const RETRY_MS = 1500;
/** A tile's things may stand this far above or below the ground at its middle, in its own sides. */
const RELIEF = 1;

/** A thing is four words, and these are the places of its bytes. */
export const BYTES = { variation: 7, kind: 10, rank: 11, height: 12, width: 13, cover: 14 } as const;

export class Tile {
    readonly words: Uint32Array;
    readonly bytes: Uint8Array;
    readonly count: number;
    readonly low: number;
    readonly high: number;
    /** For plants: a bit for each kind that it has. */
    readonly kinds: number = 0;
    /** From the centre of detail, on the map. */
    away = 0;

    constructor(
        readonly west: number,
        readonly north: number,
        readonly side: number,
        buffer: ArrayBuffer,
        readonly paths: string,
        readonly born_ms: number,
    ) {
        [this.low, this.high] = new Float32Array(buffer, 0, 2);
        this.words = new Uint32Array(buffer, 16);
        this.bytes = new Uint8Array(buffer, 16);
        this.count = this.words.length / 4;
        for (let at = BYTES.kind; at < this.bytes.length; at += 16) this.kinds |= 1 << this.bytes[at];
    }

    /** How many of its first things have this rank or less. */
    upTo(rank: number): number {
        let [low, high] = [0, this.count];
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.bytes[16 * middle + BYTES.rank] <= rank) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /** In the scene, given `Levels.shift`. */
    place(index: number, shift: THREE.Vector2, out: THREE.Vector3): THREE.Vector3 {
        const { words } = this;
        const within = 1024 * this.side - 1;
        return out.set(
            this.west - shift.x + (words[4 * index] & within) / 1024,
            this.low + (words[4 * index + 2] & 0xffff) / 16,
            this.north - shift.y + (words[4 * index + 1] & within) / 1024,
        );
    }

    box(shift: THREE.Vector2, out: THREE.Box3): THREE.Box3 {
        out.min.set(this.west - shift.x, this.low, this.north - shift.y);
        out.max.set(out.min.x + this.side, this.high, out.min.z + this.side);
        return out;
    }
}

export class Tiles {
    /** Those that are wanted and have come, nearest first. */
    shown: Tile[] = [];
    /** Whether all that are wanted have come. */
    complete = false;

    private readonly side: number;
    private readonly held = new Map<string, Tile>();
    private readonly asked = new Set<string>();
    private missing: [number, number][] = [];
    private paths = "";
    private retryAt = 0;

    constructor(
        private readonly stage: Stage,
        private readonly levels: Levels,
        private readonly layer: keyof typeof SIDES_M,
    ) {
        this.side = SIDES_M[layer];
    }

    get bytes(): number {
        return [...this.held.values()].reduce((sum, tile) => sum + tile.bytes.length, 0);
    }

    /**
     * Wants the tiles within `radius` that `matters` holds for, given their box and their distance. In the live
     * view it then fetches those behind the camera and a little further out, so that they are there in time.
     */
    follow(radius: number, paths: string, matters: (box: THREE.Box3, away: number) => boolean): void {
        const { stage, side, held } = this;
        const { centre, shift } = this.levels;
        const outer = radius > 0 ? radius + side / 2 : 0;
        for (const [name, tile] of held) {
            if (toSquare(centre, tile.west, tile.north, side) > outer + side) held.delete(name);
        }
        this.paths = paths;
        this.shown = [];
        this.complete = true;
        const wants: [number, number, number][] = [];
        const box = new THREE.Box3();
        const line = (at: number): number => Math.floor(at / side);
        for (let y = line(centre.y - outer); y <= line(centre.y + outer); y++) {
            for (let x = line(centre.x - outer); x <= line(centre.x + outer); x++) {
                const away = toSquare(centre, x * side, y * side, side);
                if (away >= outer || !this.inWorld(x, y)) continue;
                const tile = held.get(`${x} ${y}`);
                if (tile) {
                    tile.box(shift, box);
                } else {
                    const [west, north] = [x * side - shift.x, y * side - shift.y];
                    const ground = stage.heightAt(west + side / 2, north + side / 2);
                    box.min.set(
                        west,
                        ground === undefined ? stage.world.lowest_m : ground - RELIEF * side,
                        north,
                    );
                    box.max.set(
                        west + side,
                        ground === undefined ? stage.world.highest_m : ground + RELIEF * side,
                        north + side,
                    );
                }
                const wanted = away < radius && tile?.count !== 0 && matters(box, away);
                if (tile && wanted) this.shown.push(Object.assign(tile, { away }));
                if (tile?.paths === paths) continue;
                // What a path cleared may have grown back.
                const needed = wanted || tile?.count === 0;
                if (needed) this.complete = false;
                if (needed || !stage.capturing) wants.push([x, y, needed ? away : away + outer]);
            }
        }
        this.shown.sort((a, b) => a.away - b.away);
        this.missing = wants.sort((a, b) => a[2] - b[2]).map(([x, y]) => [x, y]);
        this.ask();
    }

    private inWorld(x: number, y: number): boolean {
        const { wraps, width_m, height_m } = this.stage.world;
        return y >= 0 && y * this.side < height_m && (wraps || (x >= 0 && x * this.side < width_m));
    }

    private ask(): void {
        const { stage, side, layer, paths } = this;
        while (this.asked.size < MOST_REQUESTS && performance.now() >= this.retryAt) {
            const want = this.missing.shift();
            if (!want) return;
            const [x, y] = want;
            const name = `${x} ${y}`;
            if (this.asked.has(name)) continue;
            this.asked.add(name);
            getBytes("scatter/tile", { layer, x, y })
                .then((buffer) => {
                    const born_ms =
                        this.held.get(name)?.born_ms ?? (stage.capturing ? -Infinity : performance.now());
                    this.held.set(name, new Tile(x * side, y * side, side, buffer, paths, born_ms));
                    if (!this.complete) stage.invalidate();
                })
                .catch((error: unknown) => {
                    this.retryAt = performance.now() + RETRY_MS;
                    setTimeout(stage.invalidate, RETRY_MS + 10);
                    stage.fail(error);
                })
                .finally(() => {
                    this.asked.delete(name);
                    this.ask();
                });
        }
    }
}
