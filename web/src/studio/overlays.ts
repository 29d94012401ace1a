/** What lies over the canvas. None of it is drawn by WebGL, so a hovering pointer costs no frame. */

import { type Child, el, setChildren, setText } from "../common/dom";
import type { Desk } from "./desk";
import { bakeTitle } from "./jobs";
import { ask, report } from "./notices";
import { clamp } from "./sheet";
import { follow, Signal } from "./signal";
import { revertIfSure } from "./top-bar";
import { button, distance, iconButton, options } from "./widgets";

const LARGEST_RING = 4000;
const SCALE_BAR_PIXELS = 130;

/** The brush at its true size, in the colour that it will paint. Side by side, each pane has one. */
function rings({ session, choices, stage, hand }: Desk): HTMLElement[] {
    const both = [el("div", { class: "ring" }), el("div", { class: "ring" })];
    const { classes, overlay } = choices.swatch;
    let diameter = 0;
    const place = () => {
        const [at, { origins, density }] = [hand.position.value, stage];
        both.forEach((ring, i) => {
            const hidden = !at || i >= origins.length || diameter === 0;
            if (ring.hidden !== hidden) ring.hidden = hidden;
            if (at && !hidden)
                ring.style.translate = `${(at.x + origins[i]) / density - diameter / 2}px ${at.y / density - diameter / 2}px`;
        });
    };
    follow([hand.tool, choices.size, choices.sheet, classes, overlay, session.project, stage.moves], () => {
        const tool = hand.tool.value;
        diameter = Math.max((choices.size.value * stage.camera.scale) / stage.density, 4);
        if ((tool !== "brush" && tool !== "eraser") || diameter > LARGEST_RING) diameter = 0;
        stage.canvas.dataset.tool = tool;
        for (const { style } of both) {
            style.width = style.height = `${diameter}px`;
            style.borderColor = (tool === "brush" && choices.held(session.project.value)?.color) || "white";
        }
        place();
    });
    hand.position.onChange(place);
    return both;
}

/** The lasso's outline, the seam of a world that wraps, and the line between two panes. */
function guides({ stage, hand }: Desk): Element {
    const make = (tag: string, name: string) => {
        const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
        element.setAttribute("class", name);
        return element;
    };
    const [svg, lasso, seam, gutter] = [
        make("svg", "guides"),
        make("path", "lasso"),
        make("path", "seam"),
        make("path", "gutter"),
    ];
    const { camera } = stage;
    const point = (x: number, y: number) =>
        `${(x / stage.density).toFixed(1)} ${(y / stage.density).toFixed(1)}`;
    let drawn = 0;
    let outline = "";
    follow([hand.outline], () => {
        const points = hand.outline.value?.points ?? [];
        if (points.length === 0) outline = "";
        const origin = hand.outline.value?.origin ?? 0;
        for (const { x, y } of points.slice(drawn).map((each) => camera.toPane(each)))
            outline += ` ${point(x + origin, y)}`;
        drawn = points.length;
        lasso.setAttribute("d", outline && `M${outline}z`);
    });
    follow([stage.moves], () => {
        const { width, height, wraps } = camera.world;
        const lines: string[] = [];
        for (let turn = Math.ceil(camera.toWorld({ x: 0, y: 0 }).x / width); wraps; turn++) {
            const { x, y } = camera.toPane({ x: turn * width, y: 0 });
            if (x > 2 * camera.middle.x) break;
            const [top, bottom] = [y, y + height * camera.scale].map((end) =>
                clamp(end, 0, 2 * camera.middle.y),
            );
            for (const origin of stage.origins)
                lines.push(`M${point(x + origin, top)} ${point(x + origin, bottom)}`);
        }
        seam.setAttribute("d", lines.join(""));
        gutter.setAttribute("d", stage.sideBySide ? `M${point(stage.origins[1], 0)}V9999` : "");
    });
    svg.append(lasso, seam, gutter);
    svg.ariaHidden = "true";
    return svg;
}

function scaleBar({ session, stage }: Desk): HTMLElement {
    const bar = el("div", { class: "scale-bar" });
    follow([stage.moves, session.project], () => {
        const metresPerPixel = (session.project.value.metresPerPixel * stage.density) / stage.camera.scale;
        const most = SCALE_BAR_PIXELS * metresPerPixel;
        const decade = 10 ** Math.floor(Math.log10(most));
        const metres = decade * ([5, 2].find((step) => step * decade <= most) ?? 1);
        bar.style.width = `${metres / metresPerPixel}px`;
        setText(bar, distance(metres));
    });
    return bar;
}

function colourKey({ choices, stage }: Desk): HTMLElement {
    const box = el("div", { class: "key floating" });
    follow([stage.picture, choices.layer], () => {
        const key = stage.picture.value?.key;
        box.hidden = !key?.caption || choices.layer.value === "";
        if (!key) return;
        const ramp = el("div", { class: "ramp", hidden: key.ramp.length < 2 });
        ramp.style.backgroundImage = `linear-gradient(to right, ${key.ramp.join(", ")})`;
        const labels = el("div", { class: "spread" }, ...key.labels.map((label) => el("small", {}, label)));
        setChildren(box, el("small", {}, key.caption), ramp, labels);
    });
    return box;
}

