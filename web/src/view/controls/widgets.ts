// The few kinds of control that the panel is made of.
import { type Child, el, icon } from "../../common/dom";

export function titleBar(title: string, ...children: Child[]): HTMLElement {
    const back = el(
        "a",
        { href: "/", class: "button", title: "The studio", "aria-label": "The studio" },
        icon("M14 6l-6 6 6 6"),
    );
    return el("nav", { class: "bar floating", "aria-label": "View" }, back, el("h2", {}, title), ...children);
}

export function section(title: string, ...children: Child[]): HTMLElement {
    return el("section", {}, el("h3", {}, title), ...children);
}

export function field(label: string, ...control: Child[]): HTMLElement {
    return el("label", { class: "field" }, el("span", { class: "muted" }, label), ...control);
}

/** `options` has each value with its label. */
export function menu(options: [string, string][], choose: (value: string) => void): HTMLSelectElement {
    const select = el("select", {}, ...options.map(([value, label]) => el("option", { value }, label)));
    select.addEventListener("change", () => choose(select.value));
    return select;
}

/** Shows the runtime's value in a control, unless the user is at it. */
export function reflect(control: HTMLInputElement | HTMLSelectElement, value: string): void {
    const busy =
        control.matches(":active") || (control.type === "date" && document.activeElement === control);
    if (!busy && control.value !== value) control.value = value;
}

/** Marks one of a row of buttons as pressed, or none. */
export function press(buttons: HTMLButtonElement[], index: number): void {
    buttons.forEach((button, each) => button.setAttribute("aria-pressed", String(each === index)));
}
