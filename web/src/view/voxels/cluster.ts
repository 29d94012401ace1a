// The blocks of one level over a square of the map, which are drawn in one call.
import * as THREE from "three";
import { type Block, BLOCK } from "./reply";

/** Blocks along its side. */
export const CLUSTER = 2;
const CELLS = CLUSTER * BLOCK;

function stackAt(i: number, j: number): number {
    return Math.floor(j / BLOCK) * CLUSTER + Math.floor(i / BLOCK);
}

export class Cluster {
    readonly mesh = new THREE.Mesh();
    readonly blocks = new Map<string, Block>();
    /** The highest vertex on each column, or -Infinity. */
    private readonly tops = new Float32Array((CELLS + 1) ** 2);
    /** Where it has blocks. Elsewhere, another level has. */
    private readonly stacks = new Set<number>();

    /** `west_m` and `north_m` are in the world. */
    constructor(
        readonly level: number,
        readonly west_m: number,
        readonly north_m: number,
        readonly voxel_m: number,
    ) {}

    /** After `blocks` has changed. */
    rebuild(): void {
        const blocks = [...this.blocks.values()];
        const vertices = blocks.reduce((sum, { places }) => sum + places.length / 3, 0);
        const places = new Float32Array(3 * vertices);
        const normals = new Int8Array(4 * vertices);
        const covers = new Uint8Array(4 * vertices);
        const tilts = new Int8Array(4 * vertices);
        const indices = new Uint32Array(blocks.reduce((sum, block) => sum + block.indices.length, 0));
        const side_m = BLOCK * this.voxel_m;
        let [vertex, index] = [0, 0];
        this.stacks.clear();
        for (const block of blocks) {
            const start = [block.x * side_m - this.west_m, block.z * side_m, block.y * side_m - this.north_m];
            this.stacks.add(stackAt(start[0] / this.voxel_m, start[2] / this.voxel_m));
            for (let k = 0; k < block.places.length; k++)
                places[3 * vertex + k] = block.places[k] + start[k % 3];
            for (const each of block.indices) indices[index++] = vertex + each;
            normals.set(block.normals, 4 * vertex);
            covers.set(block.covers, 4 * vertex);
            tilts.set(block.tilts, 4 * vertex);
            vertex += block.places.length / 3;
        }

        this.mesh.geometry.dispose();
        const geometry = (this.mesh.geometry = new THREE.BufferGeometry());
        geometry.setIndex(new THREE.BufferAttribute(indices, 1));
        geometry.setAttribute("position", new THREE.BufferAttribute(places, 3));
        geometry.setAttribute("voxel_normal", new THREE.BufferAttribute(normals, 4, true));
        geometry.setAttribute("voxel_covers", new THREE.BufferAttribute(covers, 4, true));
        geometry.setAttribute("voxel_tilt", new THREE.BufferAttribute(tilts, 4, true));

        // The finest level casts shadows as the height field would. Further off, only edits are worth theirs.
        this.mesh.castShadow = this.level === 0 || normals.some((byte, k) => k % 4 === 3 && byte > 0);

        this.tops.fill(-Infinity);
        for (let k = 0; k < places.length; k += 3) {
            const [i, j] = [places[k] / this.voxel_m, places[k + 2] / this.voxel_m];
            if (!Number.isInteger(i) || !Number.isInteger(j)) continue;
            this.tops[j * (CELLS + 1) + i] = Math.max(this.tops[j * (CELLS + 1) + i], places[k + 1]);
        }
    }

    /** Of the highest surface over a place of the world, if one of its blocks lies there. */
    heightAt(x: number, y: number): number | undefined {
        const [u, v] = [(x - this.west_m) / this.voxel_m, (y - this.north_m) / this.voxel_m];
        const [i, j] = [Math.floor(u), Math.floor(v)];
        if (!this.stacks.has(stackAt(i, j))) return undefined;
        let [sum, weights] = [0, 0];
        for (let k = 0; k < 4; k++) {
            const [column, row] = [i + (k & 1), j + (k >> 1)];
            const top = this.tops[row * (CELLS + 1) + column];
            // Beside a coarser level, every other column along the edge has joined its neighbour.
            if (top === -Infinity) continue;
            const weight = (1 - Math.abs(u - column)) * (1 - Math.abs(v - row)) + 1e-6;
            [sum, weights] = [sum + weight * top, weights + weight];
        }
        return weights > 0 ? sum / weights : undefined;
    }
}
