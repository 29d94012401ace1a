/** Keeps the server's pictures of one world up to date: the whole of it, and a sharper one of the part in view. */

import * as api from "./api";
import { toast } from "./notices";

export interface Wish {
    layer: string;
    /** Undefined for the live preview. */
    bake?: string;
    /** Changes whenever the server would draw something new. */
    version: string;
    side: number;
    close?: { rect: api.Rect; side: number };
}

/** A picture, and the request that it answers. One that failed has no picture, and is not asked for again. */
interface Slot {
    asked: string;
    subject: string;
    picture?: api.Picture;
}

export class Feed {
    private wish?: Wish;
    private whole?: Slot;
    private close?: Slot;
    private busy = false;

    constructor(private readonly changed: () => void) {}

    /** The later lie over the earlier. */
    get pictures(): api.Picture[] {
        const close = this.close?.subject === this.whole?.subject ? this.close : undefined;
        return [this.whole?.picture, close?.picture].filter((picture) => picture !== undefined);
    }

    /** Whether it has all that was wished for. */
    get settled(): boolean {
        return !this.busy;
    }

    want(wish: Wish | undefined): void {
        this.wish = wish;
        if (!this.busy) void this.catchUp();
    }

    /** One request is in flight at a time, so a burst of wishes costs the server only the last. */
    private async catchUp(): Promise<void> {
        this.busy = true;
        for (let stale = this.stale(); stale.length > 0; stale = this.stale()) {
            for (const { name, slot, request } of stale) {
                const picture = await api.picture(request).catch((error: unknown) => {
                    if (!(error instanceof api.ApiError) || error.status !== 0) toast(error);
                    return undefined;
                });
                this[name] = { ...slot, picture };
                this.changed();
            }
        }
        if (this.wish && !this.wish.close && this.close) {
            this.close = undefined;
            this.changed();
        }
        this.busy = false;
    }

    /** The close picture comes first, since it is the one that the user sees. */
    private stale(): { name: "whole" | "close"; slot: Slot; request: api.PictureRequest }[] {
        if (!this.wish) return [];
        const { layer, bake, version, side, close } = this.wish;
        const subject = JSON.stringify([layer, bake]);
        return (close ? (["close", "whole"] as const) : (["whole"] as const))
            .map((name) => {
                const request = { layer, bake, side, ...(name === "close" && close) };
                return { name, request, slot: { subject, asked: JSON.stringify([version, request]) } };
            })
            .filter(({ name, slot }) => slot.asked !== this[name]?.asked);
    }
}
