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

/** `sprayOf` gives a dress's picture, at about the size that it is drawn here. */
export function drawImpostor(shape: Shape, bare: boolean, width: number, height: number, sprayOf: (dress: number) => Cutout): Cutout {
    const { vertices, indices } = shape;
    const rgba = new Uint8Array(4 * VIEWS * width * height);
    new Uint32Array(rgba.buffer).fill(0x00a0a080);
    const depths = new Float32Array(width * height);
    for (let view = 0; view < VIEWS; view++) {
        const seen = project(shape, (view * Math.PI) / 2 / (VIEWS - 1), width, height);
        depths.fill(-Infinity);
        for (let corner = 0; corner < indices.length; corner += 3) {
            const first = indices[corner] * STRIDE;
            const card = vertices[first + FIELDS.facing] !== 0 || vertices[first + FIELDS.facing + 2] !== 0;
            const spray = sprayOf(card && bare ? TWIGS : vertices[first + FIELDS.dress + 2]);
            const a = indices[corner] * SEEN;
            const b = indices[corner + 1] * SEEN;
            const c = indices[corner + 2] * SEEN;
            const [bx, by, cx, cy] = [seen[b] - seen[a], seen[b + 1] - seen[a + 1], seen[c] - seen[a], seen[c + 1] - seen[a + 1]];
            const area = bx * cy - by * cx;
            if (Math.abs(area) < 1e-6) continue;
            let [s, t] = [0, 0];
            const here = (k: number) => seen[a + k] + s * (seen[b + k] - seen[a + k]) + t * (seen[c + k] - seen[a + k]);
            const left = Math.max(Math.round(seen[a] + Math.min(0, bx, cx)), 1);
            const right = Math.min(seen[a] + Math.max(0, bx, cx), width - 1);
            const top = Math.min(seen[a + 1] + Math.max(0, by, cy), height - 1);
            for (let y = Math.max(Math.round(seen[a + 1] + Math.min(0, by, cy)), 0); y < top; y++) {
                for (let x = left; x < right; x++) {
                    const dx = x + 0.5 - seen[a];
                    const dy = y + 0.5 - seen[a + 1];
                    s = (dx * cy - dy * cx) / area;
                    t = (bx * dy - by * dx) / area;
                    if (s < 0 || t < 0 || s + t > 1 || here(2) < depths[y * width + x]) continue;
                    const mask = spray.width - 1;
                    const texel = 4 * (((here(4) * spray.width) & mask) * spray.width + ((here(3) * spray.width) & mask));
                    if (spray.rgba[texel + 3] < 128) continue;
                    depths[y * width + x] = here(2);
                    const to = 4 * ((y * VIEWS + view) * width + x);
                    const scale = 127 / Math.sqrt(here(5) ** 2 + here(6) ** 2 + Math.max(here(7), 0.2) ** 2);
                    rgba[to] = 128 + scale * here(5);
                    rgba[to + 1] = 128 + scale * here(6);
                    rgba[to + 2] = card ? 64 + 191 * Math.min(here(8) * (0.4 + spray.rgba[texel] / 213), 1) : 0;
                    rgba[to + 3] = 255;
                }
            }
        }
    }
    return { width: VIEWS * width, height, rgba };
}
