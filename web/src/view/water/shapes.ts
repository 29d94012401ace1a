// The shapes of the floating bodies, each fitted to the unit sphere: X is ahead, Y up and Z to the right.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Triple } from "../state";

/** Albedo and roughness. */
type Paint = [number, number, number, number];

const WHITE: Paint = [0.5, 0.49, 0.45, 0.4];
const RED: Paint = [0.4, 0.025, 0.015, 0.45];
const NAVY: Paint = [0.012, 0.035, 0.09, 0.4];
const VARNISH: Paint = [0.17, 0.065, 0.02, 0.35];
const PLANK: Paint = [0.24, 0.13, 0.055, 0.6];
const DARK: Paint = [0.015, 0.016, 0.018, 0.4];
const COAT: Paint = [0.5, 0.07, 0.015, 0.85];
const CLOTH: Paint = [0.02, 0.03, 0.055, 0.9];
const SKIN: Paint = [0.3, 0.17, 0.11, 0.7];
const STRAW: Paint = [0.36, 0.28, 0.14, 0.9];

/** The boat is built in metres, round an ellipsoid of these radii. */
const BOAT_RADII: Triple = [1.9, 0.4, 0.7];
const STERN = -1.75;
const STRAKES = 7;
const STATIONS = 20;

/** A part that is `dry` shows no water, even below the waterline. */
function painted(shape: THREE.BufferGeometry, paint: Paint, dry = false): THREE.BufferGeometry {
    const { count } = shape.getAttribute("position");
    const paints = Array.from({ length: count }, () => paint).flat();
    return shape
        .deleteAttribute("uv")
        .setAttribute("paint", new THREE.Float32BufferAttribute(paints, 4))
        .setAttribute("dry", new THREE.BufferAttribute(new Float32Array(count).fill(Number(dry)), 1));
}

/** The surface through `place(u, v)`, for both from 0 to 1. */
function sheet(
    columns: number,
    rows: number,
    place: (u: number, v: number) => THREE.Vector3,
): THREE.BufferGeometry {
    const shape = new THREE.PlaneGeometry(1, 1, columns, rows);
    const positions = shape.getAttribute("position");
    for (let k = 0; k < positions.count; k++) {
        const { x, y, z } = place((k % (columns + 1)) / columns, Math.floor(k / (columns + 1)) / rows);
        positions.setXYZ(k, x, y, z);
    }
    shape.computeVertexNormals();
    return shape;
}

/** A point of the hull: `along` runs from the transom to the stem, and `round` from the keel to the gunwale. */
function hull(along: number, round: number, side: number, outward = 0): THREE.Vector3 {
    const bow = Math.max(along - 0.4, 0) / 0.6;
    const beam = 0.72 * (1 - bow ** 2.4) * (1 - 1.4 * Math.max(0.4 - along, 0) ** 2);
    const sheer = 0.27 + 0.26 * bow ** 2 + 0.3 * Math.max(0.4 - along, 0) ** 2;
    const keel = -0.36 + 0.12 * bow ** 4 + 0.5 * Math.max(0.4 - along, 0) ** 2;
    const angle = (round * Math.PI) / 2;
    const rise = 0.7 * (1 - Math.cos(angle)) + 0.3 * round;
    return new THREE.Vector3(
        STERN + 3.45 * along + 0.42 * bow ** 2 * Math.sqrt(rise),
        keel + (sheer - keel) * rise - outward * Math.cos(angle),
        side * Math.max(beam * Math.sin(angle) + outward * Math.sin(angle), 0),
    );
}

function rod(points: THREE.Vector3[], radius: number): THREE.BufferGeometry {
    return new THREE.TubeGeometry(new THREE.CatmullRomCurve3(points), 2 * points.length, radius, 6);
}

function limb(from: Triple, to: Triple, radius: number): THREE.BufferGeometry {
    const [start, end] = [new THREE.Vector3(...from), new THREE.Vector3(...to)];
    const way = end.clone().sub(start).normalize();
    const middle = start.clone().lerp(end, 0.5);
    return new THREE.CapsuleGeometry(radius, start.distanceTo(end), 4, 10)
        .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(0, 1, 0), way))
        .translate(middle.x, middle.y, middle.z);
}

function steps<T>(count: number, each: (share: number) => T): T[] {
    return Array.from({ length: count + 1 }, (_, k) => each(k / count));
}

