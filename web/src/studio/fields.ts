/** A control for any declared parameter. */

import { el, setText } from "../common/dom";
import { capitalised, messageOf } from "../common/text";
import type { Field, Value } from "./api";
import { options } from "./widgets";

export interface Row {
    element: HTMLElement;
    /** Undefined if the file does not state it. `otherwise` is then in force. */
    show(given: Value | undefined, otherwise?: Value): void;
}

/** Undefined removes the key. A refusal is thrown. */
export type Commit = (value: Value | undefined) => Promise<void>;

const NAMES: Record<string, string> = { color: "Colour", k_mult: "Erodibility", per_1000km2: "Per 1000 km²" };
const SLIDER_STEPS = 200;
let rowsMade = 0;

/** "coastal_plain_km" is "Coastal plain": the unit stands beside the number. */
export function titleOf(key: string, unit = ""): string {
    const last = key.slice(key.lastIndexOf(".") + 1);
    const bare = unit ? last.replace(/_(m|km|cm|deg|mm_yr|m_yr|cm_yr|px|yr|m2|km2|c)$/, "") : last;
    return NAMES[last] ?? capitalised(bare.replaceAll("_", " "));
}

const written = (value: Value) => (Array.isArray(value) ? value.join(", ") : String(value));

/** What does not parse goes to the server as text, so that its refusal can say what the key takes. */
function parsed(field: Field, typed: string): Value | undefined {
    const text = typed.trim();
    if (text === "") return undefined;
    if (["text", "seed", "colour"].includes(field.kind)) return text;
    const several = field.kind === "range" || field.kind === "list";
    const words = several
        ? text
              .replace(/^\[|\]$/g, "")
              .trim()
              .split(/[\s,;]+/)
        : [text];
    const numbers = words.map(Number);
    if (!numbers.every(Number.isFinite)) return text;
    return field.kind === "list" || numbers.length > 1 ? numbers : numbers[0];
}

/** Positions from 0 to 1 along a range, with more room for its small values. */
function scaleOf({ min = 0, max = 1 }: Field) {
    const power = max - min > 100 ? 4 : max - min > 1 ? 2 : 1;
    return {
        place: (value: number) => ((value - min) / (max - min)) ** (1 / power),
        value: (place: number) => Number((min + (max - min) * place ** power).toPrecision(2)),
    };
}

/** Runs an edit, and keeps its refusal beside the control that made it. */
export function refusable(control: HTMLElement): {
    message: HTMLElement;
    attempt: (edit?: Promise<void>) => Promise<void>;
} {
    const message = el("p", { class: "error", role: "alert", id: `refusal-${rowsMade++}` });
    control.setAttribute("aria-describedby", message.id);
    const attempt = async (edit?: Promise<void>) => {
        const refusal = (await edit?.then(() => "", messageOf)) ?? "";
        setText(message, refusal);
        control.ariaInvalid = String(refusal !== "");
    };
    return { message, attempt };
}

function controlFor({ kind, auto, choices = [] }: Field): HTMLInputElement | HTMLSelectElement {
    const named = kind === "boolean" ? ["true", "false"] : choices;
    if (kind === "choice" || (kind === "boolean" && auto))
        return el(
            "select",
            {},
            ...options([...(auto ? ["auto"] : []), ...named].map((each) => [each, each])),
        );
    const type = kind === "boolean" ? "checkbox" : kind === "colour" ? "color" : "text";
    return el("input", { type, autocomplete: "off", spellcheck: "false" });
}

export function fieldRow(field: Field, commit: Commit, withSlider = false): Row {
    const control = controlFor(field);
    const { message, attempt } = refusable(control);
    const unit = field.unit === "deg" ? "°" : field.unit;
    const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : undefined;
    const typed = control instanceof HTMLInputElement && control.type === "text" ? control : undefined;
    const scale = scaleOf(field);
    const title = titleOf(field.key, unit);
    const slider = withSlider
        ? el("input", { type: "range", max: SLIDER_STEPS, "aria-label": `${title} slider` })
        : undefined;
    let shown: string | undefined;
    let restore = () => {};

    const read = (): Value | undefined => {
        if (box) return box.checked || (field.default ? false : undefined);
        if (field.kind === "boolean" && control.value !== "auto") return control.value === "true";
        return typed ? parsed(field, typed.value) : control.value;
    };
    const send = async () => {
        await attempt(commit(read()));
        // Refused text stays, to be mended. Any other control goes back to the truth.
        if (!typed && control.ariaInvalid === "true") restore();
    };
    control.addEventListener("change", () => void send());
    typed?.addEventListener("keydown", (event) => {
        if (event.key !== "Escape") return;
        restore();
        void attempt();
        typed.blur();
    });
    slider?.addEventListener(
        "input",
        () => (control.value = String(scale.value(slider.valueAsNumber / SLIDER_STEPS))),
    );
    slider?.addEventListener("change", () => void send());

    const limits =
        field.min !== undefined && field.max !== undefined ? ` From ${field.min} to ${field.max}.` : "";
    const entry = el("span", { class: "entry" }, control, typed && unit && el("small", {}, unit));
    const element = el(
        "div",
        { class: "field", "data-key": field.key, "data-help": field.help + limits },
        el("label", {}, el("span", {}, title), entry),
        slider,
        message,
    );
    control.ariaLabel = unit ? `${title} (${field.unit})` : title;
    control.ariaDescription = field.help;
    return {
        element,
        show(given, otherwise = field.default) {
            const value = given ?? otherwise;
            restore = () => {
                if (box) box.checked = value === true;
                else control.value = typed && given === undefined ? "" : written(value);
                if (typed) typed.placeholder = written(otherwise);
                if (slider)
                    slider.valueAsNumber = typeof value === "number" ? scale.place(value) * SLIDER_STEPS : 0;
            };
            // Another field's edit must not wipe what is being typed here.
            const latest = JSON.stringify([given, otherwise]);
            if (latest === shown) return;
            shown = latest;
            restore();
            void attempt();
        },
    };
}
