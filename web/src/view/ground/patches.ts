// Chooses the quadtree's patches (Strugar 2009), and holds them as instances of one grid.
import * as THREE from "three";
import type { Levels } from "./levels";
import { PATCH, toSquare } from "./tiles";

const MOST_PATCHES = 6000;
/** As in patch.glsl: the rim ends this far past the last data, and is drawn out so many times. */
const RIM = 1.05;
const STRETCH = 9;

export interface Patch {
    level: number;
    /** In the scene, round its ground and its water. */
    box: THREE.Box3;
    /** The highest ground, and the highest water, which is below the box if it is dry. */
    ground: number;
    water: number;
}

/** A patch list for a mesh whose vertex shader calls `patchVertex()`. Set its `frustumCulled` to false. */
export class Patches {
    readonly geometry = new THREE.InstancedBufferGeometry();
    private readonly places = new THREE.InstancedBufferAttribute(new Float32Array(3 * MOST_PATCHES), 3);
    count = 0;

    constructor(private readonly levels: Levels) {
        const positions: number[] = [];
        const indices: number[] = [];
        for (let j = 0; j <= PATCH; j++) {
            for (let i = 0; i <= PATCH; i++) {
                const at = j * (PATCH + 1) + i;
                positions.push(i, 0, j);
                if (i < PATCH && j < PATCH)
                    indices.push(at, at + PATCH + 1, at + PATCH + 2, at, at + PATCH + 2, at + 1);
            }
        }
        this.geometry.setIndex(indices);
        this.geometry.setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
        this.geometry.setAttribute("patch_place", this.places.setUsage(THREE.DynamicDrawUsage));
        this.geometry.instanceCount = 0;
    }

    /** Takes the patches that are `wanted`, nearest first. It is asked of coarser patches too, to prune them. */
    choose(wanted: (patch: Patch) => boolean): void {
        const { levels } = this;
        const found: [number, number, number, number][] = [];
        const patch: Patch = { level: 0, box: new THREE.Box3(), ground: 0, water: 0 };
        const visit = (level: number, west: number, north: number): void => {
            const side = PATCH << level;
            const away = toSquare(levels.centre, west, north, side);
            if (away >= RIM * levels.horizon) return;
            const splits = levels.splits(level, west, north);
            this.measure(patch, level, west, north, splits);
            if (!wanted(patch)) return;
            if (!splits) found.push([away, west - levels.shift.x, north - levels.shift.y, level]);
            for (let k = 0; splits && k < 4; k++) {
                visit(level - 1, west + ((k & 1) * side) / 2, north + ((k >> 1) * side) / 2);
            }
        };
        const side = PATCH << levels.top;
        const line = (at: number, way: number): number =>
            Math.floor((at + way * RIM * levels.horizon) / side);
        for (let y = line(levels.centre.y, -1); y <= line(levels.centre.y, 1); y++) {
            for (let x = line(levels.centre.x, -1); x <= line(levels.centre.x, 1); x++) {
                visit(levels.top, x * side, y * side);
            }
        }

        found.sort((a, b) => a[0] - b[0]);
        this.count = this.geometry.instanceCount = Math.min(found.length, MOST_PATCHES);
        for (let k = 0; k < this.count; k++) this.places.setXYZ(k, found[k][1], found[k][2], found[k][3]);
        this.places.clearUpdateRanges();
        this.places.addUpdateRange(0, 3 * Math.max(this.count, 1));
        this.places.needsUpdate = true;
    }

    private measure(patch: Patch, level: number, west: number, north: number, splits: boolean): void {
        const { tiles, centre, shift, horizon } = this.levels;
        const side = PATCH << level;
        const furthest = toSquare(centre, west, north, side) + Math.SQRT2 * side;
        let [low, ground, water] = [Infinity, -Infinity, -Infinity];
        const add = (bounds: ArrayLike<number> | undefined): void => {
            if (!bounds) return;
            [low, ground, water] = [
                Math.min(low, bounds[0]),
                Math.max(ground, bounds[1]),
                Math.max(water, bounds[2]),
            ];
        };
        // Its vertices come from its own level, from the next, and from any whose data stands in for these.
        const coarsest = Math.min(Math.max(level + 1, Math.ceil(this.levels.dataLevel(furthest))), tiles.top);
        for (let from = level; from <= coarsest; from++) add(tiles.bounds(from, west, north));
        for (let k = 0; level > tiles.top && k < 4; k++) {
            add(tiles.bounds(tiles.top, west + ((k & 1) * side) / 2, north + ((k >> 1) * side) / 2));
        }
        const far = this.levels.uniforms.ground_far.value;
        if (furthest > 0.85 * horizon || low > ground) add([far.x, far.x, far.y > far.x ? far.y : -Infinity]);

        // Finer levels have crags that this one lacks.
        const slack = splits ? 12 + side / 8 : 0;
        const { min, max } = patch.box;
        min.set(west - shift.x, low - slack, north - shift.y);
        max.set(min.x + side, Math.max(ground, water) + slack, min.z + side);
        if (furthest > horizon) {
            const from = new THREE.Vector3(centre.x - shift.x, 0, centre.y - shift.y);
            for (const corner of [min.clone(), max.clone()]) {
                patch.box.expandByPoint(
                    corner.clone().sub(from).multiplyScalar(STRETCH).add(from).setY(corner.y),
                );
            }
        }
        Object.assign(patch, { level, ground: ground + slack, water });
    }
}
