/** What the pointer does on the canvas: the tools, and moving the view. */

import * as api from "./api";
import { type Choices, LARGEST_BRUSH, swatchesOf, type Tool } from "./choices";
import { toast } from "./notices";
import type { Session } from "./session";
import { type Dab, enclose, flood, sweep } from "./shapes";
import { clamp, type Ink, type Point, type Sheet } from "./sheet";
import { follow, Signal } from "./signal";
import type { Stage } from "./stage";

/** One drag, from the press to the release. Points are in the camera's pane. */
interface Gesture {
    move(at: Point, pressure: number): void;
    /** A gesture that is not kept leaves nothing behind. */
    end?(kept: boolean): void;
}

const PEN_ERASER_BUTTON = 5;
/** The lightest touch of a pen paints this share of the brush's width. */
const LIGHTEST = 0.08;
/** At full roughness a brush's edge strays by this share of its radius, in a pattern that repeats every few widths. */
const DEEPEST_FRAY = 0.8;
const FRAY_WIDTHS = 3.5;
/** And a lasso's by this share of the outline's length. */
const LASSO_FRAY = 0.022;
const WHEEL_PIXELS = [1, 33, 400];

const pressureOf = (event: PointerEvent) => (event.pointerType === "pen" ? event.pressure : 1);

/** The sea that a painting's transparency stands for. */
function deepestSea({ classes }: api.Project, fields: api.Field[]): api.Swatch | undefined {
    const usual = fields.find((field) => field.key === "depth_m")?.default;
    const depth = (sea: api.Swatch) => Number(sea.given.depth_m ?? usual);
    return classes.filter((each) => each.kind === "sea").sort((a, b) => depth(b) - depth(a))[0];
}

export class Hand {
    /** Where the pointer is in the camera's pane, while it is over the canvas. */
    readonly position = new Signal<Point | undefined>(undefined);
    /** The outline that the lasso has drawn so far, in the world, and the left edge of its pane. */
    readonly outline = new Signal<{ points: Point[]; origin: number } | undefined>(undefined);
    /** The chosen tool, unless a held key stands in for it. */
    readonly tool = new Signal<Tool>("hand");
    readonly spaceHeld = new Signal(false);
    readonly altHeld = new Signal(false);
    private active?: { pointer: number; origin: number; gesture: Gesture };
    private readonly fingers = new Map<number, Point>();
    /** Once a pen has been used, a finger only moves the view, so that a resting palm paints nothing. */
    private penSeen = false;
    private lastDab?: Dab;

