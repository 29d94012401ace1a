// Twelve rocks, each the smoothed intersection of six tilted half-spaces and six cuts across its corners. All are
// drawn with one subdivided icosahedron, whose coarser levels are its first vertices.
import * as THREE from "three";
import { Vector3 } from "three";
import { Dice } from "./dice";

/** The first half are worn and the rest are sharp, as `scatter::RockKind` has them. */
export const SHAPES = 12;
export const FACETS = 12;
/** How sharply the facets of worn and of fresh rocks meet. */
export const SHARPNESS = [8, 34];

/** Of a vertex: its direction, and the two that it was put between. */
interface Point {
    way: Vector3;
    between: [number, number];
}

/** Gives the points, and the triangles of each level from the icosahedron on. */
function subdivide(times: number): [Point[], number[][]] {
    const corners = new THREE.IcosahedronGeometry().getAttribute("position");
    const points: Point[] = [];
    const pointAt = (way: Vector3, between?: [number, number]): number => {
        const found = points.findIndex((point) => point.way.distanceToSquared(way) < 1e-6);
        return found >= 0
            ? found
            : points.push({ way, between: between ?? [points.length, points.length] }) - 1;
    };
    const middle = (a: number, b: number) =>
        pointAt(points[a].way.clone().add(points[b].way).normalize(), [a, b]);
    const levels = [
        Array.from({ length: corners.count }, (_, k) =>
            pointAt(new Vector3().fromBufferAttribute(corners, k)),
        ),
    ];
    while (levels.length <= times) {
        const coarse = levels[levels.length - 1];
        const fine: number[] = [];
        for (let at = 0; at < coarse.length; at += 3) {
            const [a, b, c] = coarse.slice(at, at + 3);
            const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            fine.push(a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca);
        }
        levels.push(fine);
    }
    return [points, levels];
}

function cutFacets(dice: Dice): THREE.Vector4[] {
    const facets = Array.from({ length: 6 }, (_, k) => {
        const normal = dice
            .way(0.42)
            .add(new Vector3().setComponent(k >> 1, k & 1 ? -1 : 1))
            .normalize();
        return new THREE.Vector4(...normal.toArray(), dice.between(0.75, 1));
    });
    // Most cuts are on top, where they show.
    for (const [x, y, z] of [
        [1, 1, 1],
        [-1, 1, 1],
        [1, 1, -1],
        [-1, 1, -1],
        [1, -0.4, 1],
        [-1, -0.4, -1],
    ]) {
        const normal = dice
            .way(0.9)
            .add(new Vector3(x, y, z))
            .normalize();
        facets.push(new THREE.Vector4(...normal.toArray(), dice.between(0.85, 1.25)));
    }
    return facets;
}

/** The surface in a direction from the centre. */
function surfaceAlong(way: Vector3, facets: THREE.Vector4[], sharpness: number): Vector3 {
    let sum = 0;
    for (const { x, y, z, w } of facets)
        sum += Math.max((way.x * x + way.y * y + way.z * z) / w, 0) ** sharpness;
    return way.clone().multiplyScalar(sum ** (-1 / sharpness));
}

/** A row of the texture: the facets, and then the vertices. It fits a cube of side 2. */
function shapeRow(number: number, points: Point[]): number[] {
    const dice = new Dice(1000 + number);
    const facets = cutFacets(dice);
    const sharpness = SHARPNESS[Math.floor((2 * number) / SHAPES)];
    const even = points.map(({ way }) => surfaceAlong(way, facets, sharpness));
    const swells = [2.5, 4, 7].map((waves) => [dice.way(waves), dice.way(waves)]);
    // Vertices are drawn to the edges and corners, so that even the coarsest mesh has the rock's outline.
    const vertices = points.map(({ way }) => {
        const toward = way.clone().multiplyScalar(0.3);
        const furthest = even.reduce((a, b) => (a.dot(way) > b.dot(way) ? a : b));
        const vertex = surfaceAlong(toward.addScaledVector(furthest, 0.5).normalize(), facets, sharpness);
        const swell = swells.reduce(
            (sum, [a, b]) => sum + (Math.sin(vertex.dot(a)) * Math.cos(vertex.dot(b))) / a.length(),
            0,
        );
        return vertex.multiplyScalar(1 + 0.13 * swell);
    });
    const half = new THREE.Box3().setFromPoints(vertices).getSize(new Vector3()).divideScalar(2);
    return [
        ...facets.flatMap(({ x, y, z, w }) => [
            (x * half.x) / w,
            (y * half.y) / w,
            (z * half.z) / w,
            dice.about(1),
        ]),
        ...vertices.flatMap((vertex) => [...vertex.divide(half).toArray(), 0]),
    ];
}

/** The meshes have 1280, 320 and 80 triangles. A vertex names its own texel and the two that it morphs between. */
export function rockShapes(): { texture: THREE.DataTexture; meshes: THREE.InstancedBufferGeometry[] } {
    const [points, levels] = subdivide(3);
    const rows = new Float32Array(
        Array.from({ length: SHAPES }, (_, number) => shapeRow(number, points)).flat(),
    );
    const texture = new THREE.DataTexture(
        rows,
        FACETS + points.length,
        SHAPES,
        THREE.RGBAFormat,
        THREE.FloatType,
    );
    texture.needsUpdate = true;
    const meshes = [3, 2, 1].map((level) => {
        const coarser = Math.max(...levels[level - 1]);
        const texels = points.flatMap(({ between }, own) =>
            own > coarser && level > 1 ? [own, ...between] : [own, own, own],
        );
        return new THREE.InstancedBufferGeometry().setIndex(levels[level]).setAttribute(
            "position",
            new THREE.Float32BufferAttribute(
                texels.map((texel) => texel + FACETS),
                3,
            ),
        );
    });
    return { texture, meshes };
}
