/** Passing messages, and questions. */

import { type Child, el } from "../common/dom";
import { messageOf } from "../common/text";

const TOAST_MS = 3500;
const LONG_TOAST_MS = 12000;
const MOST_TOASTS = 3;

/** Anything but text is an error. That stays longer, as does a note with a button. */
export function toast(what: unknown, action?: HTMLButtonElement): void {
    const failed = typeof what !== "string";
    const note = el("p", { class: failed ? "floating error" : "floating" }, messageOf(what), action);
    action?.addEventListener("click", () => note.remove());
    const shelf = document.getElementById("toasts");
    shelf?.append(note);
    if (shelf && shelf.childElementCount > MOST_TOASTS) shelf.firstElementChild?.remove();
    setTimeout(() => note.remove(), failed || action ? LONG_TOAST_MS : TOAST_MS);
}

/** Lets some work go on by itself, and tells the user if it fails. */
export function report(work: Promise<unknown>): void {
    work.catch(toast);
}

/** Gives the button that was chosen, or "" if the dialog was dismissed. */
export function ask(title: string, body: Child, choices: string[], dismissal = "Cancel"): Promise<string> {
    const buttons = choices.map((choice, i) =>
        el("button", { value: choice, class: i === choices.length - 1 ? "primary" : undefined }, choice),
    );
    const dialog = el(
        "dialog",
        { "aria-label": title, closedby: "any" },
        el("h2", {}, title),
        el("div", { class: "body" }, body),
        el("form", { method: "dialog" }, el("button", { value: "", autofocus: true }, dismissal), ...buttons),
    );
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) =>
        dialog.addEventListener("close", () => {
            dialog.remove();
            resolve(dialog.returnValue);
        }),
    );
}
