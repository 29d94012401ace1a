// Says what went wrong, over the picture.
import { el, setText } from "../common/dom";

const box = el("p", { class: "notice floating", role: "alert", hidden: true });
document.body.append(box);
let timer: number | undefined;

/** It stays until `clearNotice`, unless it is given a time. */
export function showNotice(text: string, seconds?: number): void {
    clearTimeout(timer);
    setText(box, text);
    box.hidden = false;
    if (seconds !== undefined) timer = setTimeout(clearNotice, seconds * 1000);
}

export function clearNotice(): void {
    box.hidden = true;
}
