/** Plan, bake, tiles and export: their buttons, their progress and what they made. */

import { el, setChildren, setText } from "../common/dom";
import { capitalised } from "../common/text";
import * as api from "./api";
import type { Desk } from "./desk";
import { bakeTitle, runJob, whenIdle } from "./jobs";
import { ask, report, toast } from "./notices";
import type { Session } from "./session";
import { follow } from "./signal";
import { viewButton } from "./view-link";
import { button, distance, labelled, options } from "./widgets";

const TARGETS: Record<api.Target, string> = {
    unreal: "Unreal",
    unity: "Unity",
    godot: "Godot",
    gltf: "glTF",
    geotiff: "GeoTIFF",
    vox: "MagicaVoxel",
};

function outcome(job: api.Job): HTMLElement {
    const thumbnail = (path: string) => {
        const name = capitalised(path.replace(/^.*\/|\.png$/g, "").replaceAll("_", " "));
        const image = () =>
            el("img", { src: `${api.fileUrl(path)}&job=${job.id}`, alt: "", loading: "lazy" });
        const click = () => void ask(name, image(), [], "Close");
        return el("button", { class: "quiet", on: { click } }, image(), name);
    };
    return el(
        "div",
        { class: "stack" },
        job.error && el("p", { class: "error", role: "alert" }, job.error),
        job.state === "done" &&
            job.out &&
            el("p", { class: "muted" }, "Written to ", el("code", {}, job.out)),
        job.facts.length > 0 &&
            el(
                "dl",
                {},
                ...job.facts.flatMap(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]),
            ),
        ...job.notes.map((note) => el("p", { class: "remark" }, note)),
        job.pictures.length > 0 && el("div", { class: "thumbnails" }, ...job.pictures.map(thumbnail)),
    );
}

/** `ended` hears of each job that ends, and of none that had ended before the page was opened. */
function jobCard(session: Session, ended: (job: api.Job) => void): HTMLElement {
    const title = el("b", { role: "status" });
    const stage = el("span", { class: "muted" });
    const progress = el("progress", { "aria-label": "Progress of this stage" });
    const cancel = button("Cancel", () => report(api.cancelJob()));
    const running = el("div", { class: "stack" }, progress, el("div", { class: "spread" }, stage, cancel));
    const result = el("details", {});
    const card = el("section", { class: "card", "aria-label": "Job", hidden: true }, title, running, result);
    let known: string | undefined;
    follow([session.status], () => {
        if (!session.status.value) return;
        const { job } = session.status.value;
        const [before, now] = [known, `${job?.id} ${job?.state}`];
        known = now;
        card.hidden = !job;
        if (!job) return;
        running.hidden = job.state !== "running";
        result.hidden = !running.hidden;
        progress.value = job.fraction;
        setText(stage, `${capitalised(job.stage)} · ${Math.round(job.seconds)} s`);
        if (now === before) return;
        const end = {
            running: "is running",
            done: `took ${job.seconds.toFixed(1)} s`,
            failed: "failed",
            cancelled: "was cancelled",
        };
        setText(
            title,
            job.kind === "tiles" && job.state !== "done"
                ? `Tiling ${end[job.state]}`
                : `${capitalised(job.kind)} ${end[job.state]}`,
        );
        result.open = job.kind !== "bake" || job.state !== "done";
        setChildren(result, el("summary", {}, "Details"), outcome(job));
        if (before !== undefined && job.state !== "running") ended(job);
    });
    return card;
}

async function exportBake({ session, stage }: Desk, bake: string): Promise<void> {
    const target = el("select", {}, ...options(Object.entries(TARGETS)));
    const rect = stage.camera.closeUp;
    const side = (pixels: number) => distance(pixels * session.project.value.metresPerPixel);
    const part = el(
        "select",
        {},
        el("option", { value: "" }, "The whole world"),
        rect &&
            el("option", { value: "part" }, `What is in view: ${side(rect.width)} by ${side(rect.height)}`),
    );
    const body = el(
        "div",
        { class: "form" },
        labelled("Make a folder for", target),
        rect ? labelled("Of", part) : el("small", {}, "To export only a part, zoom in on it first."),
    );
    if (await ask(`Export ${bakeTitle(bake)}`, body, ["Export"]))
        await runJob(session, "export", {
            bake,
            target: target.value as api.Target,
            rect: part.value ? rect : undefined,
        });
}

function bakeCard(desk: Desk, bake: api.Bake, rival: string): HTMLElement {
    const { session, choices } = desk;
    const { name } = bake;
    const when = new Date(bake.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const made = [bake.hasTiles && "tiles", ...bake.exports.map((target) => TARGETS[target])].filter(Boolean);
    return el(
        "section",
        { class: "card", "aria-label": bakeTitle(name) },
        el("div", { class: "spread" }, el("b", {}, bakeTitle(name)), el("small", {}, when)),
        el("small", {}, `Seed ${bake.seed}${made.length > 0 ? ` · has ${made.join(", ")}` : ""}`),
        el(
            "div",
            { class: "buttons" },
            button("Show", () => (choices.bakes.value = [name])),
            button("Compare", () => (choices.bakes.value = [name, rival])),
            viewButton(desk, name),
        ),
        el(
            "div",
            { class: "buttons" },
            button("Tiles", () => report(runJob(session, "tiles", { bake: name })), { class: "job" }),
            button("Export…", () => report(exportBake(desk, name)), { class: "job" }),
        ),
    );
}

/** It keeps the desk's `bakes` up to date. */
export function buildPanel(desk: Desk): HTMLElement {
    const { session, choices, bakes } = desk;
    const list = el("div", { class: "stack" });
    const refresh = () => report(api.bakes().then((found) => (bakes.value = found)));
    const card = jobCard(session, (job) => {
        refresh();
        if (choices.tab.value === "build" || job.state === "cancelled") return;
        if (job.error) toast(new Error(job.error));
        else if (job.kind === "bake") toast(`${bakeTitle(job.out)} is ready.`, viewButton(desk, job.out));
        else toast(`${job.out || capitalised(job.kind)} is ready.`);
    });
    follow([session.readings], refresh);
    follow([bakes], () => {
        // Each is compared with the one before it; the first of all, with the next or the live preview.
        const rival = (i: number) => (bakes.value[i + 1] ?? bakes.value[i - 1])?.name ?? "";
        const cards = bakes.value.map((bake, i) => bakeCard(desk, bake, rival(i)));
        const none = "None yet. Tiles, exports and the 3D view are made from a bake.";
        setChildren(list, ...cards, cards.length === 0 && el("p", { class: "muted" }, none));
    });
    follow([bakes, session.status], () => {
        for (const each of list.querySelectorAll<HTMLButtonElement>(".job"))
            each.disabled = session.status.value?.job?.state === "running";
    });
    const starter = (kind: api.JobKind, text: string) =>
        el(
            "div",
            { class: "starter" },
            whenIdle(
                session,
                button(capitalised(kind), () => report(runJob(session, kind))),
            ),
            el("small", {}, text),
        );
    return el(
        "div",
        { class: "stack" },
        starter("plan", "Checks everything, and says what a bake will make and cost."),
        starter("bake", "Saves, then erodes the whole world at full size."),
        card,
        el("div", { class: "heading" }, el("h3", {}, "Bakes")),
        list,
    );
}
