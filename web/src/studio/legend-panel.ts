/** The classes or the marks: a list to paint from, and the settings of the one in hand. */

import { el, setChildren, setText } from "../common/dom";
import { capitalised } from "../common/text";
import * as api from "./api";
import { type Choices, swatchesOf } from "./choices";
import { fieldRow, refusable, titleOf } from "./fields";
import { ask, report } from "./notices";
import type { Session } from "./session";
import { follow } from "./signal";
import { chip, iconButton, labelled, options } from "./widgets";

/** The kinds of class, with the keys that state each, and what a class starts with on becoming one. */
const KINDS: Record<string, { title: string; keys: string[]; start: api.Given }> = {
    shape: {
        title: "Land, by its shape",
        keys: ["peak_m", "slope_deg"],
        start: { peak_m: 300, slope_deg: 14 },
    },
    physics: { title: "Land, by physics", keys: ["uplift_mm_yr", "k_mult"], start: { k_mult: 1 } },
    sea: { title: "Sea", keys: ["depth_m"], start: { sea: true } },
    stroke: { title: "Outline", keys: [], start: { stroke: true } },
};
const IDENTITY = ["name", "color"];
const KIND_KEYS = Object.values(KINDS).flatMap(({ keys, start }) => [...keys, ...Object.keys(start)]);
/** Groups that are off until they are given. */
const FEATURES = ["massif", "faults", "crater"];
const NEW_COLOURS = ["#d98a4b", "#b5533c", "#6aa88f", "#c9b458", "#8d7bb8", "#d67fa3", "#5f7f3a", "#a9a9b3"];

function kindOf({ kind, given }: api.Swatch): string {
    if (kind !== "land") return kind;
    return KINDS.physics.keys.some((key) => key in given) ? "physics" : "shape";
}

function readsAs(swatch: api.Swatch, reach?: api.Reach): string {
    const figures = (peak: unknown, slope: unknown) => [
        typeof peak === "number" && `${Math.round(peak)} m`,
        typeof slope === "number" && `${Math.round(slope)}°`,
    ];
    const { given, kind } = swatch;
    const parts = {
        land: [
            swatch.groups.includes("crater") ? "crater" : (reach?.readsAs ?? "land"),
            ...figures(reach?.peakM ?? given.peak_m, reach?.slopeDeg ?? given.slope_deg),
        ],
        sea: ["sea", typeof given.depth_m === "number" && `${given.depth_m} m deep`],
        stroke: ["outline"],
        area: ["area", given.coast_jitter === 0 && "pins the shore"],
        path: ["path", given.coast_jitter === 0 && "pins the shore"],
    }[kind];
    return parts.filter(Boolean).join(" · ");
}

function unused(taken: string[], candidate: (attempt: number) => string): string {
    for (let attempt = 0; ; attempt++) if (!taken.includes(candidate(attempt))) return candidate(attempt);
}

class LegendPanel {
    readonly element: HTMLElement;
    private readonly noun: string;
    private readonly file: api.FileName;
    private readonly member: string;
    private readonly fields: api.Field[];
    private readonly list = el("div", { class: "swatches", role: "group" });
    private readonly editor = el("div", { class: "editor" });
    private readonly remark = el("p", { class: "remark" });
    private captions: HTMLElement[] = [];
    private listed = "";
    private edited = "";
    private refreshers: ((swatch: api.Swatch) => void)[] = [];

    constructor(
        private readonly session: Session,
        private readonly choices: Choices,
        private readonly sheet: api.SheetName,
    ) {
        const classes = sheet === "classes";
        this.noun = classes ? "class" : "mark";
        this.file = classes ? "legend" : "marks";
        this.member = classes ? "classes" : "marks";
        this.fields = classes ? session.declarations.class : session.declarations.mark;
        this.list.ariaLabel = capitalised(this.member);
        const heading = el(
            "div",
            { class: "heading" },
            el("h3", {}, classes ? "Paint with" : "Mark with"),
            iconButton("plus", `Add a ${this.noun}`, () => report(this.add())),
        );
        this.element = el("div", {}, heading, this.list, this.editor);
        follow([session.project, choices.swatch[sheet]], () => this.show());
        follow([session.status], () => this.showReach());
    }

