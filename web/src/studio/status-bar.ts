/** The bar below: what lies under the pointer, and how far the preview and the job have come. */

import { el, setChildren, setText } from "../common/dom";
import { capitalised } from "../common/text";
import * as api from "./api";
import type { Desk } from "./desk";
import { bakeTitle } from "./jobs";
import { modulo, type Point } from "./sheet";
import { follow } from "./signal";
import { chip, distance } from "./widgets";

/** The read-out need not change faster than it can be read. */
const READ_OUT_MS = 60;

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
        const onRight = (hand.position.value?.x ?? 0) > choices.divide.value * stage.canvas.width;
        const bake = choices.bakes.value.at(onRight ? -1 : 0) || undefined;
        if (bake) setText(painted, bakeTitle(bake));
        else showPaint(at);
        const known = !stage.stroking && session.online.value;
        const { heightM, slopeDeg } = known
            ? await api.probe(at.x, at.y, bake)
            : { heightM: null, slopeDeg: null };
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
