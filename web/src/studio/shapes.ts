/** What the tools draw. A pixel is painted if its centre lies in the shape, so every edge is hard. */

import { grainAt, STEEPEST_GRAIN } from "./grain";
import { clamp, type Ink, modulo, type Point, type Sheet } from "./sheet";

export interface Dab extends Point {
    radius: number;
}

/** How far an edge strays each way, as a share of the radius, and the pixels over which its pattern repeats. */
export interface Fray {
    depth: number;
    period: number;
}

const firstCentreFrom = (edge: number) => Math.ceil(edge - 0.5);
const pastLastCentre = (edge: number) => Math.floor(edge + 0.5);

/** A dab of about a pixel could fall between the centres and leave nothing. */
function onGrid(dab: Dab): Dab {
    if (dab.radius >= 0.75) return dab;
    return { x: Math.floor(dab.x) + 0.5, y: Math.floor(dab.y) + 0.5, radius: 0.51 };
}

/** The two lines that touch both discs. There are none if one disc holds the other. */
function tangents(a: Dab, b: Dab): [Point, Point][] {
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    if (length <= Math.abs(a.radius - b.radius)) return [];
    const along = { x: (b.x - a.x) / length, y: (b.y - a.y) / length };
    const lean = (a.radius - b.radius) / length;
    const across = Math.sqrt(1 - lean * lean);
    return [across, -across].map((side) => {
        const normal = { x: along.x * lean - along.y * side, y: along.y * lean + along.x * side };
        const touch = (dab: Dab) => ({ x: dab.x + normal.x * dab.radius, y: dab.y + normal.y * dab.radius });
        return [touch(a), touch(b)];
    });
}

const crosses = (a: Point, b: Point, y: number) => a.y <= y !== b.y <= y;
const crossing = (a: Point, b: Point, y: number) => a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x);

/** Visits all that a round brush sweeps between two dabs. That shape is convex, so each row is one span. */
function sweptSpans(
    sheet: Sheet,
    from: Dab,
    to: Dab,
    visit: (row: number, left: number, right: number) => void,
) {
    const discs = [onGrid(from), onGrid(to)];
    const sides = tangents(discs[0], discs[1]);
    const top = Math.max(firstCentreFrom(Math.min(...discs.map((disc) => disc.y - disc.radius))), 0);
    const bottom = Math.min(
        pastLastCentre(Math.max(...discs.map((disc) => disc.y + disc.radius))),
        sheet.height,
    );
    for (let row = top; row < bottom; row++) {
        const y = row + 0.5;
        let left = Infinity;
        let right = -Infinity;
        for (const disc of discs) {
            const squared = disc.radius * disc.radius - (y - disc.y) * (y - disc.y);
            if (squared < 0) continue;
            left = Math.min(left, disc.x - Math.sqrt(squared));
            right = Math.max(right, disc.x + Math.sqrt(squared));
        }
        for (const side of sides) {
            if (!crosses(side[0], side[1], y)) continue;
            const x = crossing(side[0], side[1], y);
            left = Math.min(left, x);
            right = Math.max(right, x);
        }
        if (left <= right) visit(row, firstCentreFrom(left), pastLastCentre(right));
    }
}

