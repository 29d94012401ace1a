// Builds a plant's mesh from tubes and cards, in metres. Every piece has a rank, and those of high rank shrink
// away with distance while the cards that stay grow to cover for them (Cook et al. 2007). So one mesh holds every
// level of detail, and each is the start of its list of triangles.
import * as THREE from "three";
import { Vector3 } from "three";
import { type Dice, level } from "./dice";
import { type Dress, DRESSES } from "./sprays";

/** A vertex's floats. plant_mesh.glsl says what they mean. */
export const FIELDS = { position: 0, offset: 3, normal: 6, facing: 9, dress: 12, life: 16 } as const;
export const STRIDE = 20;

export interface Shape {
    height_m: number;
    width_m: number;
    vertices: Float32Array;
    /** By rank. */
    indices: Uint16Array;
}

export interface Card {
    /** Its midrib, from the base to the tip. */
    rib: Vector3[];
    /** From the midrib to one edge. */
    side: Vector3;
    /** Both edges hang this far below the midrib. */
    fold?: number;
    dress: Dress;
    rank: number;
    /** It grows as the share of the cards that are left, to the minus this. */
    growth: number;
    /** The normal of the mass of leaves that it belongs to. */
    soft: (at: Vector3) => Vector3;
}

const SKY = [
    new Vector3(0, 1, 0),
    ...Array.from({ length: 8 }, (_, k) =>
        level(k * 0.785)
            .setY(k % 2 ? 0.15 : 0.9)
            .normalize(),
    ),
];
const CELLS = 20;

export class Timber {
    private readonly vertices: number[] = [];
    private readonly pieces: { rank: number; indices: number[] }[] = [];
    /** Square metres of card in each cell of a box round the plant. */
    private readonly foliage = new Float32Array(CELLS ** 3);

    constructor(
        readonly height_m: number,
        readonly width_m: number,
        readonly dice: Dice,
    ) {}

    tube(points: Vector3[], radii: number[], sides: number, dress: Dress, rank: number): void {
        const first = this.vertices.length / STRIDE;
        const across = new Vector3(0.8, 0.05, 0.6);
        let along = this.dice.unit();
        points.forEach((point, k) => {
            const way = points[Math.min(k + 1, points.length - 1)]
                .clone()
                .sub(points[Math.max(k - 1, 0)])
                .normalize();
            across.projectOnPlane(way).normalize();
            if (k > 0) along += point.distanceTo(points[k - 1]) / Math.max(5 * radii[0], 0.4);
            for (let side = 0; side <= sides; side++) {
                const out = across.clone().applyAxisAngle(way, (2 * Math.PI * side) / sides);
                const offset = out.clone().multiplyScalar(radii[k]);
                this.vertex(
                    point,
                    offset,
                    out,
                    new Vector3(),
                    [side / sides, along, dress],
                    [rank, 0.5, 0, 0],
                );
            }
        });
        this.join(first, sides + 1, points.length, rank);
    }

    card({ rib, side, fold, dress, rank, growth, soft }: Card): void {
        const first = this.vertices.length / STRIDE;
        const tip = rib[rib.length - 1];
        const pivot = rib[0].clone().lerp(tip, 0.6);
        const facing = tip.clone().sub(rib[0]).cross(side).normalize();
        const columns = fold === undefined ? [-1, 1] : [-1, 0, 1];
        const [own, mirror] = [this.dice.unit(), this.dice.unit() < 0.5 ? -0.5 : 0.5];
        rib.forEach((point, k) => {
            const v = k / (rib.length - 1);
            for (const u of columns) {
                const at = point.clone().addScaledVector(side, u);
                at.y -= Math.abs(u) * (fold ?? 0);
                this.vertex(
                    pivot,
                    at.clone().sub(pivot),
                    soft(at),
                    facing,
                    [0.5 + mirror * u, v, dress],
                    [rank, own, v, growth],
                );
            }
        });
        this.join(first, columns.length, rib.length, rank);
        const area = 2 * side.length() * tip.distanceTo(rib[0]);
        for (const t of [0.3, 0.5, 0.7, 0.85]) {
            const { x, y, z } = rib[0].clone().lerp(tip, t);
            this.foliage[this.cellAt(x, y, z)] += area / 4;
        }
    }

