/** The ways to the 3D view, which opens in a tab of its own. */

import { el } from "../common/dom";
import * as api from "./api";
import type { Desk } from "./desk";
import { bakeTitle, runJob } from "./jobs";
import { ask, report, toast } from "./notices";
import { modulo } from "./sheet";
import { glyph } from "./widgets";

const GLOBE = "globe";
const PITCH_DEG = -30;
const FURTHEST_M = 6000;

/** If the canvas is zoomed in, the view looks north at the same place. */
function addressOf({ session, stage }: Desk, world: string): string {
    const { width, metresPerPixel } = session.project.value;
    const rect = stage.camera.closeUp;
    if (!rect || world === GLOBE) return "/view";
    const [east, south, across] = [
        modulo(rect.x + rect.width / 2, width),
        rect.y + rect.height / 2,
        rect.width,
    ].map((pixels) => Math.round(pixels * metresPerPixel));
    return `/view?mode=orbit&camera=${east},${south},${Math.min(across, FURTHEST_M)},0,${PITCH_DEG}`;
}

async function openView(desk: Desk, world: string): Promise<void> {
    await api.chooseForView(world);
    // A browser opens a tab only just after a click, and a bake may have outlasted that.
    if (!open(addressOf(desk, world), "thalweg-view"))
        toast("The 3D view is ready.", viewButton(desk, world));
}

const cubeButton = (title: string, click: () => Promise<void>) =>
    el("button", { title, on: { click: () => report(click()) } }, glyph("cube"), "3D");

export const viewButton = (desk: Desk, world: string) =>
    cubeButton("Walk through it, in a new tab", () => openView(desk, world));

/** Shows the bake that is on the canvas. Otherwise it asks which world, and bakes one if need be. */
export function mainViewButton(desk: Desk): HTMLButtonElement {
    const { session, choices, bakes } = desk;
    let awaited: number | undefined;
    const openIfBaked = () => {
        const job = session.status.value?.job;
        if (!job || job.id !== awaited || job.state === "running") return;
        awaited = undefined;
        if (job.state === "done") report(openView(desk, job.out));
    };
    session.status.onChange(openIfBaked);

    return cubeButton("See it in 3D, in a new tab", async () => {
        const shown = choices.bakes.value.find(Boolean);
        if (shown) return openView(desk, shown);
        const latest = bakes.value.at(0)?.name;
        const worlds = new Map<string, string>();
        if (session.project.value.hasGlobe) worlds.set("View the globe", GLOBE);
        if (latest) worlds.set(`View ${bakeTitle(latest)}`, latest);
        const text =
            "The 3D view shows a bake, with its plants, water and weather. Later strokes need a new one.";
        const answer = await ask("See it in 3D", text, [...worlds.keys(), "Bake and view"]);
        const world = worlds.get(answer);
        if (world) return openView(desk, world);
        if (!answer) return;
        choices.tab.value = "build";
        awaited = (await runJob(session, "bake"))?.id;
        openIfBaked();
    });
}
