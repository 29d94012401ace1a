import { el, icon, setChildren, setText } from "../../common/dom";
import type { FrameState } from "../state";
import type { Remote } from "./remote";
import { field, menu, reflect, section } from "./widgets";

const SCALES: [string, string][] = [
    ["1", "Real time"],
    ["60", "A minute a second"],
    ["600", "Ten minutes a second"],
    ["3600", "An hour a second"],
    ["21600", "Six hours a second"],
];

export function clockText(hour: number): string {
    const minutes = Math.floor(hour * 60 + 1e-6) % 1440;
    return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

export class TimeControls {
    readonly element: HTMLElement;
    private running: boolean | undefined;
    private readonly play = el("button", { on: { click: () => this.toggle() } });
    private readonly clock = el("span", { class: "clock" });
    private readonly hour = el("input", {
        type: "range",
        min: 0,
        max: 23.95,
        step: 0.05,
        "aria-label": "Hour",
    });
    private readonly date = el("input", { type: "date", required: true });
    private readonly scale: HTMLSelectElement;

    constructor(private readonly remote: Remote) {
        this.hour.addEventListener("input", () => remote.set({ hour: this.hour.value }));
        this.date.addEventListener("change", () => this.date.value && remote.set({ date: this.date.value }));
        this.scale = menu(SCALES, (time_scale) => remote.set({ time_scale, running: 1 }));
        this.element = section(
            "Time",
            el("div", { class: "row" }, this.play, this.hour, this.clock),
            field("Date", this.date),
            field("Speed", this.scale),
        );
    }

    toggle(): void {
        this.remote.set({ running: this.running ? 0 : 1 });
    }

    show(state: FrameState): void {
        setText(this.clock, clockText(state.hour));
        reflect(this.hour, state.hour.toFixed(2));
        reflect(this.date, state.date);
        reflect(this.scale, String(state.time_scale));
        if (this.running === state.running) return;
        this.running = state.running;
        setChildren(this.play, icon(state.running ? "M9 6v12M15 6v12" : "M8 5.5v13l10-6.5z"));
        this.play.title = this.play.ariaLabel = state.running ? "Pause (P)" : "Play (P)";
    }
}
