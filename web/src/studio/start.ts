/** The start screen: a blank canvas, a preset, a new globe, a file, or a project that is there. */

import { el, setChildren, setText } from "../common/dom";
import { messageOf } from "../common/text";
import * as api from "./api";
import { follow, Signal } from "./signal";
import { blankForm, fileForm, type Form, globeForm, presetForm } from "./start-forms";
import { button, glyph, labelled, pressedAt } from "./widgets";

type Way = "blank" | "preset" | "globe" | "file";

/** `back` returns to the project that is open, if there is one. */
export function startScreen(
    state: api.State,
    opened: (state: api.State) => unknown,
    back?: () => void,
): HTMLElement {
    const file = el("input", { type: "file" });
    const forms: Record<Way, Form> = {
        blank: blankForm(),
        preset: presetForm(state),
        globe: globeForm(),
        file: fileForm(file),
    };
    const way = new Signal<Way>("blank");
    const name = el("input", { type: "text", autocomplete: "off", spellcheck: "false" });
    const controls = el("div", { class: "form" });
    const message = el("p", { role: "status" });
    const all = el("fieldset");
    const say = (text: string, style = "muted") => {
        message.className = style;
        setText(message, text);
    };
    const suggest = () => {
        const stem = forms[way.value].suggestion();
        name.placeholder = stem;
        for (let count = 2; state.projects.includes(name.placeholder); count++)
            name.placeholder = `${stem}-${count}`;
    };
    const begin = async (start: () => Promise<api.State>) => {
        if (all.disabled) return;
        all.disabled = true;
        say("Opening…");
        const stop = api.watch(
            ({ job }) =>
                job?.kind === "globe" &&
                job.state === "running" &&
                say(`Making the globe: ${Math.round(job.seconds)} s…`),
            () => {},
        );
        try {
            await opened(await start().finally(stop));
        } catch (error) {
            stop();
            all.disabled = false;
            say(messageOf(error), "error");
        }
    };
    const create = (event: Event) => {
        event.preventDefault();
        suggest();
        void begin(() => forms[way.value].start(name.value.trim() || name.placeholder));
    };
    follow([way], () => {
        setChildren(controls, ...forms[way.value].controls);
        forms[way.value].shown?.();
        say("");
        suggest();
    });

    const ways = (Object.keys(forms) as Way[]).map((each) => {
        const { icon, title, summary } = forms[each];
        const click = () => (way.value = each);
        return pressedAt(
            way,
            each,
            el("button", { on: { click } }, glyph(icon), el("b", {}, title), el("small", {}, summary)),
        );
    });
    const projects = state.projects.map((each) => {
        const click = () => void begin(() => api.start({ kind: "open", name: each }));
        return el("button", { on: { click } }, glyph("folder"), each === "." ? "This folder" : each);
    });
    const side = el(
        "div",
        { class: "side" },
        el(
            "div",
            { class: "brand" },
            glyph("logo"),
            el("h1", {}, "Thalweg"),
            el("p", { class: "muted" }, "Paint a world and watch it erode."),
        ),
        el("div", { class: "ways", role: "group", "aria-label": "Start with" }, ...ways),
        back && button(`Back to ${state.project?.name}`, back),
        projects.length > 0 &&
            el(
                "section",
                { class: "stack" },
                el("h3", {}, "Or open"),
                el("div", { class: "projects" }, ...projects),
            ),
    );
    const form = el(
        "form",
        { class: "form", on: { submit: create, click: suggest, change: suggest } },
        controls,
        el("div", { class: "finish" }, labelled("Name", name), el("button", { class: "primary" }, "Create")),
        el("small", {}, `It gets a folder of that name in ${state.folder}`),
        message,
    );
    setChildren(all, side, form);
    const drop = (event: DragEvent) => {
        if (!event.dataTransfer?.files.length) return;
        file.files = event.dataTransfer.files;
        way.value = "file";
        create(event);
    };
    const dragenter = (event: DragEvent) =>
        event.dataTransfer?.types.includes("Files") && (way.value = "file");
    return el("main", { class: "start", on: { drop, dragenter } }, all);
}
