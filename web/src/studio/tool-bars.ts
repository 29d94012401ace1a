/** The tools beside the canvas, and their options above it. */

import { el, setChildren, setText } from "../common/dom";
import { LARGEST_BRUSH } from "./choices";
import { showShortcuts, TOOLS } from "./commands";
import type { Desk } from "./desk";
import { clamp } from "./sheet";
import { follow, type Signal, toggle } from "./signal";
import { chip, distance, iconButton, labelled, options, pressedAt } from "./widgets";

const SIZE_STEPS = 100;

export function toolRail(desk: Desk): HTMLElement {
    const { session, choices, stage } = desk;
    const tools = TOOLS.filter(({ tool }) => session.sheets.value || tool === "hand").map(
        ({ tool, title, key }) =>
            pressedAt(
                choices.tool,
                tool,
                iconButton(tool, title, () => choices.take(tool), key),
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
        session.sheets.value &&
            pressedAt(
                choices.showsMarks,
                true,
                iconButton("pin", "Show the marks", () => toggle(choices.showsMarks), "M"),
            ),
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
    const tintLabel = shareControl("Tint", choices.tint);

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
        { class: "options", role: "group", "aria-label": "Tool options" },
        held,
        size,
        roughLabel,
        overLabel,
        hint,
        el("span", { class: "gap" }),
        tintLabel,
    );
}
