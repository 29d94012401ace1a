/** Builds pages without ever parsing markup, so that what a user wrote stays text. */

export type Child = Node | string | false | null | undefined;

type Listeners = { [Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => void };

/** Attributes by their HTML names. `true` sets one bare, and `false` or `undefined` leaves it out. */
export interface Attributes {
    on?: Listeners;
    [name: string]: string | number | boolean | undefined | Listeners;
}

/** `el("button", { class: "primary", on: { click: save } }, "Save")` */
export function el<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    { on = {}, ...attributes }: Attributes = {},
    ...children: Child[]
): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (value === true) element.setAttribute(name, "");
        else if (typeof value === "string" || typeof value === "number")
            element.setAttribute(name, `${value}`);
    }
    for (const [type, listener] of Object.entries(on))
        element.addEventListener(type, listener as EventListener);
    setChildren(element, ...children);
    return element;
}

export function setChildren(parent: Element, ...children: Child[]): void {
    parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Leaves the page alone if the text is there already, which spares a layout. */
export function setText(element: Element, text: string): void {
    if (element.textContent !== text) element.textContent = text;
}

/** A line drawing, from an SVG path on a grid of 24 by 24. */
export function icon(outline: string): SVGSVGElement {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    svg.setAttribute("class", "icon");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    path.setAttribute("d", outline);
    svg.append(path);
    return svg;
}

const KEYLESS_INPUTS = new Set(["button", "checkbox", "color", "file", "radio", "range"]);

/** Whether a key pressed here is text, and so no shortcut. */
export function isTyping(target: EventTarget | null): boolean {
    if (target instanceof HTMLInputElement) return !KEYLESS_INPUTS.has(target.type);
    return target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
}
