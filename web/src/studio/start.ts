/** The start screen: a blank canvas, a preset, a new globe, a file, or a project that is there. */

import { type Child, el, setChildren, setText } from "../common/dom";
import * as api from "./api";
import { messageOf } from "./notices";
import { follow, Signal } from "./signal";
import {
    button,
    capitalised,
    glyph,
    type IconName,
    labelled,
    options,
    pressedAt,
    randomSeed,
} from "./widgets";

type Way = "blank" | "preset" | "globe" | "file";

interface Form {
    icon: IconName;
    title: string;
    summary: string;
    /** The name that a project gets if the user gives none. */
    suggestion(): string;
    controls: Child[];
    start(name: string): Promise<api.State>;
}

const CANVASES = [
    { title: "Island", width: 1024, height: 1024, widthKm: 14, wraps: false },
    { title: "Region", width: 2048, height: 1536, widthKm: 40, wraps: false },
    { title: "Planet", width: 4096, height: 2048, widthKm: 100, wraps: true },
];

const seedInput = () =>
    el("input", { type: "text", value: randomSeed(), required: true, pattern: "-?[0-9]+" });

function blankForm(): Form {
    const pixels = () => el("input", { type: "number", min: 64, max: 65536, required: true });
    const [width, height] = [pixels(), pixels()];
    const km = el("input", { type: "number", min: 0.1, step: "any", required: true });
    const wraps = el("input", { type: "checkbox" });
    const canvas = new Signal(CANVASES[0]);
    follow([canvas], () => {
        width.valueAsNumber = canvas.value.width;
        height.valueAsNumber = canvas.value.height;
        km.valueAsNumber = canvas.value.widthKm;
        wraps.checked = canvas.value.wraps;
    });
    const sizes = CANVASES.map((each) => {
        const click = () => (canvas.value = each);
        const detail = el("small", {}, `${each.widthKm} km ${each.wraps ? "round" : "across"}`);
        return pressedAt(
            canvas,
            each,
            el("button", { type: "button", on: { click } }, el("b", {}, each.title), detail),
        );
    });
    return {
        icon: "brush",
        title: "Blank canvas",
        summary: "Open sea. Paint the land, and watch it erode.",
        suggestion: () => canvas.value.title.toLowerCase(),
        controls: [
            el("div", { class: "picks" }, ...sizes),
            el(
                "div",
                { class: "columns" },
                labelled("Width, km", km),
                labelled("Pixels across", width),
                labelled("Pixels down", height),
            ),
            el("label", { class: "tick" }, wraps, "It wraps east to west"),
        ],
        start: (name) =>
            api.start({
                kind: "blank",
                name,
                width: width.valueAsNumber,
                height: height.valueAsNumber,
                widthKm: km.valueAsNumber,
                wraps: wraps.checked,
            }),
    };
}

function presetForm({ presets }: api.State): Form {
    const preset = new Signal(presets.at(0)?.name ?? "");
    const seed = seedInput();
    const picks = presets.map(({ name, summary }) => {
        const click = () => (preset.value = name);
        const pick = el(
            "button",
            { type: "button", on: { click } },
            el("b", {}, capitalised(name)),
            el("small", {}, summary),
        );
        return pressedAt(preset, name, pick);
    });
    return {
        icon: "peaks",
        title: "Preset",
        summary: "A whole landscape from a seed, to tune by its settings.",
        suggestion: () => preset.value,
        controls: [el("div", { class: "picks" }, ...picks), labelled("Seed", seed)],
        start: (name) => api.start({ kind: "preset", name, preset: preset.value, seed: seed.value }),
    };
}

function globeForm(): Form {
    const seed = seedInput();
    return {
        icon: "globe",
        title: "New globe",
        summary: "Continents from moving plates, ready to paint over.",
        suggestion: () => "globe",
        controls: [labelled("Seed", seed)],
        start: (name) => api.start({ kind: "globe", name, seed: seed.value }),
    };
}

function fileForm(input: HTMLInputElement): Form {
    const as = el(
        "select",
        {},
        ...options([
            ["auto", "Whichever it looks like"],
            ["painting", "A painting: colours are classes"],
            ["elevation", "Elevations: values are heights"],
        ]),
    );
    const hint =
        "Drop a map (PNG, JPEG, WebP, TIFF) or elevations (GeoTIFF, HGT, ASC, EXR, RAW) anywhere here.";
    input.ariaLabel = "File";
    return {
        icon: "file",
        title: "From a file",
        summary: "A map that you painted, or real elevations.",
        suggestion: () =>
            input.files
                ?.item(0)
                ?.name.replace(/\.[^.]*$/, "")
                .replace(/[^\p{L}\p{N}_-]+/gu, "-") || "map",
        controls: [
            el("div", { class: "drop" }, el("p", { class: "muted" }, hint), input),
            labelled("Read it as", as),
        ],
        start: (name) => {
            const file = input.files?.item(0);
            if (!file) throw new Error("Choose a file first.");
            return api.startFromFile(name, file, as.value as "auto" | "painting" | "elevation");
        },
    };
}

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
                job?.kind === "globe" && job.state === "running" && say(`Making the globe: ${job.stage}…`),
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
        return el("button", { on: { click } }, glyph("folder"), each);
    });
    setChildren(
        all,
        el(
            "div",
            { class: "spread" },
            el(
                "div",
                { class: "brand" },
                glyph("logo"),
                el("h1", {}, "Thalweg"),
                el("p", { class: "muted" }, "Paint a world and watch it erode."),
            ),
            back && button(`Back to ${state.project?.name}`, back),
        ),
        el("div", { class: "ways", role: "group", "aria-label": "Start with" }, ...ways),
        el(
            "form",
            { class: "form", on: { submit: create, click: suggest, change: suggest } },
            controls,
            el(
                "div",
                { class: "finish" },
                labelled("Name", name),
                el("button", { class: "primary" }, "Create"),
            ),
            el("small", {}, `It gets a folder of that name in ${state.folder}`),
            message,
        ),
        projects.length > 0 &&
            el(
                "section",
                { class: "stack" },
                el("h3", {}, "Or open"),
                el("div", { class: "projects" }, ...projects),
            ),
    );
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
