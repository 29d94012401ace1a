// Which level of detail is drawn where, and the height of the drawn triangles. levels.glsl and heights.glsl
// work out the same on the GPU. See docs/viewer-ground.md.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { modulo, PATCH, TILE, Tiles, toSquare } from "./tiles";

const LEVELS = 16;
/** In samples: tiles are fetched this far beyond where they are drawn. */
const AHEAD = 32;
/** As shares of a level's range: where its vertices start to morph, and where its data starts to fade. */
const MORPH_FROM = 0.7;
const FADE_FROM = 0.65;
/** The eye's clearance is measured on this level, which is kept for so far round it. */
const PROBE_LEVEL = 4;
const PROBE_M = 600;

const { clamp, lerp, smoothstep } = THREE.MathUtils;

export class Levels {
    readonly tiles: Tiles;
    /** Patches of level L are drawn out to this many of their own quads. Under 114, they could crack. */
    readonly range: number;
    /** The level of the coarsest patches. */
    readonly top: number;
    /** Add this to a place of the scene for the tiles' own, which does not jump at a cylinder's seam. */
    readonly shift = new THREE.Vector2();
    /** The centre of detail among the tiles, and how far it is from any ground. */
    readonly centre = new THREE.Vector2();
    clearance = 0;
    /** How far the coarsest data goes. Beyond it the ground is level. 0 until some has come. */
    horizon = 0;
    /** Whether new data is still fading in. */
    fading = false;
    readonly uniforms;

    /** In samples: how far a level's data is drawn. */
    private readonly reach: number;
    /** In metres, for now. They grow as tiles come, so that none pops in. */
    private readonly reaches: number[];
    private turns = 0;
    private updated: number | undefined;

    constructor(private readonly stage: Stage) {
        const { quality, world } = stage;
        const across = byQuality(quality, 4, 6, 8);
        this.range = byQuality(quality, 116, 128, 224);
        this.reach = ((across - 1) * TILE) / 2 - AHEAD;
        const seen = Math.max((world.wraps ? 0.8 : 2.5) * Math.max(world.width_m, world.height_m), 20000);
        const top = Math.min(Math.ceil(Math.log2(seen / this.reach)), LEVELS - 2);
        this.tiles = new Tiles(stage, across, top);
        this.top = top + 1;
        this.reaches = new Array<number>(top + 1).fill(0);
        this.uniforms = {
            ground_heights: { value: this.tiles.heights },
            ground_planes: { value: this.tiles.planes },
            ground_centre: { value: new THREE.Vector4() },
            ground_shape: { value: new THREE.Vector4(across * TILE, top, this.range, 0) },
            ground_far: { value: new THREE.Vector2() },
            ground_offsets: { value: new Float32Array(2 * LEVELS) },
            ground_fades: { value: new Float32Array(LEVELS) },
        };
    }

    update(): void {
        const { stage, tiles, centre, uniforms } = this;
        const x = stage.origin.x + stage.lodCentre.x;
        const period = Math.round(stage.world.width_m);
        if (stage.capturing || this.updated === undefined) this.turns = 0;
        else if (stage.world.wraps) this.turns = Math.round((centre.x - x) / period);
        this.shift.set(stage.origin.x + this.turns * period, stage.origin.z);
        centre.set(stage.lodCentre.x, stage.lodCentre.z).add(this.shift);
        this.clearance = this.findClearance();

        const radii = this.reaches.map((_, level) => {
            const radius = tiles.capacity * 2 ** level;
            if (level === tiles.top) return radius;
            const disc = Math.sqrt(Math.max(radius ** 2 - this.clearance ** 2, 0));
            return level === PROBE_LEVEL ? Math.max(disc, PROBE_M + 64) : disc;
        });
        this.grow(tiles.follow(centre, radii));

        const { sea_level_m } = stage.world;
        uniforms.ground_centre.value.set(stage.lodCentre.x, stage.lodCentre.z, this.clearance, this.horizon);
        uniforms.ground_far.value.set(tiles.farLevel, sea_level_m);
        for (let level = 0; level < LEVELS; level++) {
            const offset = (at: number): number => modulo(at / 2 ** level, tiles.across * TILE);
            uniforms.ground_offsets.value.set([offset(this.shift.x), offset(this.shift.y)], 2 * level);
            uniforms.ground_fades.value[level] =
                level < tiles.top ? 1 / Math.max(this.reaches[level], 1e-6) : 0;
        }
    }

    /** Whether the patch of this level and corner gives way to its four quarters. */
    splits(level: number, west: number, north: number): boolean {
        const away = toSquare(this.centre, west, north, PATCH << level);
        return level > 0 && away ** 2 + this.clearance ** 2 < (this.range << (level - 1)) ** 2;
    }