/** One side: planks that overlap, their lining, ribs and the gunwale. */
function planking(side: number): THREE.BufferGeometry[] {
    const parts = [];
    for (let k = 0; k < STRAKES; k++) {
        const strake = sheet(STATIONS, 2, (u, v) =>
            hull(u, (k + 1.1 * v - 0.1 * Math.sign(k)) / STRAKES, side, 0.02 * (1 - v)),
        );
        parts.push(painted(strake, k < 3 ? RED : k === STRAKES - 1 ? NAVY : WHITE));
    }
    parts.push(
        painted(
            sheet(STATIONS, STRAKES, (u, v) => hull(0.01 + 0.98 * u, v, side, -0.025)),
            PLANK,
            true,
        ),
    );
    for (let along = 0.08; along < 0.9; along += 0.1)
        parts.push(
            painted(
                rod(
                    steps(4, (v) => hull(along, v, side, -0.035)),
                    0.016,
                ),
                VARNISH,
                true,
            ),
        );
    parts.push(
        painted(
            rod(
                steps(10, (u) => hull(u, 1, side)),
                0.034,
            ),
            VARNISH,
            true,
        ),
    );
    return parts;
}

/** A board from side to side, between two stations. */
function board(from: number, to: number, round: number): THREE.BufferGeometry {
    return sheet(6, 1, (u, v) => hull(from + (to - from) * u, round, 2 * v - 1, -0.02));
}

function helmsman(): THREE.BufferGeometry[] {
    const parts = [
        painted(limb([-1.3, 0.3, 0.2], [-1.24, 0.6, 0.2], 0.17), COAT, true),
        painted(limb([-1.24, 0.66, 0.07], [-1.24, 0.66, 0.33], 0.085), COAT),
        painted(limb([-1.25, 0.64, 0], [-1.42, 0.45, -0.08], 0.055), COAT),
        painted(limb([-1.23, 0.64, 0.4], [-1, 0.36, 0.38], 0.055), COAT),
        painted(limb([-1.21, 0.85, 0.2], [-1.21, 0.89, 0.2], 0.09), SKIN),
        painted(new THREE.CylinderGeometry(0.08, 0.1, 0.08, 12).translate(-1.21, 0.98, 0.2), STRAW),
        painted(new THREE.CylinderGeometry(0.1, 0.2, 0.025, 16).translate(-1.21, 0.94, 0.2), STRAW),
    ];
    for (const z of [0.09, 0.31]) {
        parts.push(painted(limb([-1.25, 0.2, z], [-0.85, 0.26, z], 0.08), CLOTH, true));
        parts.push(painted(limb([-0.85, 0.26, z], [-0.7, -0.15, z], 0.06), CLOTH, true));
    }
    return parts;
}

/** A clinker dinghy with an outboard motor. */
export function boatShape(): THREE.BufferGeometry {
    const transom = (along: number): THREE.BufferGeometry =>
        sheet(STRAKES, 1, (u, v) => hull(along, u, 2 * v - 1));
    return mergeGeometries([
        ...planking(-1),
        ...planking(1),
        painted(transom(0), VARNISH),
        painted(transom(0.012), PLANK, true),
        painted(
            rod(
                steps(5, (v) => hull(1, v, 0)),
                0.03,
            ),
            VARNISH,
        ),
        painted(board(0.8, 1, 1), VARNISH, true),
        ...[0.06, 0.38, 0.62].map((along) => painted(board(along, along + 0.085, 0.8), VARNISH, true)),
        painted(limb([-1.95, 0.5, 0], [-1.82, 0.52, 0], 0.12), DARK),
        painted(limb([-1.88, 0.4, 0], [-1.93, -0.45, 0], 0.045), DARK),
        painted(limb([-1.8, 0.45, -0.03], [-1.42, 0.45, -0.08], 0.02), DARK),
        ...helmsman(),
    ]).scale(1 / BOAT_RADII[0], 1 / BOAT_RADII[1], 1 / BOAT_RADII[2]);
}

export function ballShape(): THREE.BufferGeometry {
    const gores = [RED, WHITE, NAVY, WHITE, RED, WHITE, COAT, WHITE];
    const turn = (2 * Math.PI) / gores.length;
    const parts = gores.map((paint, k) => painted(new THREE.SphereGeometry(1, 4, 16, k * turn, turn), paint));
    return mergeGeometries(parts).rotateZ(0.5);
}