    constructor(
        private readonly session: Session,
        private readonly choices: Choices,
        private readonly stage: Stage,
    ) {
        const { canvas } = stage;
        canvas.addEventListener("pointerdown", (event) => this.press(event));
        canvas.addEventListener("pointermove", (event) => this.move(event));
        for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const)
            canvas.addEventListener(type, (event) => this.release(event));
        canvas.addEventListener("pointerleave", () => (this.position.value = undefined));
        canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        follow([choices.tool, choices.bakes, session.online, this.spaceHeld, this.altHeld], () => {
            const paintable =
                session.sheets.value && session.online.value && choices.bakes.value.length === 0;
            if (!paintable || this.spaceHeld.value) this.tool.value = "hand";
            else this.tool.value = this.altHeld.value ? "picker" : choices.tool.value;
        });
    }

    /** Uses the tool at the middle of the view, for those who have no pointer. */
    tap(line: boolean): void {
        if (this.active) return;
        const at = this.stage.camera.middle;
        this.position.value = at;
        this.begin(this.tool.value, at, 1, line)?.end?.(true);
    }

    /** Takes back the stroke in progress. */
    abandon(): void {
        this.finish(false);
    }

    private press(event: PointerEvent): void {
        const { stage } = this;
        const onCanvas = stage.locate(event);
        const origin = stage.originAt(onCanvas);
        const at = { x: onCanvas.x - origin, y: onCanvas.y };
        stage.canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
        this.penSeen ||= event.pointerType === "pen";
        this.altHeld.value = event.altKey;
        if (event.pointerType === "touch") {
            // A second finger means that the first was no stroke.
            if (this.fingers.has(this.active?.pointer ?? NaN)) this.abandon();
            this.fingers.set(event.pointerId, at);
            if (this.penSeen || this.fingers.size > 1) return;
        }
        if (this.active) return;
        let tool = this.tool.value;
        if (event.button === PEN_ERASER_BUTTON && tool !== "hand") tool = "eraser";
        else if (event.button !== 0) tool = "hand";
        const gesture = this.begin(tool, at, pressureOf(event), event.shiftKey);
        if (!gesture) return;
        this.active = { pointer: event.pointerId, origin, gesture };
        if (event.isTrusted) stage.canvas.setPointerCapture(event.pointerId);
    }

    private move(event: PointerEvent): void {
        const { active, stage } = this;
        const origin = active?.origin ?? stage.originAt(stage.locate(event));
        const place = (each: PointerEvent) => {
            const { x, y } = stage.locate(each);
            return { x: x - origin, y };
        };
        if (active?.pointer === event.pointerId) {
            // A pen reports several times a frame, and a quick curve needs all of its points.
            const samples = event.getCoalescedEvents?.() ?? [];
            for (const each of samples.length > 0 ? samples : [event])
                active.gesture.move(place(each), pressureOf(each));
            if (this.fingers.has(event.pointerId)) this.fingers.set(event.pointerId, place(event));
        } else if (active) return;
        else if (this.fingers.has(event.pointerId)) this.pinch(event.pointerId, place(event));
        else this.altHeld.value = event.altKey;
        this.position.value = place(event);
    }

    private release(event: PointerEvent): void {
        this.fingers.delete(event.pointerId);
        if (this.active?.pointer === event.pointerId) this.finish(true);
    }

    private finish(kept: boolean): void {
        const gesture = this.active?.gesture;
        this.active = undefined;
        gesture?.end?.(kept);
    }

    private wheel(event: WheelEvent): void {
        event.preventDefault();
        if (this.active) return;
        const at = this.stage.locate(event);
        // A pinch on a trackpad comes as a wheel with Ctrl held, in much smaller steps.
        const pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (event.ctrlKey ? 5 : 1);
        this.stage.camera.zoomBy(2 ** clamp(-pixels / 240, -1, 1), {
            x: at.x - this.stage.originAt(at),
            y: at.y,
        });
        this.stage.moved();
    }

    private pinch(finger: number, to: Point): void {
        const { camera } = this.stage;
        const from = this.fingers.get(finger) ?? to;
        const other = [...this.fingers].find(([id]) => id !== finger)?.[1];
        this.fingers.set(finger, to);
        camera.pan((to.x - from.x) / this.fingers.size, (to.y - from.y) / this.fingers.size);
        if (other) {
            const reach = (point: Point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
            camera.zoomBy(reach(to) / reach(from), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
            camera.advance(Infinity);
        }
        this.stage.moved();
    }

    private begin(tool: Tool, at: Point, pressure: number, line: boolean): Gesture | undefined {
        const { session, stage } = this;
        const sheets = session.sheets.value;
        if (tool === "hand" || !sheets) return this.dragView(at);
        if (tool === "picker") {
            this.pick(at);
            return { move: (to) => this.pick(to) };
        }
        const ink = this.ink(tool);
        if (!ink) return undefined;
        const name = this.choices.sheet.value;
        const sheet = sheets[name];
        stage.stroking = true;
        if (name === "classes") api.holdPreview().catch(() => session.goOffline());
        let gesture: Gesture | undefined;
        if (tool === "fill") flood(sheet, stage.camera.toWorld(at), ink.value);
        else
            gesture =
                tool === "lasso" ? this.lasso(sheet, ink, at) : this.brush(sheet, ink, at, pressure, line);
        stage.painted();
        return {
            move: (to, force) => gesture?.move(to, force),
            end: (kept) => {
                gesture?.end?.(kept);
                stage.stroking = false;
                if (!kept) sheet.swap(sheet.finishStroke());
                session.finishStroke(name, sheet);
            },
        };
    }

    private ink(tool: Tool): Ink | undefined {
        const { choices, session } = this;
        const project = session.project.value;
        const erasing = tool === "eraser";
        const swatch = erasing ? deepestSea(project, session.declarations.class) : choices.held(project);
        if (choices.sheet.value === "overlay") {
            if (erasing || swatch) return { value: erasing ? 0 : (swatch?.byte ?? 0) };
            toast("Add a mark to paint with.");
        } else if (!swatch) toast("The eraser paints the deepest sea, and this legend has none.");
        else if (swatch.kind === "stroke")
            toast("An outline is only read from pictures. Choose land or sea.");
        else if (erasing || choices.over.value === "all") return { value: swatch.byte };
        else {
            const over = new Uint8Array(256);
            for (const each of project.classes) over[each.byte] = Number(each.kind === choices.over.value);
            return { value: swatch.byte, over };
        }
        return undefined;
    }

    /** Marks are roads and borders, and stay smooth. */
    private get roughness(): number {
        return this.choices.sheet.value === "classes" ? this.choices.roughness.value : 0;
    }

    private dragView(from: Point): Gesture {
        return {
            move: (to) => {
                this.stage.camera.pan(to.x - from.x, to.y - from.y);
                this.stage.moved();
                from = to;
            },
        };
    }

    private pick(at: Point): void {
        const name = this.choices.sheet.value;
        const byte = this.session.sheets.value?.[name].at(this.stage.camera.toWorld(at));
        const index = swatchesOf(this.session.project.value, name).findIndex(
            (swatch) => swatch.byte === byte,
        );
        if (index >= 0) this.choices.hold(name, index);
    }

    private brush(sheet: Sheet, ink: Ink, at: Point, pressure: number, line: boolean): Gesture {
        const dabAt = (point: Point, force: number): Dab => ({
            ...this.stage.camera.toWorld(point),
            radius: (this.choices.size.value / 2) * (LIGHTEST + (1 - LIGHTEST) * force),
        });
        const fray = { depth: DEEPEST_FRAY * this.roughness, period: FRAY_WIDTHS * this.choices.size.value };
        let last = dabAt(at, pressure);
        if (line && this.lastDab) {
            // The short way round, whichever copy of the world the last stroke ended on.
            const turns = sheet.wraps ? Math.round((last.x - this.lastDab.x) / sheet.width) : 0;
            last = { ...last, x: this.lastDab.x + turns * sheet.width, y: this.lastDab.y };
        }
        const move = (to: Point, force: number) => {
            const dab = dabAt(to, force);
            sweep(sheet, last, dab, ink, fray);
            this.lastDab = last = dab;
            this.stage.painted();
        };
        move(at, pressure);
        return { move };
    }

    private lasso(sheet: Sheet, ink: Ink, at: Point): Gesture {
        const points = [this.stage.camera.toWorld(at)];
        return {
            move: (to) => {
                points.push(this.stage.camera.toWorld(to));
                this.outline.value = { points, origin: this.active?.origin ?? 0 };
            },
            end: () => {
                this.outline.value = undefined;
                enclose(sheet, points, ink);
                const sides = points.map((point, i) => [point, points[(i + 1) % points.length]]);
                const length = sides.reduce((sum, [a, b]) => sum + Math.hypot(b.x - a.x, b.y - a.y), 0);
                const radius = Math.min(LASSO_FRAY * this.roughness * length, LARGEST_BRUSH / 20);
                if (radius < 1) return;
                for (const [a, b] of sides)
                    sweep(sheet, { ...a, radius }, { ...b, radius }, ink, { depth: 1, period: 18 * radius });
            },
        };
    }
}
