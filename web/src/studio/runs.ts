/** Pixels travel as runs: a byte, and then how often it repeats, as a varint. */

import type { Rect } from "./sheet";

/** The rectangle's place and size as varints, and then its runs. */
export function packRuns(pixels: Uint8Array, stride: number, { x, y, width, height }: Rect): number[] {
    const out: number[] = [];
    const varint = (value: number) => {
        for (; value > 127; value >>>= 7) out.push((value & 127) | 128);
        out.push(value);
    };
    [x, y, width, height].forEach(varint);
    for (let row = y; row < y + height; row++) {
        const end = row * stride + x + width;
        for (let at = end - width; at < end;) {
            const first = at;
            while (at < end && pixels[at] === pixels[first]) at++;
            out.push(pixels[first]);
            varint(at - first);
        }
    }
    return out;
}

export function joinRuns(parts: number[][]): Uint8Array<ArrayBuffer> {
    const all = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
    let size = 0;
    for (const part of parts) {
        all.set(part, size);
        size += part.length;
    }
    return all;
}

export function unpackRuns(runs: Uint8Array, size: number): Uint8Array {
    const pixels = new Uint8Array(size);
    for (let at = 0, filled = 0; at < runs.length;) {
        const byte = runs[at++];
        let count = 0;
        for (let shift = 0, more = true; more; shift += 7) {
            count |= (runs[at] & 127) << shift;
            more = runs[at++] > 127;
        }
        if (byte !== 0) pixels.fill(byte, filled, filled + count);
        filled += count;
    }
    return pixels;
}
