/** The bars round the canvas: the project above, the tools beside, their options, and the status below. */

import { el, setChildren, setText } from "../common/dom";
import * as api from "./api";
import { runJob, whenIdle } from "./build-panel";
import { LARGEST_BRUSH } from "./choices";
import { type Desk, showShortcuts, spelled, TOOLS, VIEWS } from "./commands";
import { ask, report } from "./notices";
import type { Session } from "./session";
import { clamp, modulo, type Point } from "./sheet";
import { follow, type Signal } from "./signal";
import {
    button,
    capitalised,
    chip,
    distance,
    iconButton,
    labelled,
    options,
    pressedAt,
    segments,
} from "./widgets";

const SIZE_STEPS = 100;
/** The read-out need not change faster than it can be read. */
const READ_OUT_MS = 60;

export async function revertIfSure(session: Session): Promise<void> {
    const text = "Everything since the last save is dropped, and the files are read again.";
    if (!session.status.value?.unsaved || (await ask("Revert to the files?", text, ["Revert"])))
        await session.revert();
}

export function topBar({ session, choices }: Desk, goHome: () => void): HTMLElement {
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
    views.addEventListener("click", () => (choices.bakes.value = []));
    const home = iconButton("logo", "New or open a world", goHome);
    home.classList.add("logo");
    return el(
        "header",
        {},
        el("div", {}, home, el("h1", { title: folder }, name), saved, revert),
        session.sheets.value ? views : el("div"),
        el("div", {}, undo, redo, save, whenIdle(session, button("Bake", bake, { class: "primary" }))),
    );
}

export function toolRail(desk: Desk): HTMLElement {
    const { session, choices, stage } = desk;
    const tools = TOOLS.filter(({ tool }) => session.sheets.value || tool === "hand").map(
        ({ tool, title, key }) =>
            pressedAt(
                choices.tool,
                tool,
                iconButton(tool, title, () => (choices.tool.value = tool), key),
            ),
    );
    const fit = () => {
        stage.camera.fit();
        stage.moved();
    };
    return el(
        "nav",
        { "aria-label": "Tools" },
        ...tools,
        el("span", { class: "gap" }),
        iconButton("fit", "Fit the world", fit, "F"),
        iconButton("keys", "Shortcuts", () => showShortcuts(desk), "?"),
    );
}

function sizeControl({ session, choices: { size } }: Desk): HTMLElement {
    const slider = el("input", { type: "range", max: SIZE_STEPS, "aria-label": "Brush size slider" });
    const number = el("input", {
        type: "number",
        min: 1,
        max: LARGEST_BRUSH,
        "aria-label": "Brush size in pixels",
    });
    const ground = el("span", { class: "muted ground" });
    const show = () => {
        number.value = String(size.value);
        setText(ground, distance(size.value * session.project.value.metresPerPixel));
        if (!slider.matches(":active, :focus"))
            slider.valueAsNumber = (SIZE_STEPS * Math.log(size.value)) / Math.log(LARGEST_BRUSH);
    };
    slider.addEventListener(
        "input",
        () => (size.value = Math.round(LARGEST_BRUSH ** (slider.valueAsNumber / SIZE_STEPS))),
    );
    number.addEventListener("change", () => {
        size.value = clamp(Math.round(number.valueAsNumber) || size.value, 1, LARGEST_BRUSH);
        show();
    });
    follow([size, session.project], show);
    return el(
        "div",
        {},
        labelled("Size", slider),
        el("span", { class: "entry" }, number, el("small", {}, "px")),
        ground,
    );
}

function shareControl(label: string, share: Signal<number>): HTMLElement {
    const slider = el("input", { type: "range", max: 1, step: 0.05, value: share.value, class: "short" });
    slider.addEventListener("input", () => (share.value = slider.valueAsNumber));
    return labelled(label, slider);
}

function layerControl({ session, choices }: Desk): HTMLElement {
    const select = el("select");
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
    return labelled("Layer", select);
}