/** The grain is fixed to the sheet, so the pieces of a stroke agree on its frayed edge. */
export function sweep(sheet: Sheet, from: Dab, to: Dab, ink: Ink, fray?: Fray): void {
    const paint = (row: number, left: number, right: number) => sheet.paint(row, left, right, ink);
    if (!fray?.depth) return sweptSpans(sheet, from, to, paint);

    const { depth, period } = fray;
    const { x: fromX, y: fromY, radius } = from;
    const [dx, dy, growth] = [to.x - fromX, to.y - fromY, to.radius - radius];
    const perLengthSquared = 1 / Math.max(dx * dx + dy * dy, 1e-9);
    /** How far inside the edge a place lies. */
    const margin = (x: number, y: number) => {
        const along = clamp(((x - fromX) * dx + (y - fromY) * dy) * perLengthSquared, 0, 1);
        const offX = x - fromX - along * dx;
        const offY = y - fromY - along * dy;
        const reach = (radius + along * growth) * (1 + depth * grainAt(x / period, y / period));
        return reach - Math.sqrt(offX * offX + offY * offY);
    };
    // The margin changes by no more than this in a pixel, so a row is crossed in strides that miss no edge.
    const steepest =
        1 +
        (Math.max(radius, to.radius) * depth * STEEPEST_GRAIN) / period +
        Math.abs(growth * dx) * perLengthSquared * (1 + depth);

    const scaled = (dab: Dab, factor: number) => ({ ...dab, radius: dab.radius * factor });
    const cores = new Map<number, [number, number]>();
    sweptSpans(sheet, scaled(from, 1 - depth), scaled(to, 1 - depth), (row, left, right) =>
        cores.set(row, [left, right]),
    );
    sweptSpans(sheet, scaled(from, 1 + depth), scaled(to, 1 + depth), (row, left, right) => {
        const core = cores.get(row);
        let start = left;
        for (let x = left; x < right;) {
            if (core && x >= core[0] && x < core[1]) {
                x = core[1];
                continue;
            }
            // It does not matter on which side of the edge a painted pixel lies.
            if (x >= 0 && x < sheet.width && sheet.pixels[row * sheet.width + x] === ink.value) {
                x++;
                continue;
            }
            const inside = margin(x + 0.5, row + 0.5);
            const stride = Math.max(Math.ceil(Math.abs(inside) / steepest), 1);
            const next = Math.min(x + stride, core && x < core[0] ? core[0] : right);
            if (inside < 0) {
                if (start < x) paint(row, start, x);
                start = next;
            }
            x = next;
        }
        if (start < right) paint(row, start, right);
    });
}

/** All that a closed outline winds round, so that a hand which overshoots its start leaves no hole. */
export function enclose(sheet: Sheet, outline: Point[], ink: Ink): void {
    const rows = new Map<number, { x: number; turn: number }[]>();
    outline.forEach((a, i) => {
        const b = outline[(i + 1) % outline.length];
        const bottom = Math.min(firstCentreFrom(Math.max(a.y, b.y)), sheet.height);
        for (let row = Math.max(firstCentreFrom(Math.min(a.y, b.y)), 0); row < bottom; row++) {
            if (!rows.has(row)) rows.set(row, []);
            rows.get(row)?.push({ x: crossing(a, b, row + 0.5), turn: Math.sign(b.y - a.y) });
        }
    });
    for (const [row, edges] of rows) {
        edges.sort((a, b) => a.x - b.x);
        let winding = 0;
        edges.forEach((edge, i) => {
            if (winding) sheet.paint(row, firstCentreFrom(edges[i - 1].x), firstCentreFrom(edge.x), ink);
            winding += edge.turn;
        });
    }
}

/** The patch of one value round a point, across the seam too. It does not leak between corners. */
export function flood(sheet: Sheet, from: Point, value: number): void {
    const { pixels, width, height } = sheet;
    const target = sheet.at(from);
    if (target === undefined || target === value) return;
    const ink = { value };
    const seeds = [Math.floor(from.y) * width + modulo(Math.floor(from.x), width)];
    const seedRuns = (start: number, end: number) => {
        for (let i = start; i < end; i++)
            if (pixels[i] === target && (i === start || pixels[i - 1] !== target)) seeds.push(i);
    };
    for (let seed = seeds.pop(); seed !== undefined; seed = seeds.pop()) {
        if (pixels[seed] !== target) continue;
        const y = Math.floor(seed / width);
        const row = y * width;
        let start = seed;
        let end = seed;
        while (start > row && pixels[start - 1] === target) start--;
        while (end < row + width && pixels[end] === target) end++;
        sheet.paint(y, start - row, end - row, ink);
        if (y > 0) seedRuns(start - width, end - width);
        if (y + 1 < height) seedRuns(start + width, end + width);
        if (sheet.wraps && start === row) seeds.push(row + width - 1);
        if (sheet.wraps && end === row + width) seeds.push(row);
    }
}
