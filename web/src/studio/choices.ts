/** What the user has in hand and in sight. None of it is part of the project. */

import type { Project, SheetName, Swatch } from "./api";
import { Signal } from "./signal";

export type Tool = "brush" | "lasso" | "fill" | "eraser" | "picker" | "hand";
export type View = "paint" | "blend" | "relief" | "split";
export type Tab = "classes" | "overlay" | "world" | "build";

export const LARGEST_BRUSH = 2000;

export const swatchesOf = (project: Project, sheet: SheetName) =>
    sheet === "classes" ? project.classes : project.marks;

export class Choices {
    readonly tool: Signal<Tool>;
    readonly sheet = new Signal<SheetName>("classes");
    /** Each sheet remembers its own place in its list of swatches. */
    readonly swatch: Record<SheetName, Signal<number>>;
    /** The brush's diameter, in the painting's pixels. */
    readonly size: Signal<number>;
    /** How much the edge of a stroke frays, from 0 to 1. */
    readonly roughness = new Signal(0.5);
    readonly over = new Signal<"all" | "land" | "sea">("all");
    readonly view: Signal<View>;
    /** How strongly the paint tints the relief when they are blended. */
    readonly tint = new Signal(0.25);
    /** Whether the marks show faintly while the classes are painted. */
    readonly showsMarks = new Signal(true);
    /** "" stands for the first, which is the shaded relief. */
    readonly layer = new Signal("");
    /** One bake to show instead of the live preview, or two to compare. "" is the live preview. */
    readonly bakes = new Signal<string[]>([]);
    /** Where the first of two gives way to the second, as a share of the width. */
    readonly divide = new Signal(0.5);
    readonly tab: Signal<Tab>;

    constructor(project: Project) {
        const painted = project.source === "painting";
        const firstLand = project.classes.findIndex((swatch) => swatch.kind === "land");
        this.swatch = { classes: new Signal(Math.max(firstLand, 0)), overlay: new Signal(0) };
        this.size = new Signal(Math.max(Math.round(project.width / 160) * 8, 8));
        this.tool = new Signal<Tool>(painted ? "brush" : "hand");
        this.view = new Signal<View>(painted ? "blend" : "relief");
        this.tab = new Signal<Tab>(painted ? "classes" : "world");
        this.tab.onChange(() => {
            if (this.tab.value !== "classes" && this.tab.value !== "overlay") return;
            this.sheet.value = this.tab.value;
            this.leaveBakes();
        });
    }

    /** A bake cannot be painted on, so reaching for a tool or a swatch leaves it. */
    leaveBakes(): void {
        if (this.bakes.value.length > 0) this.bakes.value = [];
    }

    take(tool: Tool): void {
        this.tool.value = tool;
        if (tool !== "hand") this.leaveBakes();
    }

    /** Takes up a class or a mark, and shows it in its list. */
    hold(sheet: SheetName, index: number): void {
        this.swatch[sheet].value = index;
        this.tab.value = sheet;
    }

    held(project: Project): Swatch | undefined {
        return swatchesOf(project, this.sheet.value)[this.swatch[this.sheet.value].value];
    }
}