export function optionsBar(desk: Desk): HTMLElement {
    const { session, choices } = desk;
    const held = el("div", { class: "held" });
    const hint = el("span", { class: "muted" });
    const size = sizeControl(desk);
    const over = el(
        "select",
        {},
        ...options([
            ["all", "Everything"],
            ["land", "Land only"],
            ["sea", "Sea only"],
        ]),
    );
    over.addEventListener("change", () => (choices.over.value = over.value as typeof choices.over.value));
    const overLabel = labelled("Over", over);
    const roughLabel = shareControl("Rough", choices.roughness);
    const tintLabel = shareControl("Paint", choices.tint);

    const { classes, overlay } = choices.swatch;
    follow(
        [
            session.project,
            choices.tool,
            choices.sheet,
            classes,
            overlay,
            choices.view,
            choices.layer,
            choices.bakes,
        ],
        () => {
            const live = choices.bakes.value.length === 0;
            const tool = live ? choices.tool.value : "hand";
            const swatch = choices.held(session.project.value);
            held.hidden = !swatch || tool === "hand" || tool === "eraser";
            if (swatch) setChildren(held, chip(swatch.color), el("b", {}, swatch.name));
            size.hidden = tool !== "brush" && tool !== "eraser";
            overLabel.hidden = choices.sheet.value !== "classes" || (tool !== "brush" && tool !== "lasso");
            roughLabel.hidden = choices.sheet.value !== "classes" || (size.hidden && tool !== "lasso");
            tintLabel.hidden = !live || choices.view.value !== "blend" || choices.layer.value !== "";
            setText(hint, TOOLS.find((each) => each.tool === tool)?.hint ?? "");
        },
    );
    return el(
        "div",
        { class: "options", role: "group", "aria-label": "Tool and layer options" },
        held,
        size,
        roughLabel,
        overLabel,
        hint,
        el("span", { class: "gap" }),
        tintLabel,
        layerControl(desk),
    );
}

/** What lies under the pointer. The classes are at hand, and the ground is asked of the server. */
function readOut({ session, choices, stage, hand }: Desk): HTMLElement {
    const [place, painted, ground] = [
        el("span", { class: "place" }),
        el("span", { class: "held" }),
        el("span"),
    ];
    const showPaint = (at: Point) => {
        const { classes, marks } = session.project.value;
        const sheets = session.sheets.value;
        const found = [
            classes.find(({ byte }) => byte === sheets?.classes.at(at)),
            marks.find(({ byte }) => byte === sheets?.overlay.at(at)),
        ];
        setChildren(painted, ...found.flatMap((swatch) => (swatch ? [chip(swatch.color), swatch.name] : [])));
    };
    const read = async () => {
        const { width, height, wraps, metresPerPixel } = session.project.value;
        const at = hand.position.value && stage.camera.toWorld(hand.position.value);
        if (at && wraps) at.x = modulo(at.x, width);
        if (!at || at.x < 0 || at.y < 0 || at.x >= width || at.y >= height) {
            for (const part of [place, painted, ground]) setText(part, "");
            return;
        }
        const km = (pixels: number) => ((pixels * metresPerPixel) / 1000).toFixed(2);
        setText(place, `${km(at.x)} km E, ${km(at.y)} km S`);
        const live = choices.bakes.value.length === 0;
        if (live) showPaint(at);
        const known = live && !stage.stroking && session.online.value;
        const { heightM, slopeDeg } = known ? await api.probe(at.x, at.y) : { heightM: null, slopeDeg: null };
        if (heightM === null) setText(ground, "");
        else if (heightM < 0) setText(ground, `${Math.round(-heightM)} m deep`);
        else
            setText(
                ground,
                `${Math.round(heightM)} m high${slopeDeg === null ? "" : `, ${Math.round(slopeDeg)}° slope`}`,
            );
    };
    let [reading, stale] = [false, false];
    const catchUp = async () => {
        for (reading = true; stale;) {
            await new Promise((resolve) => setTimeout(resolve, READ_OUT_MS));
            stale = false;
            await read().catch(() => setText(ground, "")); // A lost server has a banner of its own.
        }
        reading = false;
    };
    follow([hand.position, stage.picture, stage.moves, session.activity], () => {
        stale = true;
        if (!reading) void catchUp();
    });
    return el("div", { class: "read-out", "data-part": "read-out" }, place, painted, ground);
}

export function statusBar(desk: Desk): HTMLElement {
    const { session, choices, stage } = desk;
    const preview = el("span", { class: "lamp", "data-part": "preview" });
    const [stageName, progress] = [el("span"), el("progress", { "aria-label": "Job" })];
    const job = el(
        "button",
        { class: "quiet", on: { click: () => (choices.tab.value = "build") } },
        stageName,
        progress,
    );
    follow([session.status], () => {
        const status = session.status.value;
        job.hidden = status?.job?.state !== "running";
        setText(stageName, `${capitalised(status?.job?.kind ?? "")}: ${status?.job?.stage}`);
        progress.value = status?.job?.fraction ?? 0;
        if (!status) return;
        const { state, cellM, finestCellM } = status.preview;
        const words = {
            solving: "Eroding…",
            refining: `Refining, ${distance(cellM)} to ${distance(finestCellM)} cells`,
            done: `Preview on ${distance(cellM)} cells`,
            failed: "No preview",
        };
        preview.dataset.state = state;
        setText(preview, words[state]);
    });
    const zoom = el("span", { class: "zoom", title: "Zoom" });
    follow([stage.moves], () => setText(zoom, `${Math.round(100 * stage.camera.scale)} %`));
    return el("footer", {}, readOut(desk), el("span", { class: "gap" }), job, preview, zoom);
}
