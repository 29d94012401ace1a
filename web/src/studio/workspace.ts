/** Lays out the page of an open project. */

import { el, setChildren, setText } from "../common/dom";
import * as api from "./api";
import { buildPanel } from "./build-panel";
import { Choices, type Tab } from "./choices";
import { listenToKeys } from "./commands";
import type { Desk } from "./desk";
import { Hand } from "./hand";
import { legendPanel } from "./legend-panel";
import { report } from "./notices";
import { overlays } from "./overlays";
import type { Session } from "./session";
import { modulo } from "./sheet";
import { follow, Signal } from "./signal";
import { Stage } from "./stage";
import { startScreen } from "./start";
import { statusBar } from "./status-bar";
import { optionsBar, toolRail } from "./tool-bars";
import { topBar } from "./top-bar";
import { button } from "./widgets";
import { worldPanel } from "./world-panel";

/** Says, beside the panel, what the field under the pointer or in focus means. */
function helpFor(panels: HTMLElement): HTMLElement {
    const [key, text] = [el("code"), el("span")];
    const box = el("p", { class: "help floating muted", "aria-hidden": "true", hidden: true }, key, text);
    const explain = ({ target }: Event) => {
        const field = target instanceof Element ? target.closest<HTMLElement>("[data-help]") : null;
        box.hidden = !field;
        if (!field) return;
        setText(key, field.dataset.key ?? "");
        setText(text, field.dataset.help ?? "");
        box.style.top = `${Math.min(field.getBoundingClientRect().top + 16, innerHeight - 80)}px`;
    };
    for (const type of ["pointerover", "focusin"]) panels.addEventListener(type, explain);
    for (const type of ["pointerleave", "focusout", "scroll"])
        panels.addEventListener(type, () => (box.hidden = true));
    return box;
}

function sidePanel(desk: Desk): HTMLElement {
    const { session, choices } = desk;
    const all: { tab: Tab; title: string; make: () => HTMLElement }[] = [
        { tab: "classes", title: "Classes", make: () => legendPanel(session, choices, "classes") },
        { tab: "overlay", title: "Marks", make: () => legendPanel(session, choices, "overlay") },
        { tab: "world", title: "World", make: () => worldPanel(session) },
        { tab: "build", title: "Build", make: () => buildPanel(desk) },
    ];
    const tabs = session.sheets.value ? all : all.slice(2);
    const list = el("div", { role: "tablist", "aria-label": "Panels" });
    const panels = el("div", { class: "panels" });

    tabs.forEach(({ tab, title, make }, i) => {
        const handle = button(title, () => (choices.tab.value = tab), {
            role: "tab",
            class: "quiet",
            "aria-controls": tab,
        });
        const panel = el("div", { role: "tabpanel", id: tab, "aria-label": title });
        handle.addEventListener("keydown", ({ key }) => {
            const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
            if (!step) return;
            const next = modulo(i + step, tabs.length);
            choices.tab.value = tabs[next].tab;
            list.querySelectorAll("button")[next].focus();
        });
        follow([choices.tab], () => {
            const chosen = choices.tab.value === tab;
            // The manifest has hundreds of fields, which can wait until they are wanted.
            if (!panel.firstChild && (chosen || tab !== "world")) panel.append(make());
            handle.ariaSelected = String(chosen);
            handle.tabIndex = chosen ? 0 : -1;
            panel.hidden = !chosen;
        });
        list.append(handle);
        panels.append(panel);
    });
    return el("aside", {}, list, panels, helpFor(panels));
}

export function workspace(session: Session): HTMLElement {
    const choices = new Choices(session.project.value);
    const stage = new Stage(session, choices);
    const desk = {
        session,
        choices,
        stage,
        hand: new Hand(session, choices, stage),
        bakes: new Signal<api.Bake[]>([]),
    };
    const home = el("div", { class: "home" });
    const showHome = (screen?: HTMLElement) => {
        setChildren(home, screen);
        layout.hidden = screen !== undefined;
    };
    const goHome = async () =>
        showHome(
            startScreen(
                await api.state(),
                () => location.reload(),
                () => showHome(),
            ),
        );
    const layout = el(
        "div",
        { class: "workspace" },
        topBar(desk, () => report(goHome())),
        toolRail(desk),
        optionsBar(desk),
        el("main", {}, stage.canvas, ...overlays(desk)),
        sidePanel(desk),
        statusBar(desk),
    );
    listenToKeys(desk);
    return el("div", {}, layout, home);
}
