// The sliders for what changes only the drawing of the air. Each is a name in the address.
import { el } from "../../common/dom";
import type { WorldView } from "../world_view";
import { field } from "./widgets";

const SLIDERS = [
    { label: "Valley mist", name: "mist", min: 0, max: 1, usual: 0 },
    { label: "Weather's fog", name: "fog", min: 0, max: 1, usual: 1 },
    { label: "Exposure", name: "stops", min: -3, max: 3, usual: 0 },
];

export function airSliders(view: WorldView): HTMLElement[] {
    const { look } = view.stage;
    return SLIDERS.map(({ label, name, min, max, usual }) => {
        const slider = el("input", { type: "range", min, max, step: 0.05 });
        slider.value = String(look.number(name, usual));
        slider.addEventListener("input", () => {
            look.values.set(name, slider.value);
            view.wake();
        });
        return field(label, slider);
    });
}
