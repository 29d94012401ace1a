// Asks the runtime for the blocks that have changed, one request at a time.
import * as THREE from "three";
import { byQuality } from "../quality";
import { post, type Query } from "../server";
import type { Stage } from "../stage";
import { readReply, type Reply } from "./reply";

/** The blocks follow once the focus has moved this far. */
export const STEP_M = 12;
/** As in src/view/live_scene.cpp. */
const BEAT_S = 0.25;
const RETRY_MS = 1000;

/** What the page's blocks show. */
interface Shown {
    scene: number;
    revision: number;
    seconds: number;
    /** They were built from nothing, so they owe nothing to where the camera has been. */
    afresh: boolean;
    focus: THREE.Vector2;
}

export class Feed {
    shown: Shown | undefined;
    /** Tells this page from others on the server. */
    private readonly page = Math.floor(Math.random() * 2 ** 31);
    private asking = false;

    constructor(
        private readonly stage: Stage,
        private readonly receive: (reply: Reply) => void,
    ) {}

    /** In the world. */
    focus(): THREE.Vector2 {
        const { origin, focus } = this.stage;
        return new THREE.Vector2(origin.x + focus.x, origin.z + focus.z);
    }

    ready(): boolean {
        const { shown } = this;
        const { state, capturing } = this.stage;
        if (this.asking || shown?.scene !== state.scene || shown.revision < state.live.revision) return false;
        const moved_m = shown.focus.distanceTo(this.focus());
        return capturing ? shown.afresh && moved_m < 1e-3 : moved_m < STEP_M;
    }

    update(): void {
        const { shown, stage } = this;
        const { scene, seconds, live } = stage.state;
        const erode = live.erosion !== "off" && !stage.capturing;
        if (this.asking || (this.ready() && !(erode && shown && seconds >= shown.seconds + BEAT_S))) return;

        const focus = this.focus();
        const levels = byQuality(stage.quality, 4, 5, 5);
        const query: Query = { page: this.page, x: focus.x, y: focus.y, levels };
        if (erode) query.erode = 1;
        if (stage.capturing || !shown) query.afresh = 1;
        this.asking = true;
        void this.ask(query, { scene, seconds, focus }).finally(() => {
            this.asking = false;
            stage.invalidate();
        });
    }

    private async ask(query: Query, now: Omit<Shown, "revision" | "afresh">): Promise<void> {
        try {
            const reply = readReply(await (await post("live", query)).arrayBuffer());
            this.shown = { ...now, revision: reply.revision, afresh: reply.afresh };
            this.receive(reply);
        } catch (error) {
            // The server may think that the page has what was lost.
            this.shown = undefined;
            this.stage.fail(error);
            await new Promise((retry) => setTimeout(retry, RETRY_MS));
        }
    }
}
