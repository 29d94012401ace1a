// The ground's data round the centre of detail: for each level, a ring of tiles in a texture that repeats, as in
// a clipmap (Tanner et al. 1998). Its memory never grows. Places here are the world's, unwrapped.
import * as THREE from "three";
import { getBytes } from "../server";
import type { Stage } from "../stage";

/** Samples along a tile's side, and quads along a patch's. src/view/ground_tiles.cpp has the same. */
export const TILE = 128;
export const PATCH = 16;
const PATCHES = TILE / PATCH;
const PLANES = 4;
const MOST_REQUESTS = 4;
const RETRY_MS = 1500;

export interface Tile {
    x: number;
    y: number;
    /** For each patch: its lowest and highest ground, and its highest water. */
    bounds: Float32Array;
    /** For each sample: the ground and the water. */
    heights: Float32Array;
    /** It is drawn until its successor comes. */
    stale: boolean;
}

interface Want {
    level: number;
    x: number;
    y: number;
}

export const modulo = THREE.MathUtils.euclideanModulo;

/** From a place to a square, or 0 inside it. */
export function toSquare(place: THREE.Vector2, west: number, north: number, side: number): number {
    const x = Math.max(west - place.x, place.x - west - side, 0);
    const y = Math.max(north - place.y, place.y - north - side, 0);
    return Math.sqrt(x * x + y * y);
}

function layers(side: number, depth: number, floats: boolean): THREE.DataArrayTexture {
    const texture = new THREE.DataArrayTexture(null, side, side, depth);
    if (floats) {
        texture.format = THREE.RGFormat;
        texture.type = THREE.FloatType;
    } else {
        texture.minFilter = texture.magFilter = THREE.LinearFilter;
    }
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    return texture;
}

export class Tiles {
    readonly heights: THREE.DataArrayTexture;
    readonly planes: THREE.DataArrayTexture;
    /** The height of the ground beyond the last ring. */
    farLevel = 0;
    /** Counts the tiles that have come. */
    arrivals = 0;

    private readonly slots: (Tile | undefined)[] = [];
    private readonly asked = new Set<string>();
    private readonly centre = new THREE.Vector2();
    private radii: readonly number[] = [];
    private missing: Want[] = [];
    private changes = 0;
    private retryAt = 0;

    /** There are `across` tiles along a ring's side, and rings for the levels from 0 to `top`. */
    constructor(
        private readonly stage: Stage,
        readonly across: number,
        readonly top: number,
    ) {
        this.heights = layers(across * TILE, top + 1, true);
        this.planes = layers(across * TILE, (top + 1) * PLANES, false);
        for (const texture of [this.heights, this.planes]) {
            texture.source.dataReady = false;
            texture.needsUpdate = true;
            stage.renderer.initTexture(texture);
        }
    }

    /** In samples: the widest disc that a ring can hold, wherever its centre. */
    get capacity(): number {
        return ((this.across - 1) * TILE) / 2;
    }

    get complete(): boolean {
        return this.missing.length === 0 && this.asked.size === 0;
    }

    get count(): number {
        return this.slots.filter(Boolean).length;
    }

    at(level: number, x: number, y: number): Tile | undefined {
        const tile = this.slots[this.slot(level, x, y)];
        return tile?.x === x && tile.y === y ? tile : undefined;
    }

    /** Channel 0 is the ground and 1 the water. */
    sample(level: number, i: number, j: number, channel = 0): number | undefined {
        const [x, y] = [Math.floor(i / TILE), Math.floor(j / TILE)];
        return this.at(level, x, y)?.heights[2 * ((j - y * TILE) * TILE + i - x * TILE) + channel];
    }

    /** Bilinear, or NaN where a sample that counts has not come. */
    between(level: number, x: number, y: number, channel = 0): number {
        const [u, v] = [x / 2 ** level, y / 2 ** level];
        const [i, j] = [Math.floor(u), Math.floor(v)];
        let sum = 0;
        for (let k = 0; k < 4; k++) {
            const weight = (k & 1 ? u - i : 1 - u + i) * (k & 2 ? v - j : 1 - v + j);
            if (weight > 0) sum += weight * (this.sample(level, i + (k & 1), j + (k >> 1), channel) ?? NaN);
        }
        return sum;
    }

