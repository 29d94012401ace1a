// Pictures of a plant from four heights, side by side, which stand in for it from afar. Red and green are the
// normal as the picture sees it; blue is the light that reaches its leaves, or 0 on the trunk and limbs.
import type { Cutout } from "./cutouts";
import { DRESSES } from "./sprays";
import { FIELDS, type Shape, STRIDE } from "./timber";

/** From level to straight down, in equal steps. */
export const VIEWS = 4;
/** A picture holds a cylinder of this radius and height, as shares of the plant's width and height. */
export const REACH = 0.64;
export const TALL = 1.06;
/** About that of the mesh that it replaces. */
const DETAIL = 0.3;
const TWIGS = DRESSES.indexOf("twigs");

/** Of a vertex on the picture: x, y, depth, u, v, the normal and its openness. */
const SEEN = 9;

function project(shape: Shape, elevation: number, width: number, height: number): Float32Array {
    const { vertices } = shape;
    const [cos, sin] = [Math.cos(elevation), Math.sin(elevation)];
    const [radius, half] = [REACH * shape.width_m, (TALL * shape.height_m) / 2];
    const seen = new Float32Array((SEEN * vertices.length) / STRIDE);
    for (let at = 0, to = 0; at < vertices.length; at += STRIDE, to += SEEN) {
        const [rank, growth] = [vertices[at + FIELDS.life], vertices[at + FIELDS.life + 3]];
        const size = growth === 0 ? 1 : rank < 1.1 * DETAIL ? DETAIL ** -growth : 0;
        const place = (k: number) => vertices[at + k] + size * vertices[at + FIELDS.offset + k];
        const facing = at + FIELDS.facing;
        const turned = vertices[facing + 1] * sin + vertices[facing + 2] * cos < 0 ? -0.4 : 0.4;
        const normal = (k: number) => vertices[at + FIELDS.normal + k] + turned * vertices[facing + k];
        const y = place(1) - half;
        seen[to] = width * (0.5 + (0.5 * place(0)) / radius);
        seen[to + 1] = height * (0.5 + (0.5 * (y * cos - place(2) * sin)) / (half * cos + radius * sin));
        seen[to + 2] = y * sin + place(2) * cos;
        seen[to + 3] = vertices[at + FIELDS.dress];
        seen[to + 4] = vertices[at + FIELDS.dress + 1];
        seen[to + 5] = normal(0);
        seen[to + 6] = normal(1) * cos - normal(2) * sin;
        seen[to + 7] = normal(1) * sin + normal(2) * cos;
        seen[to + 8] = vertices[at + FIELDS.dress + 3];
    }
    return seen;
}

/** One of the four pictures, while it is drawn. */
interface Canvas {
    width: number;
    height: number;
    /** From this picture's first texel, in rows that hold all four. */
    rgba: Uint8Array;
    depths: Float32Array;
    seen: Float32Array;
}

/** `a`, `b` and `c` are where its corners start in `seen`. */
function fillTriangle(canvas: Canvas, a: number, b: number, c: number, spray: Cutout, card: boolean): void {
    const { width, height, rgba, depths, seen } = canvas;
    const bx = seen[b] - seen[a];
    const by = seen[b + 1] - seen[a + 1];
    const cx = seen[c] - seen[a];
    const cy = seen[c + 1] - seen[a + 1];
    const per = 1 / (bx * cy - by * cx);
    if (Math.abs(per) > 1e6) return;
    const mix = (k: number, s: number, t: number) =>
        seen[a + k] * (1 - s - t) + seen[b + k] * s + seen[c + k] * t;
    const left = Math.max(Math.round(seen[a] + Math.min(0, bx, cx)), 1);
    const right = Math.min(Math.round(seen[a] + Math.max(0, bx, cx)), width - 1);
    const top = Math.min(Math.round(seen[a + 1] + Math.max(0, by, cy)), height - 1);
    const side = spray.width;
    for (let y = Math.max(Math.round(seen[a + 1] + Math.min(0, by, cy)), 0); y < top; y++) {
        const dy = y + 0.5 - seen[a + 1];
        for (let x = left; x < right; x++) {
            const dx = x + 0.5 - seen[a];
            const s = (dx * cy - dy * cx) * per;
            const t = (bx * dy - by * dx) * per;
            if (s < 0 || t < 0 || s + t > 1) continue;
            const depth = mix(2, s, t);
            if (depth < depths[y * width + x]) continue;
            const texel =
                4 * (((mix(4, s, t) * side) & (side - 1)) * side + ((mix(3, s, t) * side) & (side - 1)));
            if (spray.rgba[texel + 3] < 128) continue;
            depths[y * width + x] = depth;
            const to = 4 * (y * VIEWS * width + x);
            const across = mix(5, s, t);
            const up = mix(6, s, t);
            const front = Math.max(mix(7, s, t), 0.2);
            const scale = 127 / Math.sqrt(across * across + up * up + front * front);
            rgba[to] = 128 + scale * across;
            rgba[to + 1] = 128 + scale * up;
            rgba[to + 2] = card ? 64 + 191 * Math.min(mix(8, s, t) * (0.4 + spray.rgba[texel] / 213), 1) : 0;
            rgba[to + 3] = 255;
        }
    }
}

/** `sprayOf` gives a dress's picture, at about the size that it is drawn here. */
export function drawImpostor(
    shape: Shape,
    bare: boolean,
    width: number,
    height: number,
    sprayOf: (dress: number) => Cutout,
): Cutout {
    const { vertices, indices } = shape;
    const rgba = new Uint8Array(4 * VIEWS * width * height);
    // What filtering finds just outside the plant is a leaf that faces a little upwards.
    new Uint32Array(rgba.buffer).fill(0x00b0a080);
    const depths = new Float32Array(width * height);
    for (let view = 0; view < VIEWS; view++) {
        const seen = project(shape, (view * Math.PI) / 2 / (VIEWS - 1), width, height);
        const canvas = {
            width,
            height,
            rgba: rgba.subarray(4 * view * width),
            depths: depths.fill(-Infinity),
            seen,
        };
        for (let at = 0; at < indices.length; at += 3) {
            const first = indices[at] * STRIDE;
            const card = vertices[first + FIELDS.facing] !== 0 || vertices[first + FIELDS.facing + 2] !== 0;
            const spray = sprayOf(card && bare ? TWIGS : vertices[first + FIELDS.dress + 2] | 0);
            fillTriangle(
                canvas,
                indices[at] * SEEN,
                indices[at + 1] * SEEN,
                indices[at + 2] * SEEN,
                spray,
                card,
            );
        }
    }
    return { width: VIEWS * width, height, rgba };
}
