// Keeps the stage supplied from the server, and finds the server again when it is lost.
import type { Vector3 } from "three";
import { clearNotice, showNotice } from "./notice";
import { post, Refusal } from "./server";
import type { Stage } from "./stage";
import { type Frame, frames } from "./stream";

const RETRY_MS = 1000;

export class Link {
    /** When the last frame came, by `performance.now`. */
    heard_ms = 0;
    /** Those of the last frame, whose maps show them all. */
    changes = -1;
    lost = false;
    private told = "";
    private telling = false;

    constructor(private readonly stage: Stage) {
        void this.listen();
    }

    /** Tells the runtime where the focus is, with one request under way at most. */
    follow(focus: Vector3): void {
        const place = { x: focus.x.toFixed(2), y: focus.z.toFixed(2), z: focus.y.toFixed(2) };
        const key = JSON.stringify(place);
        if (this.telling || this.lost || key === this.told) return;
        this.telling = true;
        post("focus", place)
            .then(() => (this.told = key), this.stage.fail)
            .finally(() => (this.telling = false));
    }

    private async listen(): Promise<void> {
        for (;;) {
            // Nothing is simulated for a tab that nobody sees.
            const stop = new AbortController();
            const hide = (): void => stop.abort();
            if (document.hidden) {
                await new Promise((shown) =>
                    document.addEventListener("visibilitychange", shown, { once: true }),
                );
            }
            document.addEventListener("visibilitychange", hide);
            let refusal = "";
            try {
                for await (const frame of frames(stop.signal)) this.receive(frame);
            } catch (error) {
                if (error instanceof Refusal) refusal = error.message;
            }
            document.removeEventListener("visibilitychange", hide);
            if (stop.signal.aborted) continue;
            this.lost = true;
            showNotice(refusal || "The studio has stopped answering. The view goes on when it is back.");
            await new Promise((retry) => setTimeout(retry, RETRY_MS));
        }
    }

    private receive({ state, maps, halves }: Frame): void {
        const { stage } = this;
        if (this.lost) clearNotice();
        this.lost = false;
        for (const head of maps) halves = stage.map(head.name).receive(stage.renderer, head, halves);
        for (const [name, map] of stage.eachMap()) {
            if (!maps.some((head) => head.name === name)) map.head = null;
        }
        stage.state = state;
        this.changes = state.changes;
        this.heard_ms = performance.now();
        stage.invalidate();
    }
}
