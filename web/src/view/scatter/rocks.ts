// Chooses which rocks are drawn, and with which mesh.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { rockChunk, weatherChunk } from "../ground/chunks";
import type { Ground } from "../ground/ground";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { LARGEST_ROCK_M, type Ranges } from "./ranges";
import fragment from "./rock.frag.glsl";
import vertex from "./rock.vert.glsl";
import { FACETS, rockShapes, SHAPES, SHARPNESS } from "./rock_shapes";
import { Run, type Seats } from "./seats";
import things from "./things.glsl";
import { BYTES, type Tile, Tiles } from "./tiles";

export class Rocks {
    readonly layers: Tiles[];
    /** Of the last frame: how many were drawn with each mesh. */
    drawn = [0, 0, 0];
    /** For each mesh, finest first, and then for shadows. They are made when the first rock comes. */
    private runs: Run[] | undefined;
    /** The shares of a rock's range at which each mesh ends. */
    private swaps: number[] = [];

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
        private readonly seats: Seats,
        private readonly ranges: Ranges,
    ) {
        this.layers = [
            new Tiles(stage, ground.levels, "boulders"),
            new Tiles(stage, ground.levels, "stones"),
        ];
    }

    update(paths: string): void {
        const { stage, ranges } = this;
        const grown = new THREE.Box3();
        const above = ranges.standOff_m > 0 ? 0 : this.ground.levels.clearance;
        this.layers.forEach((layer, stones) => {
            const range = stage.look.on("rocks") ? ranges.rockRange(stones ? 1 : LARGEST_ROCK_M) : 0;
            layer.follow(range > 0.7 * above ? range : 0, paths, (box) =>
                this.ground.frustum.intersectsBox(grown.copy(box).expandByScalar(8)),
            );
        });
        const named = stage.look.number("rock_mesh", -1);
        const usual = byQuality(stage.quality, [0.11, 0.22], [0.22, 0.4], [0.22, 0.9]);
        this.swaps = [
            ...usual.map((swap, mesh) => (named < 0 ? swap : mesh < named ? 0 : Infinity)),
            Infinity,
        ];
    }

    ready(): boolean {
        return this.layers.every((layer) => layer.complete);
    }

    /** Appends the frame's rocks to the list. */
    choose(): void {
        const { stage, ground, ranges, seats, swaps } = this;
        const lists = Array.from({ length: swaps.length + 1 }, (): [Tile, number][] => []);
        const sphere = new THREE.Sphere();
        for (const tile of this.layers.flatMap(({ shown }) => shown)) {
            const count = tile.upTo(255 - 255 * Math.sqrt(ranges.leastRockAt(tile.away) / 4));
            for (let index = 0; index < count; index++) {
                const length = 4 * (1 - tile.bytes[16 * index + BYTES.rank] / 255) ** 2;
                tile.place(index, ground.levels.shift, sphere.center);
                const away = ranges.leastRockAt(sphere.center.distanceTo(stage.lodCentre)) / length;
                if (away > 1.01) continue;
                sphere.radius = 2 * length;
                if (!ground.frustum.intersectsSphere(sphere)) continue;
                lists[swaps.findIndex((swap) => away < swap)].push([tile, index]);
                lists[swaps.length].push([tile, index]);
            }
        }
        this.drawn = lists.slice(0, -1).map((list) => list.length);
        if (this.drawn.some(Boolean)) this.runs ??= this.makeRuns();
        this.runs?.forEach((run, level) => {
            const first = seats.count;
            for (const [tile, index] of lists[level]) seats.add(tile, index, 1);
            run.span(first, seats.count);
        });
    }

    private makeRuns(): Run[] {
        const { stage, ground, seats } = this;
        const { texture, meshes } = rockShapes();
        const own = { rock_shapes: { value: texture }, rock_swap: { value: 1 } };
        const uniforms = {
            ...stage.uniforms,
            ...lightUniforms,
            ...ground.uniforms,
            ...seats.uniforms,
            ...own,
        };
        const defines = { SHAPES, FACETS, WORN: SHARPNESS[0].toFixed(1), SHARP: SHARPNESS[1].toFixed(1) };
        const shared = { uniforms, vertexShader: things + vertex };
        const fragmentShader = lightChunk + rockChunk + weatherChunk + fragment;
        const material = new THREE.ShaderMaterial({ name: "rock", ...shared, defines, fragmentShader });
        const shadow = new THREE.ShaderMaterial({
            name: "rock shadow",
            ...shared,
            defines: { ...defines, CASTING: true },
            colorWrite: false,
            // The coarse mesh's far side lies within the fine mesh, so a rock does not speckle itself.
            side: THREE.BackSide,
        });
        const runs = meshes.map((mesh, level) => {
            const run = new Run(mesh, material);
            run.before = () => {
                own.rock_swap.value = Math.min(this.swaps[level], 1);
                return run.end - run.first;
            };
            return run;
        });
        runs.push(new Run(meshes[meshes.length - 1], shadow).casting());
        stage.opaque.add(...runs);
        return runs;
    }
}
