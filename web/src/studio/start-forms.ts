/** What each way of starting asks for. */

import { type Child, el, setText } from "../common/dom";
import { capitalised } from "../common/text";
import * as api from "./api";
import { report } from "./notices";
import { follow, Signal } from "./signal";
import { glyph, type IconName, labelled, options, pressedAt, randomSeed } from "./widgets";

export interface Form {
    icon: IconName;
    title: string;
    summary: string;
    /** The name that a project gets if the user gives none. */
    suggestion(): string;
    controls: Child[];
    /** Called when its controls come into sight. */
    shown?(): void;
    start(name: string): Promise<api.State>;
}

const LARGEST_CANVAS = 16384;
const SAMPLE_SIDE = 129;

const CANVASES = [
    { title: "Island", width: 1024, height: 1024, widthKm: 14, wraps: false },
    { title: "Region", width: 2048, height: 1536, widthKm: 40, wraps: false },
    { title: "Planet", width: 4096, height: 2048, widthKm: 100, wraps: true },
];

const seedInput = () =>
    el("input", { type: "text", value: randomSeed(), required: true, pattern: "-?[0-9]+" });

function seedRow(seed: HTMLInputElement, beside?: HTMLElement): HTMLElement {
    const click = () => {
        seed.value = randomSeed();
        seed.dispatchEvent(new Event("change"));
    };
    const dice = el("button", { type: "button", on: { click } }, glyph("dice"), "Re-roll");
    return el("div", { class: "columns seed" }, labelled("Seed", seed), dice, beside);
}

export function blankForm(): Form {
    const pixels = () => el("input", { type: "number", min: 64, max: LARGEST_CANVAS, required: true });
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
            el("div", { class: "hero spread" }, el("b", {}, "You paint"), el("b", {}, "Rivers do the rest")),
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

export function presetForm({ presets }: api.State): Form {
    const preset = new Signal(presets.at(0)?.name ?? "");
    const seed = seedInput();
    const traced = el("input", { type: "checkbox" });
    const samples = presets.map(() => el("canvas", { width: 1, height: 1 }));
    const picks = presets.map(({ name, summary }, i) => {
        const click = () => (preset.value = name);
        const label = [samples[i], el("b", {}, capitalised(name))];
        return pressedAt(
            preset,
            name,
            el("button", { type: "button", title: summary, on: { click } }, ...label),
        );
    });
    const described = el("p", { class: "muted" });
    follow([preset], () =>
        setText(described, presets.find(({ name }) => name === preset.value)?.summary ?? ""),
    );

    /** Each is that preset's own world for this seed, on few cells. A new seed stops the round. */
    const drawSamples = async () => {
        const wanted = seed.value;
        for (const canvas of samples) canvas.classList.toggle("drawn", canvas.dataset.seed === wanted);
        for (const [i, canvas] of samples.entries()) {
            if (!seed.validity.valid || seed.value !== wanted || !canvas.isConnected) return;
            if (canvas.dataset.seed === wanted) continue;
            const { width, height, rgba } = await api.sample(presets[i].name, wanted, SAMPLE_SIDE);
            if (seed.value !== wanted) return;
            Object.assign(canvas, { width, height, className: "drawn" }).dataset.seed = wanted;
            canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(rgba), width), 0, 0);
        }
    };
    const shown = () => report(drawSamples());
    seed.addEventListener("change", shown);
    return {
        icon: "peaks",
        title: "Preset",
        summary: "A whole landscape from a seed, to tune or paint over.",
        suggestion: () => preset.value,
        controls: [
            el("div", { class: "picks samples" }, ...picks),
            described,
            seedRow(
                seed,
                el("label", { class: "tick" }, traced, "Trace it as a painting, to go on with the brushes"),
            ),
        ],
        shown,
        start: (name) =>
            api.start({
                kind: traced.checked ? "traced" : "preset",
                name,
                preset: preset.value,
                seed: seed.value,
            }),
    };
}

export function globeForm(): Form {
    const seed = seedInput();
    return {
        icon: "globe",
        title: "New globe",
        summary: "Continents from moving plates, ready to paint over.",
        suggestion: () => "globe",
        controls: [
            el(
                "p",
                { class: "muted" },
                "Plates drift and collide on a sphere, and winds and currents give it deserts and ice. You get its map as a painting that wraps east to west, and the globe itself in the 3D view.",
            ),
            seedRow(seed),
        ],
        start: (name) => api.start({ kind: "globe", name, seed: seed.value }),
    };
}

export function fileForm(input: HTMLInputElement): Form {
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