    finish(): Shape {
        const vertices = new Float32Array(this.vertices);
        for (let at = 0; at < vertices.length; at += STRIDE) {
            const [x, y, z] = [0, 1, 2].map((k) => vertices[at + k] + vertices[at + FIELDS.offset + k]);
            vertices[at + FIELDS.dress + 3] = this.openness(x, y, z);
        }
        const indices = this.pieces.sort((a, b) => a.rank - b.rank).flatMap((piece) => piece.indices);
        return {
            height_m: this.height_m,
            width_m: this.width_m,
            vertices,
            indices: new Uint16Array(indices),
        };
    }

    /** Or -1 outside the box. */
    private cellAt(x: number, y: number, z: number): number {
        const i = Math.floor(CELLS * (0.5 + x / (1.2 * this.width_m)));
        const j = Math.floor((CELLS * y) / (1.05 * this.height_m));
        const k = Math.floor(CELLS * (0.5 + z / (1.2 * this.width_m)));
        return Math.min(i, j, k) < 0 || Math.max(i, j, k) >= CELLS ? -1 : (j * CELLS + k) * CELLS + i;
    }

    /** The share of the sky that the plant's own leaves let through, by Beer's law. */
    private openness(x: number, y: number, z: number): number {
        const cell_m3 = (1.2 ** 2 * 1.05 * this.width_m ** 2 * this.height_m) / CELLS ** 3;
        const step_m = this.width_m / 12;
        let open = 0;
        for (const way of SKY) {
            let area = 0;
            for (let far = 0.8 * step_m; far < this.width_m; far += step_m) {
                const cell = this.cellAt(x + far * way.x, y + far * way.y, z + far * way.z);
                if (cell >= 0) area += this.foliage[cell];
            }
            // Cards are mostly holes, and few face the light.
            open += Math.exp((-0.2 * area * step_m) / cell_m3);
        }
        return Math.min(0.08 + (1.15 * open) / SKY.length, 1);
    }

    private vertex(
        pivot: Vector3,
        offset: Vector3,
        normal: Vector3,
        facing: Vector3,
        [u, v, dress]: [number, number, Dress],
        life: number[],
    ): void {
        for (const { x, y, z } of [pivot, offset, normal, facing]) this.vertices.push(x, y, z);
        this.vertices.push(u, v, DRESSES.indexOf(dress), 1, ...life);
    }

    private join(first: number, columns: number, rows: number, rank: number): void {
        const indices: number[] = [];
        for (let row = 0; row < rows - 1; row++) {
            for (let at = first + row * columns; at < first + (row + 1) * columns - 1; at++)
                indices.push(at, at + 1, at + columns, at + 1, at + columns + 1, at + columns);
        }
        this.pieces.push({ rank, indices });
    }
}

/** How many of its indices a shape needs when this share of its detail is left. */
export function indicesFor({ vertices, indices }: Shape, detail: number): number {
    // As in plant_mesh.glsl, a piece is gone at 1.2 times the detail.
    const beyond = indices.findIndex((index) => vertices[index * STRIDE + FIELDS.life] >= 1.2 * detail);
    return beyond < 0 ? indices.length : beyond;
}

export function geometryOf({ vertices, indices }: Shape): THREE.InstancedBufferGeometry {
    const geometry = new THREE.InstancedBufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
    const buffer = new THREE.InterleavedBuffer(vertices, STRIDE);
    for (const [name, at] of Object.entries(FIELDS))
        geometry.setAttribute(
            name,
            new THREE.InterleavedBufferAttribute(buffer, at < FIELDS.dress ? 3 : 4, at),
        );
    return geometry;
}
