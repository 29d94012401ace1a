/** Keeps the server's pictures of one world up to date: the whole of it, and a sharper one of the part in view. */

import * as api from "./api";
import { toast } from "./notices";
import type { Rect } from "./sheet";

export interface Wish {
    layer: string;
    /** Undefined for the live preview. */
    bake?: string;
    /** Changes whenever the server would draw something new. */
    version: string;
    /** The edit that the server's preview shows, and whether it is at work on a later one. */
    revision: number;
    solving: boolean;
    side: number;
    close?: { rect: Rect; side: number };
}

type Part = "whole" | "close";

/** A picture, and the request that it answers. One that failed has no picture, and is not asked for again. */
interface Slot {
    subject: string;
    revision: number;
    asked: string;
    picture?: api.Picture;
}

/** The first sight of an edit is drawn small, since the user is waiting for it. */
const FIRST_SIDE = 512;

export class Feed {
    private wish?: Wish;
    private slots: Partial<Record<Part, Slot>> = {};
    private busy = false;

    constructor(private readonly changed: () => void) {}

    /** The later lie over the earlier. */
    get pictures(): api.Picture[] {
        return [this.slots.whole?.picture, this.slots.close?.picture].filter(
            (picture) => picture !== undefined,
        );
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
        for (let next = this.next(); next; next = this.next()) {
            const picture = await api.picture(next.request).catch((error: unknown) => {
                if (!(error instanceof api.ApiError) || error.status !== 0) toast(error);
                return undefined;
            });
            const { part, slot } = next;
            if (part === "whole" && !this.wish?.close) this.slots.close = undefined;
            // A picture of another layer, or of another bake, must not show round this one.
            for (const other of ["whole", "close"] as const)
                if (this.slots[other]?.subject !== slot.subject) this.slots[other] = undefined;
            this.slots[part] = { ...slot, picture: picture ?? this.slots[part]?.picture };
            this.changed();
        }
        this.busy = false;
    }

    /** The close picture comes first, since it is the one that the user sees. */
    private next(): { part: Part; slot: Slot; request: api.PictureRequest } | undefined {
        if (!this.wish) return undefined;
        const { layer, bake, version, revision, solving, side, close } = this.wish;
        const subject = JSON.stringify([layer, bake]);
        const plan = (part: Part, most = Infinity) => {
            const request = { layer, bake, side, ...(part === "close" && close) };
            request.side = Math.min(request.side, most);
            return { part, request, slot: { subject, revision, asked: JSON.stringify([version, request]) } };
        };
        const seen = close ? "close" : "whole";
        const shown = this.slots[seen];
        if (!shown || shown.revision !== revision) return plan(seen, FIRST_SIDE);
        // Larger ones would take the cores from the solver, and be out of date at once.
        if (solving && shown.subject === subject) return undefined;
        return [plan(seen), plan("whole")].find(({ part, slot }) => slot.asked !== this.slots[part]?.asked);
    }
}
