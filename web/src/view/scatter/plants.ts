// Chooses which trees and shrubs are drawn, and whether as meshes or as impostors.
import * as THREE from "three";
import { WIDE_LAYER } from "../air/cascades";
import type { Ground } from "../ground/ground";
import { byQuality } from "../quality";
import { direction, type Stage } from "../stage";
import { Foliage } from "./foliage";
import { Nursery } from "./nursery";
import { CAST_DETAIL, CASTS_TO, FULL_DETAIL, plantMaterials, QUADS, quadsGeometry } from "./plant_materials";
import { type Ranges, SHRUB_RANGE } from "./ranges";
import type { Season } from "./season";
import { Run, type Seats } from "./seats";
import { SPECIES, VARIANTS } from "./species";
import { BYTES, type Tile, Tiles } from "./tiles";
import { geometryOf, indicesFor } from "./timber";

/** Where each run of a shape's meshes starts, as a share of the distance at which they end. */
const BANDS = [0, 0.36, 0.62];
const TALLEST_M = 38;
const MOST_BULK_M = 26;
/** Trees within this cast shadows, which may be so long. */
const CASTERS_M = 1900;
const SHADOW_M = 90;
/** The nearest so many impostors. */
const MOST_CASTERS = 50_000;
/** Meshes cast into the first shadow map, if its half width is this or less. */
const FINE_SHADOWS_M = 200;
const GROW_IN_MS = 700;
/** Of each live frame, for growing new shapes. */
const NURSERY_MS = 8;
const OAK = SPECIES.findIndex(({ name }) => name === "oak");

interface Near {
    tile: Tile;
    index: number;
    /** In its own bulks. */
    away: number;
}

/** As `plantVariant` in plant.glsl. */
function variantOf(cover: number, dice: number): number {
    return cover < 70 + (dice >> 1) && dice % 8 !== 0 ? VARIANTS - 1 : dice % (VARIANTS - 1);
}

function sizeOf({ bytes }: Tile, index: number, byte: number): number {
    return 48 * (bytes[16 * index + byte] / 255) ** 2;
}

function halfWidth(camera: THREE.Camera): number {
    return (camera as THREE.OrthographicCamera).right;
}

function takesMeshes(camera: THREE.Camera): boolean {
    return camera.userData.cascade === 0 && halfWidth(camera) <= FINE_SHADOWS_M;
}