    private get swatches(): api.Swatch[] {
        return swatchesOf(this.session.project.value, this.sheet);
    }

    private get index(): number {
        return this.choices.swatch[this.sheet].value;
    }

    private show(): void {
        const { swatches, index } = this;
        if (index > 0 && index >= swatches.length)
            return this.choices.hold(this.sheet, Math.max(swatches.length - 1, 0));
        // Both are built again only when they must be, since that would take the focus.
        const listed = JSON.stringify(swatches.map(({ name, color }) => [name, color]));
        if (listed !== this.listed) this.buildList();
        this.listed = listed;
        this.list.querySelectorAll("button").forEach((row, i) => (row.ariaPressed = String(i === index)));

        const swatch = swatches.at(index);
        const edited = swatch ? `${index} of ${swatches.length}` : "none";
        if (edited !== this.edited) {
            this.refreshers = [];
            setChildren(this.editor, ...(swatch ? this.buildEditor(index) : []));
        }
        this.edited = edited;
        if (swatch) for (const refresh of this.refreshers) refresh(swatch);
        this.showReach();
    }

    private showReach(): void {
        const reach = this.sheet === "classes" ? this.session.status.value?.preview.reach : undefined;
        this.swatches.forEach((swatch, i) => {
            const caption = this.captions.at(i);
            if (caption) setText(caption, readsAs(swatch, reach?.at(i)));
        });
        setText(this.remark, capitalised(reach?.at(this.index)?.remark ?? ""));
    }

    private buildList(): void {
        const { choices } = this;
        this.captions = this.swatches.map(() => el("small"));
        const rows = this.swatches.map(({ name, color }, i) => {
            const click = () => {
                choices.hold(this.sheet, i);
                if (["eraser", "picker", "hand"].includes(choices.tool.value)) choices.tool.value = "brush";
            };
            return el(
                "button",
                { class: "quiet", on: { click } },
                chip(color),
                el("b", {}, name),
                this.captions[i],
            );
        });
        const none =
            "Marks are what is not ground: towns, forests, roads, and shores to leave alone. Add one to begin.";
        setChildren(this.list, ...rows, rows.length === 0 && el("p", { class: "muted" }, none));
    }

    private change(index: number, key: string, value?: api.Change["value"]): api.Change {
        return { file: this.file, path: [this.member, index, ...key.split(".")], value };
    }

    private rows(index: number, wanted: (key: string) => boolean, withSlider = false): HTMLElement[] {
        return this.fields
            .filter(({ key }) => wanted(key))
            .map((field) => {
                const what = titleOf(field.key, field.unit).toLowerCase();
                const row = fieldRow(
                    field,
                    (value) => this.session.edit(what, [this.change(index, field.key, value)]),
                    withSlider,
                );
                this.refreshers.push(({ given, name, color }) =>
                    row.show(({ ...given, name, color } as api.Given)[field.key]),
                );
                return row.element;
            });
    }

    private buildEditor(index: number): HTMLElement[] {
        const rows = (wanted: (key: string) => boolean, withSlider = false) =>
            this.rows(index, wanted, withSlider);
        const onlyFor = (applies: (swatch: api.Swatch) => boolean, ...children: HTMLElement[]) => {
            const part = el("div", {}, ...children);
            this.refreshers.push((swatch) => (part.hidden = !applies(swatch)));
            return part;
        };
        const heading = el(
            "div",
            { class: "heading" },
            el("h3", {}, `This ${this.noun}`),
            iconButton("bin", `Remove this ${this.noun}`, () => report(this.remove(index))),
        );
        const identity = rows((key) => IDENTITY.includes(key));
        if (this.sheet === "overlay")
            return [heading, ...identity, ...rows((key) => !IDENTITY.includes(key))];

        const stating = Object.entries(KINDS).map(([kind, { keys }]) =>
            onlyFor((swatch) => kindOf(swatch) === kind, ...rows((key) => keys.includes(key), true)),
        );
        const features = FEATURES.flatMap((name) => [
            this.featureSwitch(index, name),
            onlyFor(
                (swatch) => swatch.groups.includes(name),
                el("div", { class: "inset" }, ...rows((key) => key.startsWith(`${name}.`))),
            ),
        ]);
        const placed = [...IDENTITY, ...KIND_KEYS, ...FEATURES];
        const more = el(
            "details",
            {},
            el("summary", {}, "More"),
            ...rows((key) => !placed.includes(key.split(".")[0])),
        );
        const land = onlyFor((swatch) => swatch.kind === "land", ...features, more);
        return [heading, ...identity, this.kindChooser(index), ...stating, this.remark, land];
    }