    /** The level whose data is drawn at this distance from the centre. Its fraction is the next one's share. */
    dataLevel(away: number): number {
        const distance = Math.max(Math.hypot(away, this.clearance), 1e-3);
        let level = 0;
        for (const fade of this.uniforms.ground_fades.value) {
            level += clamp((distance * fade - FADE_FROM) / (1 - FADE_FROM), 0, 1);
        }
        return level;
    }

    /** Of the drawn, morphing triangles at a place of the scene. Channel 0 is the ground and 1 the water. */
    heightAt(sceneX: number, sceneZ: number, channel = 0): number | undefined {
        if (this.horizon === 0) return undefined;
        const [x, y] = [sceneX + this.shift.x, sceneZ + this.shift.y];
        let level = this.top;
        const corner = (at: number): number => Math.floor(at / (PATCH << level)) * (PATCH << level);
        while (this.splits(level, corner(x), corner(y))) level--;

        const cell = 2 ** level;
        const [i, j] = [Math.floor(x / cell), Math.floor(y / cell)];
        const [u, v] = [x / cell - i, y / cell - j];
        const vertex = (east: number, south: number): number =>
            this.vertex(level, i + east, j + south, channel);
        const height =
            (1 - Math.max(u, v)) * vertex(0, 0) +
            Math.abs(u - v) * (u > v ? vertex(1, 0) : vertex(0, 1)) +
            Math.min(u, v) * vertex(1, 1);
        return Number.isNaN(height) ? undefined : height;
    }

    /** A vertex morphs to the middle of the next level's edge that it lies on (Strugar 2009). */
    private vertex(level: number, i: number, j: number, channel: number): number {
        const cell = 2 ** level;
        const distance = Math.hypot(i * cell - this.centre.x, j * cell - this.centre.y, this.clearance);
        const morph = clamp((distance / (this.range * cell) - MORPH_FROM) / (1 - MORPH_FROM), 0, 1);
        const own = this.node(level, i * cell, j * cell, channel);
        if (morph === 0 || level === this.top) return own;
        const end = (way: number): number =>
            this.node(level + 1, (i + way * (i & 1)) * cell, (j + way * (j & 1)) * cell, channel);
        return lerp(own, (end(-1) + end(1)) / 2, morph);
    }

    private node(level: number, x: number, y: number, channel: number): number {
        const away = Math.hypot(x - this.centre.x, y - this.centre.y);
        const far = channel === 0 ? this.tiles.farLevel : this.stage.world.sea_level_m;
        if (away >= this.horizon) return far;
        const data = Math.min(Math.max(level, this.dataLevel(away)), this.tiles.top);
        const fine = Math.floor(data);
        let height = this.tiles.between(fine, x, y, channel);
        if (data > fine) height = lerp(height, this.tiles.between(fine + 1, x, y, channel), data - fine);
        return lerp(height, far, smoothstep(away / this.horizon, 0.85, 1));
    }

    /** One number for every vertex, so that a level depends on the place on the map alone. */
    private findClearance(): number {
        const { camera, lodCentre, world } = this.stage;
        if (camera instanceof THREE.OrthographicCamera)
            return (0.4 * (camera.top - camera.bottom)) / camera.zoom;
        const above = (radius: number, angle: number): number => {
            const [x, y] = [
                this.centre.x + radius * Math.cos(angle),
                this.centre.y + radius * Math.sin(angle),
            ];
            for (let level = PROBE_LEVEL; level <= this.tiles.top; level++) {
                const height = this.tiles.between(level, x, y);
                if (!Number.isNaN(height))
                    return Math.max(lodCentre.y - Math.max(height, world.sea_level_m), 0);
            }
            return Math.max(lodCentre.y - world.sea_level_m, 0);
        };
        const below = above(0, 0);
        let nearest = below;
        for (let k = 0; k < 24; k++) {
            const radius = (Math.min(below, PROBE_M) * (1 + (k % 3))) / 4;
            nearest = Math.min(nearest, Math.hypot(radius, above(radius, (k * Math.PI) / 12)));
        }
        // The probe's level may be out by this much.
        return Math.max(nearest - 8, 0);
    }

    private grow(held: readonly number[]): void {
        const now = performance.now();
        const seconds = this.stage.capturing ? Infinity : Math.min(now - (this.updated ?? now), 250) / 1000;
        this.updated = now;
        this.fading = false;
        const { top } = this.tiles;
        for (let level = top; level >= 0; level--) {
            const full = this.reach * 2 ** level;
            // Filtering reads the next sample too.
            const disc = Math.max(held[level] - 2 * 2 ** level, 0);
            if (level === top) {
                this.horizon = Math.min(full, disc);
                this.reaches[top] = full;
                continue;
            }
            const ready = Math.min(full, Math.hypot(disc, this.clearance), 0.6 * this.reaches[level + 1]);
            this.reaches[level] = Math.min(ready, this.reaches[level] + 2 * full * seconds);
            this.fading ||= this.reaches[level] < ready;
        }
    }
}