    /** Those of the patch of this level that holds a place, as in `Tile.bounds`. */
    bounds(level: number, x: number, y: number): Float32Array | undefined {
        const [i, j] = [Math.floor(x / (PATCH << level)), Math.floor(y / (PATCH << level))];
        const at = 3 * (modulo(j, PATCHES) * PATCHES + modulo(i, PATCHES));
        return this.at(level, Math.floor(i / PATCHES), Math.floor(j / PATCHES))?.bounds.subarray(at, at + 3);
    }

    /** Asks for what lies within each level's radius of `centre`. Gives the radii that are there already. */
    follow(centre: THREE.Vector2, radii: readonly number[]): number[] {
        this.centre.copy(centre);
        this.radii = radii;
        this.missing = [];
        const held = radii.slice();
        // Coarse levels first, since a level is drawn only within the one above it.
        for (let level = this.top; level >= 0; level--) {
            const side = TILE << level;
            const line = (at: number): number => Math.floor(at / side);
            const radius = radii[level];
            const wants: (Want & { away: number })[] = [];
            for (let y = line(centre.y - radius); y <= line(centre.y + radius); y++) {
                for (let x = line(centre.x - radius); x <= line(centre.x + radius); x++) {
                    const away = toSquare(centre, x * side, y * side, side);
                    const tile = this.at(level, x, y);
                    if (away >= radius || (tile && !tile.stale)) continue;
                    wants.push({ level, x, y, away });
                    if (!tile) held[level] = Math.min(held[level], away);
                }
            }
            this.missing.push(...wants.sort((a, b) => a.away - b.away));
        }
        this.ask();
        return held;
    }

    /** Has the tiles for which `touched` holds fetched again. */
    spoil(touched: (level: number, west: number, north: number, side: number) => boolean): void {
        this.changes++;
        this.slots.forEach((tile, slot) => {
            const level = Math.floor(slot / this.across ** 2);
            const side = TILE << level;
            if (tile && touched(level, tile.x * side, tile.y * side, side)) tile.stale = true;
        });
    }

    private slot(level: number, x: number, y: number): number {
        return (level * this.across + modulo(y, this.across)) * this.across + modulo(x, this.across);
    }

    private ask(): void {
        while (this.asked.size < MOST_REQUESTS && performance.now() >= this.retryAt) {
            const want = this.missing.shift();
            if (!want) return;
            const { level, x, y } = want;
            const name = `${level} ${x} ${y}`;
            if (this.asked.has(name)) continue;
            this.asked.add(name);
            const changes = this.changes;
            getBytes("ground/tile", { level, x, y })
                .then((bytes) => this.keep(want, bytes, changes !== this.changes))
                .catch((error: unknown) => {
                    this.missing.push(want);
                    this.retryAt = performance.now() + RETRY_MS;
                    setTimeout(this.stage.invalidate, RETRY_MS + 10);
                    this.stage.fail(error);
                })
                .finally(() => {
                    this.asked.delete(name);
                    this.ask();
                });
        }
    }

    private keep({ level, x, y }: Want, bytes: ArrayBuffer, stale: boolean): void {
        this.stage.invalidate();
        // If the centre has moved on, its slot may belong to a tile that is being drawn.
        const side = TILE << level;
        if (toSquare(this.centre, x * side, y * side, side) >= this.radii[level]) return;

        const head = new Float32Array(bytes, 0, 1 + 3 * PATCHES * PATCHES);
        const heights = new Float32Array(bytes, head.byteLength, 2 * TILE * TILE);
        const planes = new Uint8Array(bytes, head.byteLength + heights.byteLength, 4 * PLANES * TILE * TILE);
        const corner = new THREE.Vector3(modulo(x, this.across) * TILE, modulo(y, this.across) * TILE, level);
        const { renderer } = this.stage;
        // three.js cannot copy from the data of an array texture.
        renderer.copyTextureToTexture(
            new THREE.Data3DTexture(heights, TILE, TILE, 1),
            this.heights,
            null,
            corner,
        );
        corner.z *= PLANES;
        renderer.copyTextureToTexture(
            new THREE.Data3DTexture(planes, TILE, TILE, PLANES),
            this.planes,
            null,
            corner,
        );
        this.farLevel = head[0];
        this.slots[this.slot(level, x, y)] = { x, y, bounds: head.slice(1), heights: heights.slice(), stale };
        this.arrivals++;
    }
}
