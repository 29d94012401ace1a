/** The bar above: the project, the views, and saving. */

import { el, setChildren, setText } from "../common/dom";
import { spelled, VIEWS } from "./commands";
import type { Desk } from "./desk";
import { runJob, whenIdle } from "./jobs";
import { ask, report } from "./notices";
import type { Session } from "./session";
import { follow } from "./signal";
import { mainViewButton } from "./view-link";
import { button, iconButton, options, segments } from "./widgets";

export async function revertIfSure(session: Session): Promise<void> {
    const text = "Everything since the last save is dropped, and the files are read again.";
    if (!session.status.value?.unsaved || (await ask("Revert to the files?", text, ["Revert"])))
        await session.revert();
}

function layerControl({ session, choices }: Desk): HTMLElement {
    const select = el("select", { "aria-label": "Layer", title: "Layer" });
    let listed = "";
    follow([session.status], () => {
        const layers = session.status.value?.preview.layers ?? [];
        if (layers.length === 0 || JSON.stringify(layers) === listed) return;
        listed = JSON.stringify(layers);
        setChildren(select, ...options(layers.map(({ name, title }, i) => [i === 0 ? "" : name, title])));
        if (!layers.some(({ name }) => name === choices.layer.value)) choices.layer.value = "";
        select.value = choices.layer.value;
    });
    select.addEventListener("change", () => {
        choices.layer.value = select.value;
        if (choices.view.value === "paint") choices.view.value = "blend";
    });
    return select;
}

export function topBar(desk: Desk, goHome: () => void): HTMLElement {
    const { session, choices } = desk;
    const { name, folder } = session.project.value;
    const saved = el("span", { class: "muted", "data-part": "saved" });
    const undo = iconButton("undo", "Undo", () => session.undo(), spelled("Ctrl+Z"));
    const redo = iconButton("redo", "Redo", () => session.redo(), spelled("Ctrl+Shift+Z"));
    const revert = button("Revert", () => report(revertIfSure(session)), { class: "quiet link" });
    const save = button("Save", () => report(session.save()), { title: `Save (${spelled("Ctrl+S")})` });
    follow([session.status, session.activity], () => {
        const unsaved = session.status.value?.unsaved || session.aheadOfServer;
        setText(saved, unsaved ? "Unsaved" : "Saved");
        document.title = `${unsaved ? "• " : ""}${name} – Thalweg studio`;
        revert.hidden = !unsaved;
        undo.disabled = !session.history.canUndo;
        redo.disabled = !session.history.canRedo;
    });
    const bake = () => {
        choices.tab.value = "build";
        report(runJob(session, "bake"));
    };
    const views = segments("View", choices.view, VIEWS);
    follow([choices.bakes], () => views.classList.toggle("aside", choices.bakes.value.length > 0));
    views.addEventListener("click", () => choices.leaveBakes());
    const home = iconButton("logo", "New or open a world", goHome);
    home.classList.add("logo");
    return el(
        "header",
        {},
        el("div", {}, home, el("h1", { title: folder }, name), saved, revert),
        el("div", {}, session.sheets.value && views, layerControl(desk)),
        el(
            "div",
            {},
            undo,
            redo,
            save,
            mainViewButton(desk),
            whenIdle(session, button("Bake", bake, { class: "primary" })),
        ),
    );
}
