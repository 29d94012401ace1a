// The one response that carries the runtime's state. See docs/viewer.md for its format.
import type { MapHead } from "./live_map";
import { request } from "./server";
import type { FrameState } from "./state";

export interface Frame {
    state: FrameState;
    /** Every map that the runtime has. */
    maps: MapHead[];
    halves: Uint16Array;
}

const LENGTHS_BYTES = 8;

/** Gives frames until the response ends or `signal` stops it. */
export async function* frames(signal: AbortSignal): AsyncGenerator<Frame> {
    const body = (await request("stream", {}, { signal })).body;
    if (!body) return;
    const reader = body.getReader();
    let left = new Uint8Array(0);

    async function take(count: number): Promise<ArrayBuffer | undefined> {
        const bytes = new Uint8Array(count);
        for (let filled = 0; filled < count;) {
            if (left.length === 0) {
                const { value } = await reader.read();
                if (!value) return undefined;
                left = value;
            }
            const piece = left.subarray(0, count - filled);
            bytes.set(piece, filled);
            filled += piece.length;
            left = left.subarray(piece.length);
        }
        return bytes.buffer;
    }

    for (let lengths; (lengths = await take(LENGTHS_BYTES));) {
        const [headBytes, halfBytes] = new Uint32Array(lengths);
        const head = await take(headBytes);
        const halves = await take(halfBytes);
        if (!head || !halves) return;
        // An empty frame only shows that the server is there.
        if (headBytes === 0) continue;
        const { state, maps } = JSON.parse(new TextDecoder().decode(head)) as Omit<Frame, "halves">;
        yield { state, maps, halves: new Uint16Array(halves) };
    }
}
