/** Icons, and the small controls that every panel uses. */

import { type Attributes, type Child, el, icon } from "../common/dom";
import { follow, type Signal } from "./signal";

const OUTLINES = {
    logo: "M2 19 9 6l4 7 3-4 6 10M13 13c-3 2 1 3-2 7",
    brush: "M9 14 19 3.5a1.4 1.4 0 0 1 2 2L11 16zM9 14c-5-1-2 5-6 6 5 2 9-1 8-4",
    lasso: "M7 14.5C1 11 4 4 13 4c10 0 11 11-3 11.5M9.5 15.5a2 2 0 1 1-4 0 2 2 0 0 1 4 0M7.5 17.5c1 2 0 3-2 4",
    fill: "m8 3 10 9-7 7a1.5 1.5 0 0 1-2 0l-5.5-6a1.5 1.5 0 0 1 0-2L10 5M3.5 12H18m2 3.5c3 4 1 5 0 5s-3-1 0-5",
    eraser: "M8 20l-4.5-4.5a1.5 1.5 0 0 1 0-2L13 4a1.5 1.5 0 0 1 2 0l5.5 5.5a1.5 1.5 0 0 1 0 2L12 20M8 20h13M8 9l7.5 7.5",
    picker: "m12 6 6 6M14 8l3.5-4a2 2 0 0 1 3 3L16 10M13 7l-8.5 9v2L3 21l3-1.5h2L17 11",
    hand: "M8 13V6a1.5 1.5 0 0 1 3 0v5-7a1.5 1.5 0 0 1 3 0v7-5a1.5 1.5 0 0 1 3 0v6-3a1.5 1.5 0 0 1 3 0v6c0 7-9 8-12 4l-4-5c-1-2 1-3 2-2l2 2",
    undo: "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
    redo: "m15 14 5-5-5-5m5 5H9.5a5.5 5.5 0 0 0 0 11H13",
    pin: "M12 21c-9-9-7-18 0-18s9 9 0 18M14 9.5a2 2 0 1 1-4 0 2 2 0 0 1 4 0",
    fit: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
    keys: "M3 6h18v12H3zM7 10h.01M11 10h2m4 0h.01M8 14h8",
    dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8.5 8.5h.2M15.5 8.5h.2M12 12h.2M8.5 15.5h.2M15.5 15.5h.2",
    plus: "M12 5v14M5 12h14",
    close: "M6 6l12 12M18 6 6 18",
    bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
    globe: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M3 12h18M12 3c-5.5 5-5.5 13 0 18 5.5-5 5.5-13 0-18",
    peaks: "M2 19 9 6l5 9 3-4 5 8zM6.5 11l2.5 2 2-3",
    file: "M12 15V4M8 8l4-4 4 4M4 14v6h16v-6",
    folder: "M3 5h6l2 3h10v11H3z",
    cube: "m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
};

export type IconName = keyof typeof OUTLINES;

export const glyph = (name: IconName) => icon(OUTLINES[name]);

export const button = (label: Child, click: () => void, attributes: Attributes = {}) =>
    el("button", { type: "button", ...attributes, on: { click } }, label);

export function iconButton(
    name: IconName,
    label: string,
    click: () => void,
    keys?: string,
): HTMLButtonElement {
    const title = keys ? `${label} (${keys})` : label;
    return button(glyph(name), click, { class: "quiet square", "aria-label": label, title });
}

/** Shows a button as pressed while the signal has this value. */
export function pressedAt<T>(signal: Signal<T>, value: T, control: HTMLButtonElement): HTMLButtonElement {
    follow([signal], () => (control.ariaPressed = String(signal.value === value)));
    return control;
}

/** A row of buttons, one for each value of a signal. */
export function segments<T>(label: string, signal: Signal<T>, options: [T, string][]): HTMLElement {
    const each = ([value, text]: [T, string]) =>
        pressedAt(
            signal,
            value,
            button(text, () => (signal.value = value), { class: "quiet" }),
        );
    return el("div", { class: "segments", role: "group", "aria-label": label }, ...options.map(each));
}

export const options = (pairs: [string, string][]) =>
    pairs.map(([value, text]) => el("option", { value }, text));

export const labelled = (text: string, ...controls: Child[]) =>
    el("label", {}, el("span", {}, text), ...controls);

export function chip(colour: string): HTMLElement {
    const element = el("span", { class: "chip" });
    element.style.backgroundColor = colour;
    return element;
}

export const distance = (metres: number) =>
    metres < 1000 ? `${Number(metres.toPrecision(3))} m` : `${Number((metres / 1000).toPrecision(3))} km`;

export const randomSeed = () => String(Math.floor(Math.random() * 1e6));
