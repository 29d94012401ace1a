/** A painting as one byte a pixel, so that no blend of two colours can exist. */

export interface Point {
    x: number;
    y: number;
}

export interface Rect extends Point {
    width: number;
    height: number;
}

/** Undo and the server follow a sheet's changes in squares of this side. */
export const TILE = 256;

/** The pixels of some tiles, by tile number. */
export type Tiles = Map<number, Uint8Array>;

/** What to paint with. With `over`, only the values that it flags are covered. */
export interface Ink {
    value: number;
    over?: Uint8Array;
}

export const modulo = (value: number, period: number) => ((value % period) + period) % period;
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export function union(a: Rect, b: Rect): Rect {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    const width = Math.max(a.x + a.width, b.x + b.width) - x;
    return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

function same(a: Uint8Array, b: Uint8Array): boolean {
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
    return true;
}

export class Sheet {
    /** The tiles that have changed since the GPU last took them, each with the box round its changes. */
    readonly undrawn = new Map<number, Rect>();
    /** Whether anything has been painted on it here. */
    touched = false;
    private readonly columns: number;
    /** What the stroke in progress found in each tile that it has touched. */
    private covered: Tiles = new Map();

    constructor(
        readonly width: number,
        readonly height: number,
        public wraps: boolean,
        readonly pixels: Uint8Array = new Uint8Array(width * height),
    ) {
        this.columns = Math.ceil(width / TILE);
    }

    /** Undefined off the sheet. */
    at({ x, y }: Point): number | undefined {
        const column = this.wraps ? modulo(Math.floor(x), this.width) : Math.floor(x);
        if (column < 0 || column >= this.width) return undefined;
        return this.pixels[Math.floor(y) * this.width + column];
    }

    equals(other: Sheet): boolean {
        const alike =
            this.width === other.width && this.height === other.height && this.wraps === other.wraps;
        return alike && same(this.pixels, other.pixels);
    }

    rectOf(tile: number): Rect {
        const x = (tile % this.columns) * TILE;
        const y = Math.floor(tile / this.columns) * TILE;
        return { x, y, width: Math.min(TILE, this.width - x), height: Math.min(TILE, this.height - y) };
    }

    read({ x, y, width, height }: Rect): Uint8Array {
        const copy = new Uint8Array(width * height);
        for (let row = 0; row < height; row++) {
            const start = (y + row) * this.width + x;
            copy.set(this.pixels.subarray(start, start + width), row * width);
        }
        return copy;
    }

    /**
     * Paints the columns from `left` up to `right` of one row. Every tool writes through here, so undo misses
     * nothing. The span is wrapped before it is cut into tiles, because the last tile of a row is narrow.
     */
    paint(y: number, left: number, right: number, ink: Ink): void {
        if (y < 0 || y >= this.height) return;
        const start = this.wraps ? modulo(left, this.width) : Math.max(left, 0);
        const end = this.wraps ? start + Math.min(right - left, this.width) : right;
        this.paintInside(y, start, Math.min(end, this.width), ink);
        if (this.wraps) this.paintInside(y, 0, end - this.width, ink);
    }

    /** Ends a stroke, and gives the former pixels of the tiles that it changed. */
    finishStroke(): Tiles {
        const covered = this.covered;
        this.covered = new Map();
        for (const [tile, before] of covered)
            if (same(before, this.read(this.rectOf(tile)))) covered.delete(tile);
        return covered;
    }

    /** Exchanges these tiles with the sheet's. Undo and redo are both this. */
    swap(tiles: Tiles): void {
        for (const [tile, pixels] of tiles) {
            const rect = this.rectOf(tile);
            tiles.set(tile, this.read(rect));
            for (let row = 0; row < rect.height; row++) {
                const line = pixels.subarray(row * rect.width, (row + 1) * rect.width);
                this.pixels.set(line, (rect.y + row) * this.width + rect.x);
            }
            this.undrawn.set(tile, rect);
        }
    }

    private paintInside(y: number, start: number, end: number, { value, over }: Ink): void {
        if (start >= end) return;
        this.touched = true;
        const { pixels } = this;
        const row = y * this.width;
        // Most of what a moving brush covers, it has painted already.
        while (start < end && pixels[row + start] === value) start++;
        while (start < end && pixels[row + end - 1] === value) end--;
        for (let x = start; x < end;) {
            const column = Math.floor(x / TILE);
            const tile = Math.floor(y / TILE) * this.columns + column;
            const piece = { x, y, width: Math.min(end, (column + 1) * TILE) - x, height: 1 };
            if (!this.covered.has(tile)) this.covered.set(tile, this.read(this.rectOf(tile)));
            this.undrawn.set(tile, union(this.undrawn.get(tile) ?? piece, piece));
            x += piece.width;
        }
        if (!over) pixels.fill(value, row + start, row + end);
        else for (let i = row + start; i < row + end; i++) if (over[pixels[i]]) pixels[i] = value;
    }
}