/** The choice of the bakes in sight, and the slider between two. */
function comparison({ choices, stage, bakes }: Desk): HTMLElement[] {
    const bar = el("div", { class: "showing floating" });
    const slider = el("div", {
        class: "divide",
        role: "slider",
        tabindex: 0,
        "aria-label": "Divide between the two",
    });
    const slide = (share: number) => (choices.divide.value = clamp(share, 0, 1));
    slider.addEventListener("pointerdown", (event) => slider.setPointerCapture(event.pointerId));
    slider.addEventListener("pointermove", (event) => {
        if (slider.hasPointerCapture(event.pointerId)) slide(stage.locate(event).x / stage.canvas.width);
    });
    slider.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 }[key];
        if (step) slide(choices.divide.value + step);
    });
    follow([choices.divide], () => {
        slider.style.left = `${100 * choices.divide.value}%`;
        slider.ariaValueNow = String(Math.round(100 * choices.divide.value));
    });
    const selects = ["Shown on the left", "Shown on the right"].map((label, side) => {
        const select = el("select", { "aria-label": label });
        select.addEventListener(
            "change",
            () => (choices.bakes.value = choices.bakes.value.with(side, select.value)),
        );
        return select;
    });
    const against = el("span", { class: "muted" }, "against");
    bar.append(
        selects[0],
        against,
        selects[1],
        iconButton("close", "Back to the live preview", () => choices.leaveBakes(), "Esc"),
    );
    follow([choices.bakes, bakes], () => {
        const shown = choices.bakes.value;
        const names = [...bakes.value.map(({ name }) => name), ...(shown.length > 1 ? [""] : [])];
        bar.hidden = shown.length === 0;
        slider.hidden = against.hidden = selects[1].hidden = shown.length < 2;
        selects.forEach((select, side) => {
            setChildren(select, ...options(names.map((name) => [name, bakeTitle(name)])));
            select.value = shown[side];
        });
    });
    return [slider, bar];
}

/** The most pressing thing that the user should know, for as long as it holds. */
function banner({ session, stage }: Desk): HTMLElement {
    const box = el("div", { class: "banner floating", role: "alert" });
    const recovered = new Signal(session.project.value.recovered);
    const notes = new Signal(session.project.value.notes);
    const revert = (label: string) => button(label, () => report(revertIfSure(session)));
    const pressing = (): [string, ...Child[]] => {
        const status = session.status.value;
        if (!session.online.value)
            return [
                "The studio's server has stopped. Your work is kept: run “thalweg studio” again, and open the address that it prints.",
            ];
        if (stage.contextLost.value)
            return ["The graphics card was reset. Nothing is lost, and the picture will come back."];
        if (status?.recoveryError)
            return [`Unsaved work cannot be kept for recovery, so save often. ${status.recoveryError}`];
        if (status?.changedOnDisk.length)
            return [`Changed on disk: ${status.changedOnDisk.join(", ")}.`, revert("Read again")];
        if (status?.preview.error) return [status.preview.error];
        if (recovered.value && status?.unsaved)
            return [
                "Unsaved work from last time is back.",
                revert("Drop it"),
                button("Keep it", () => (recovered.value = false)),
            ];
        const dismiss = iconButton("close", "Dismiss", () => (notes.value = []));
        if (notes.value.length < 2) return [notes.value.join(), dismiss];
        const list = el("div", { class: "stack notes" }, ...notes.value.map((note) => el("p", {}, note)));
        const read = button("Read", () => void ask("Notes on the files", list, [], "Close"));
        return [`${notes.value.length} notes on the files.`, read, dismiss];
    };
    let shown: string | undefined;
    follow([session.online, session.status, stage.contextLost, recovered, notes], () => {
        if (session.status.value?.unsaved === false) recovered.value = false;
        const [text, ...buttons] = pressing();
        if (text === shown) return;
        shown = text;
        box.hidden = text === "";
        setChildren(box, el("p", {}, text), ...buttons);
    });
    return box;
}

/** A newcomer's first step, until there is land. */
function invitation({ session }: Desk): HTMLElement {
    const box = el(
        "div",
        { class: "invitation" },
        el("h2", {}, "Paint some land"),
        el("p", {}, "It erodes as soon as you lift the brush."),
    );
    let painted = false;
    follow([session.status, session.activity], () => {
        const { classes } = session.project.value;
        const reach = session.status.value?.preview.reach ?? [];
        painted ||= session.history.canUndo;
        box.hidden =
            painted ||
            reach.length === 0 ||
            reach.some(({ share }, i) => share > 0 && classes[i]?.kind === "land");
    });
    return box;
}

export const overlays = (desk: Desk): Element[] => [
    guides(desk),
    invitation(desk),
    ...rings(desk),
    scaleBar(desk),
    colourKey(desk),
    ...comparison(desk),
    banner(desk),
];