    private featureSwitch(index: number, name: string): HTMLElement {
        const members = this.fields.filter(({ key }) => key.startsWith(`${name}.`));
        const help = `Turns on: ${members.map(({ key, unit }) => titleOf(key, unit).toLowerCase()).join(", ")}.`;
        const field: api.Field = { key: name, kind: "boolean", auto: false, unit: "", help, default: false };
        const row = fieldRow(field, (on) =>
            this.session.edit(name, [this.change(index, name, on ? {} : undefined)]),
        );
        this.refreshers.push(({ groups }) => row.show(groups.includes(name)));
        return row.element;
    }

    private kindChooser(index: number): HTMLElement {
        const select = el(
            "select",
            {},
            ...options(Object.entries(KINDS).map(([kind, { title }]) => [kind, title])),
        );
        const { message, attempt } = refusable(select);
        const refresh = (swatch: api.Swatch) => (select.value = kindOf(swatch));
        select.addEventListener("change", () => {
            // The keys of the old kind would contradict the new one, so they go in the same edit.
            const { given, groups, kind } = this.swatches[index];
            const staysLand = kind === "land" && ["shape", "physics"].includes(select.value);
            const stated = new Set([
                ...Object.keys(given).map(
                    (key) => groups.find((group) => key.startsWith(`${group}.`)) ?? key,
                ),
                ...groups,
            ]);
            const dropped = [...stated].filter((key) =>
                staysLand ? KIND_KEYS.includes(key) : !IDENTITY.includes(key),
            );
            const changes = [
                ...dropped.map((key) => this.change(index, key)),
                ...Object.entries(KINDS[select.value].start).map(([key, value]) =>
                    this.change(index, key, value),
                ),
            ];
            void attempt(this.session.edit("kind", changes)).then(() => refresh(this.swatches[index]));
        });
        this.refreshers.push(refresh);
        const help = "Land states either how high and steep it stands, or how fast it rises and wears away.";
        return el(
            "div",
            { class: "field", "data-help": help },
            labelled("Kind", el("span", { class: "entry" }, select)),
            message,
        );
    }

    private async add(): Promise<void> {
        const { swatches, noun, file, member } = this;
        const anyColour = () =>
            `#${Math.floor(Math.random() * 2 ** 24)
                .toString(16)
                .padStart(6, "0")}`;
        const value = {
            name: unused(
                swatches.map(({ name }) => name),
                (i) => `${noun} ${swatches.length + 1 + i}`,
            ),
            color: unused(
                swatches.map(({ color }) => color),
                (i) => NEW_COLOURS.at(i) ?? anyColour(),
            ),
            ...(this.sheet === "classes" && KINDS.shape.start),
        };
        await this.session.adopt(await api.edit([{ file, path: [member, swatches.length], value }]));
        this.choices.hold(this.sheet, swatches.length);
        this.editor.querySelector("input")?.select();
    }

    private async remove(index: number): Promise<void> {
        const classes = this.sheet === "classes";
        const heirs = this.swatches.flatMap(({ name, kind }, i): [string, string][] =>
            i === index || kind === "stroke" ? [] : [[String(i), name]],
        );
        if (classes && heirs.length === 0) throw new Error("A world needs one class of land or sea.");
        const heir = el("select", {}, ...options(heirs));
        const body = el(
            "div",
            { class: "form" },
            classes
                ? labelled("What is painted with it becomes", heir)
                : el("p", {}, "What is painted with it is erased."),
            el("p", { class: "muted" }, "This cannot be undone, and it ends the history of strokes."),
        );
        if (!(await ask(`Remove “${this.swatches[index].name}”?`, body, ["Remove"]))) return;
        await this.session.adopt(
            await (classes ? api.removeClass(index, Number(heir.value)) : api.removeMark(index)),
        );
    }
}

export const legendPanel = (session: Session, choices: Choices, sheet: api.SheetName) =>
    new LegendPanel(session, choices, sheet).element;
