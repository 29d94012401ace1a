// The settings of the live ground.
import { el, setText } from "../../common/dom";
import type { FrameState } from "../state";
import type { Remote } from "./remote";
import { field, menu, reflect, section } from "./widgets";

const EROSIONS: [string, string][] = [
    ["off", "Off"],
    ["weather", "By this weather"],
    ["downpour", "As in a downpour"],
];
const POLICIES: [string, string][] = [
    ["protected", "Stay for ever"],
    ["weathering", "Wear after a while"],
    ["natural", "Wear at once"],
];

function counted(count: number, noun: string): string {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export class ErosionControls {
    readonly element: HTMLElement;
    private readonly erosion: HTMLSelectElement;
    private readonly policy: HTMLSelectElement;
    private readonly strength = el("input", { type: "range", min: 1, max: 100, step: 1 });
    private readonly brush = el("input", { type: "range", min: 1, max: 15, step: 0.5 });
    private readonly rows: Record<"eroding" | "editing", HTMLElement[]>;
    private readonly done = el("p", { class: "muted" });

    constructor(remote: Remote) {
        this.erosion = menu(EROSIONS, (erosion) =>
            remote.set(erosion === "off" ? { erosion } : { erosion, running: 1 }),
        );
        this.policy = menu(POLICIES, (policy) => remote.set({ policy }));
        this.strength.addEventListener("input", () => remote.set({ strength: this.strength.value }));
        this.brush.addEventListener("input", () => remote.set({ brush: this.brush.value }));
        this.rows = {
            eroding: [field("Strength", this.strength)],
            editing: [field("Radius", this.brush), field("Edits", this.policy)],
        };
        const { eroding, editing } = this.rows;
        this.element = section(
            "Live ground",
            ...editing,
            field("Erosion", this.erosion),
            ...eroding,
            this.done,
        );
    }

    /** `editing` says that Dig or Fill is in hand. */
    show({ live, weather }: FrameState, editing: boolean): void {
        reflect(this.erosion, live.erosion);
        reflect(this.policy, live.policy);
        reflect(this.strength, String(live.strength));
        reflect(this.brush, String(live.brush_m));
        this.strength.title = String(live.strength);
        this.brush.title = `${live.brush_m} m`;
        for (const row of this.rows.eroding) row.hidden = live.erosion === "off";
        for (const row of this.rows.editing) row.hidden = !editing;
        const dry =
            live.erosion === "weather" && weather.precipitation_mm_h * (1 - weather.snow_fraction) < 0.01;
        const done = `${counted(live.beats, "beat")}, ${counted(live.edits, "edit")}.`;
        setText(this.done, dry ? `${done} No rain falls, so only the shore wears.` : done);
        this.done.hidden = live.revision === 0;
    }
}
