import { post, type Query } from "../server";
import type { WorldView } from "../world_view";

/** Changes the runtime's settings. While one request is under way, later values replace each other. */
export class Remote {
    private waiting: Query | undefined;
    private sending = false;

    constructor(private readonly view: WorldView) {}

    set(values: Query): void {
        this.view.wake();
        this.waiting = { ...this.waiting, ...values };
        if (!this.sending) void this.send();
    }

    private async send(): Promise<void> {
        this.sending = true;
        for (let values; (values = this.waiting);) {
            this.waiting = undefined;
            await post("set", values).catch(this.view.stage.fail);
        }
        this.sending = false;
    }
}