export class Plants {
    readonly layers: Tiles[];
    /** Of the last frame. */
    drawn = { meshes: 0, impostors: 0 };
    private readonly foliage: Foliage;
    private readonly nursery: Nursery;
    private readonly materials;
    private readonly impostors: Run;
    private readonly casters: Run;
    /** For each shape: a run for each band, and one that casts. */
    private readonly runs = new Map<number, Run[]>();
    /** For each tile of the casters' run: its distance, and where it ends. */
    private ends: [number, number][] = [];
    private raised = true;
    private growing = false;

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
        private readonly seats: Seats,
        private readonly ranges: Ranges,
        private readonly season: Season,
    ) {
        this.layers = [new Tiles(stage, ground.levels, "trees"), new Tiles(stage, ground.levels, "shrubs")];
        this.foliage = new Foliage(stage);
        this.nursery = new Nursery(stage);
        this.materials = plantMaterials({ ...stage.uniforms, ...seats.uniforms }, this.nursery);
        const quads = quadsGeometry();
        this.impostors = new Run(quads, this.materials.impostor, Infinity, QUADS);
        this.impostors.renderOrder = BANDS.length;
        this.casters = new Run(quads, this.materials.impostorShadow, Infinity, QUADS).casting();
        this.casters.layers.enable(WIDE_LAYER);
        this.casters.before = (uniforms, camera) => {
            uniforms.meshes_cast.value = takesMeshes(camera);
            const within = this.ends.filter(([away]) => away < 1.7 * halfWidth(camera) + SHADOW_M);
            return Math.min((within.pop()?.[1] ?? this.casters.first) - this.casters.first, MOST_CASTERS);
        };
        this.foliage.scene.add(this.impostors);
        stage.opaque.add(this.casters);
    }

    update(paths: string): void {
        const { stage, ranges, season } = this;
        const { clearance } = this.ground.levels;
        const on = stage.look.on("plants");
        const shadow = this.shadow().multiplyScalar(TALLEST_M).clampLength(0, SHADOW_M);
        const grown = new THREE.Box3();
        this.layers.forEach((layer, shrubs) => {
            const range = on ? ranges.trees_m * (shrubs ? SHRUB_RANGE : 1) : 0;
            layer.follow(Math.sqrt(Math.max(range ** 2 - clearance ** 2, 0)), paths, (box, away) => {
                // The meshes' range goes by the plants on every side.
                if (Math.hypot(away, clearance) < ranges.mostBulks * (shrubs ? 6 : MOST_BULK_M)) return true;
                grown.copy(box).expandByScalar(shrubs ? 4 : 16).max.y += shrubs ? 0 : TALLEST_M;
                if (away < CASTERS_M && !shrubs) grown.union(grown.clone().translate(shadow));
                return this.ground.frustum.intersectsBox(grown);
            });
        });

        const tiles = this.layers.flatMap(({ shown }) => shown);
        const until_ms = stage.capturing ? Infinity : performance.now() + NURSERY_MS;
        this.raised = SPECIES.every((_, kind) => {
            const highs = tiles.filter(({ kinds }) => kinds & (1 << kind)).map(({ high }) => high);
            const raise = (bare: boolean) => this.nursery.raise(kind, bare, until_ms);
            return (
                highs.length === 0 ||
                (raise(false) && (!season.sheds(kind, Math.max(...highs)) || raise(true)))
            );
        });

        const [share, turned] = season.leafAt(OAK, stage.lodCentre.y - clearance);
        const { woods } = this.ground.dressing;
        woods.set(on ? 0.1 * ranges.trees_m : 0, on ? 0.5 * ranges.trees_m : 1, share, turned);
    }

    ready(): boolean {
        return (
            this.raised &&
            this.layers.every((layer) => layer.complete) &&
            (this.stage.capturing || !this.growing)
        );
    }

    /** Appends the frame's plants to the list. */
    choose(): void {
        const { seats, ranges } = this;
        this.growing = false;
        const start = seats.count;
        this.chooseMeshes();
        const first = seats.count;
        const [trees, shrubs] = this.layers;
        const tiles = [...trees.shown, ...shrubs.shown].sort((a, b) => a.away - b.away);
        this.ends = [];
        for (const tile of tiles) {
            const range = ranges.trees_m * (shrubs.shown.includes(tile) ? SHRUB_RANGE : 1);
            const kept =
                ((ranges.dense * range) / Math.hypot(tile.away, this.ground.levels.clearance)) ** 1.5;
            this.add(tile, 0, tile.upTo(255 * 1.25 * kept));
            this.ends.push([tile.away, seats.count]);
        }
        this.impostors.span(first, seats.count);
        this.casters.span(first, seats.count);
        this.drawn = { meshes: first - start, impostors: seats.count - first };
    }

    draw(): void {
        this.foliage.draw();
    }

    /** From the foot of a stick a metre tall to the tip of its shadow. */
    private shadow(): THREE.Vector3 {
        const { sun, moon } = this.stage.state;
        const light = direction((sun.altitude_deg > -4 ? sun : moon).direction);
        return light.divideScalar(-Math.max(light.y, 0.05)).setY(0);
    }

    /** The plants of a tile that has just come grow up, so that none pops in. */
    private add(tile: Tile, first: number, count: number): void {
        const { seats } = this;
        const start = seats.count;
        seats.add(tile, first, count);
        const lack = this.stage.capturing ? 0 : 1 - (performance.now() - tile.born_ms) / GROW_IN_MS;
        if (lack <= 0) return;
        this.growing = true;
        for (let at = start; at < seats.count; at++) seats.words[4 * at + 3] |= (255 * lack) << 24;
    }

    /** Nearest first. The range is that of the last plant that the budget allows, so it changes smoothly. */
    private findNear(): Near[] {
        const { stage, ranges } = this;
        const { shift } = this.ground.levels;
        const place = new THREE.Vector3();
        const near: Near[] = [];
        for (const tile of this.layers.flatMap(({ shown }) => shown)) {
            if (tile.away > ranges.mostBulks * MOST_BULK_M) continue;
            for (let index = 0; index < tile.count; index++) {
                const height = sizeOf(tile, index, BYTES.height);
                const bulk = 1.5 + Math.sqrt(height * sizeOf(tile, index, BYTES.width));
                tile.place(index, shift, place).y += 0.6 * height;
                const away =
                    Math.sqrt(place.distanceToSquared(stage.lodCentre) + ranges.standOff_m ** 2) / bulk;
                if (away < ranges.mostBulks) near.push({ tile, index, away });
            }
        }
        near.sort((a, b) => a.away - b.away);
        const most = stage.look.on("plant_meshes") ? byQuality(stage.quality, 200, 560, 1800) : 0;
        ranges.setBulks(most > 0 ? (near.at(most)?.away ?? ranges.mostBulks) : 0.01);
        return near.slice(0, most);
    }

    private chooseMeshes(): void {
        const { ground, ranges, seats } = this;
        const lists = new Map<Run, Near[]>();
        const enter = (run: Run, plant: Near) => lists.get(run)?.push(plant) ?? lists.set(run, [plant]);
        const sphere = new THREE.Sphere();
        const shadow = this.shadow().clampLength(0, 4);
        for (const plant of this.findNear()) {
            const { tile, index } = plant;
            const byte = (at: number) => tile.bytes[16 * index + at];
            const runs = this.runsOf(
                byte(BYTES.kind) * VARIANTS + variantOf(byte(BYTES.cover), byte(BYTES.variation)),
            );
            if (!runs) continue;
            const height = sizeOf(tile, index, BYTES.height);
            tile.place(index, ground.levels.shift, sphere.center).y += height / 2;
            sphere.radius = 0.55 * Math.max(height, 1.3 * sizeOf(tile, index, BYTES.width)) + 0.5;
            // The drawn ground is not quite the true one.
            const away = plant.away / ranges.bulks - 0.01;
            let seen = ground.frustum.intersectsSphere(sphere);
            if (seen) enter(runs[Math.max(BANDS.filter((from) => from <= away).length - 1, 0)], plant);
            sphere.center.y -= height / 2;
            for (let k = 0; k < 3 && !seen; k++) {
                sphere.center.addScaledVector(shadow, height / 3);
                seen = ground.frustum.intersectsSphere(sphere);
            }
            if (seen && away < CASTS_TO) enter(runs[BANDS.length], plant);
        }
        for (const run of [...this.runs.values()].flat()) {
            const first = seats.count;
            for (const { tile, index } of lists.get(run) ?? []) this.add(tile, index, 1);
            run.span(first, seats.count);
        }
    }

    private runsOf(number: number): Run[] | undefined {
        const shape = this.nursery.shapes[number];
        if (!shape || this.runs.has(number)) return this.runs.get(number);
        const geometry = geometryOf(shape);
        const runs = BANDS.map(
            (from) => new Run(geometry, this.materials.mesh, indicesFor(shape, FULL_DETAIL / from)),
        );
        const caster = new Run(geometry, this.materials.meshShadow, indicesFor(shape, CAST_DETAIL)).casting();
        this.foliage.scene.add(...runs);
        this.stage.opaque.add(caster);
        runs.push(caster);
        runs.forEach((run, band) => {
            run.renderOrder = band;
            run.before = (uniforms, camera) => {
                (uniforms.shape_size.value as THREE.Vector2).set(shape.height_m, shape.width_m);
                return run === caster && !takesMeshes(camera) ? 0 : run.end - run.first;
            };
        });
        this.runs.set(number, runs);
        return runs;
    }
}
