/** The canvas: its size, its panes, and when it is drawn. Nothing is drawn unless something has changed. */

import { el } from "../common/dom";
import type { Picture } from "./api";
import { Camera } from "./camera";
import type { Choices } from "./choices";
import { Feed, type Wish } from "./feed";
import { type Pane, Renderer } from "./renderer";
import type { Session } from "./session";
import { clamp, type Point } from "./sheet";
import { follow, Signal } from "./signal";

/** The view must rest this long before a sharper picture of it is asked for. */
const REST_MS = 120;
const LARGEST_PICTURE = 4096;
const LARGEST_OVERVIEW = 2048;
const FRESH_OPACITY = 0.9;

export class Stage {
    readonly canvas = el("canvas", {
        tabindex: 0,
        role: "application",
        "aria-label": "The world. Arrow keys move it, and Enter uses the tool at its middle.",
        "aria-busy": "true",
    });
    readonly camera = new Camera();
    /** Changes with every frame in which the view has moved. */
    readonly moves = new Signal(0);
    /** The picture on top, which has the key to its colours. */
    readonly picture = new Signal<Picture | undefined>(undefined);
    readonly contextLost = new Signal(false);
    /** The screen's pixels to one of CSS. */
    density = devicePixelRatio;
    stroking = false;
    private corner: Point = { x: 0, y: 0 };
    private size = { width: 0, height: 0 };
    private renderer: Renderer;
    private readonly feeds = [new Feed(() => this.redraw()), new Feed(() => this.redraw())];
    private due?: { whole: boolean; moved: boolean };
    private lastFrameMs = 0;
    private restTimer = 0;
    private close: Wish["close"];

    constructor(
        private readonly session: Session,
        private readonly choices: Choices,
    ) {
        // The buffer is preserved so that a stroke need only redraw what it touches.
        const options: WebGLContextAttributes = {
            alpha: false,
            antialias: false,
            depth: false,
            preserveDrawingBuffer: true,
        };
        const gl = this.canvas.getContext("webgl2", options);
        if (!gl)
            throw new Error(
                "The studio needs WebGL2. Turn on hardware acceleration, or try another browser.",
            );
        this.renderer = new Renderer(gl);
        this.canvas.addEventListener("webglcontextlost", (event) => {
            event.preventDefault(); // Asks for it back.
            this.contextLost.value = true;
        });
        this.canvas.addEventListener("webglcontextrestored", () => {
            this.renderer = new Renderer(gl);
            this.contextLost.value = false;
            this.redraw();
        });
        this.watchSize();

        const { view, tint, sheet, showsMarks, bakes, divide, layer } = choices;
        follow([session.project], () => this.takeWorld());
        follow([view, bakes], () => this.arrange());
        follow([session.project, session.sheets, tint, sheet, showsMarks, divide], () => this.redraw());
        follow([session.status, session.readings, view, bakes, layer], () => this.askForPictures());
        follow([session.activity, session.status], () => this.painted());
    }

    get sideBySide(): boolean {
        return this.choices.view.value === "split" && this.choices.bakes.value.length === 0;
    }

    /** Where a pointer is on the canvas, in the screen's pixels. */
    locate({ clientX, clientY }: MouseEvent): Point {
        return { x: (clientX - this.corner.x) * this.density, y: (clientY - this.corner.y) * this.density };
    }

    /** The left edges of the camera's views on the canvas. */
    get origins(): number[] {
        return this.sideBySide ? [0, Math.ceil(this.size.width / 2)] : [0];
    }

    originAt({ x }: Point): number {
        return this.origins.findLast((origin) => origin <= x) ?? 0;
    }

    /** Call it after painting on a sheet. */
    painted(): void {
        this.schedule();
    }

    /** Call it after moving the camera. */
    moved(): void {
        Object.assign(this.schedule(), { whole: true, moved: true });
    }

    private redraw(): void {
        this.schedule().whole = true;
    }

    private schedule(): { whole: boolean; moved: boolean } {
        if (!this.due) requestAnimationFrame((now) => this.frame(now));
        return (this.due ??= { whole: false, moved: false });
    }

    private watchSize(): void {
        const observer = new ResizeObserver(([entry]) => {
            const box = this.canvas.getBoundingClientRect();
            if (box.width === 0 || box.height === 0) return;
            const width = box.width * devicePixelRatio;
            const exact = entry.devicePixelContentBoxSize?.at(0);
            // Safari has no exact size, and an emulated screen gives a wrong one.
            this.size =
                exact && Math.abs(exact.inlineSize - width) < 2
                    ? { width: exact.inlineSize, height: exact.blockSize }
                    : { width: Math.round(width), height: Math.round(box.height * devicePixelRatio) };
            this.density = this.size.width / box.width;
            this.corner = { x: box.x, y: box.y };
            this.arrange();
        });
        const exact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
        observer.observe(this.canvas, { box: exact ? "device-pixel-content-box" : "content-box" });
    }

    private takeWorld(): void {
        const { width, height, wraps } = this.session.project.value;
        const resized = width !== this.camera.world.width || height !== this.camera.world.height;
        this.camera.world = { width, height, wraps };
        if (resized) this.camera.fitAtOnce();
        this.moved();
    }

    private arrange(): void {
        if (this.size.width === 0) return;
        this.camera.resize(Math.floor(this.size.width / this.origins.length), this.size.height);
        this.moved();
    }

    private frame(now: number): void {
        const { camera, canvas, session, size, due } = this;
        this.due = undefined;
        if (!due || size.width === 0) return;
        const gliding = camera.moving;
        const calm = gliding && matchMedia("(prefers-reduced-motion: reduce)").matches;
        camera.advance(calm ? Infinity : now - (this.lastFrameMs || now - 16));
        this.lastFrameMs = camera.moving ? now : 0;
        if (camera.moving) this.moved();
        if (due.moved) {
            this.moves.value++;
            clearTimeout(this.restTimer);
            this.restTimer = setTimeout(() => this.rested(), REST_MS);
        }
        if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);

        const picture = this.feeds[0].pictures.at(-1);
        const live = this.choices.bakes.value.length === 0;
        const quiet = !this.stroking && !session.aheadOfServer;
        const previewed = live && quiet && picture !== undefined && picture.revision >= session.revision;
        const scene = {
            project: session.project.value,
            sheets: session.sheets.value,
            panes: this.panes(),
            previewed,
        };
        if (!this.contextLost.value) this.renderer.draw(camera, scene, due.whole);
        this.picture.value = this.showsRelief ? picture : undefined;
        canvas.ariaBusy = String(
            this.showsRelief && (live ? !previewed : !this.feeds.every((feed) => feed.settled)),
        );
    }

    private get showsRelief(): boolean {
        return this.choices.view.value !== "paint" || this.choices.bakes.value.length > 0;
    }

    private panes(): Pane[] {
        const { view, tint, sheet, showsMarks, bakes, divide, layer } = this.choices;
        const { width } = this.size;
        const all = { left: 0, right: width, origin: 0 };
        if (bakes.value.length > 0) {
            const edges = bakes.value.length > 1 ? [0, Math.round(divide.value * width), width] : [0, width];
            return bakes.value.map((_, i) => {
                const { pictures } = this.feeds[i];
                return {
                    left: edges[i],
                    right: edges[i + 1],
                    origin: 0,
                    pictures,
                    stain: 0,
                    paint: 0,
                    fresh: 0,
                    marks: 0,
                };
            });
        }
        const marks = sheet.value === "overlay" ? 1 : showsMarks.value ? 0.45 : 0;
        const paint = { pictures: [], stain: 0, paint: 1, fresh: 1, marks };
        const { pictures } = this.feeds[0];
        // A diagnostic map is read by its colours, so it is never tinted.
        const tinted = view.value === "blend" && layer.value === "" ? tint.value : 0;
        const relief =
            pictures.length > 0 ? { pictures, stain: tinted, paint: 0, fresh: FRESH_OPACITY, marks } : paint;
        if (!this.sideBySide) return [{ ...all, ...(view.value === "paint" ? paint : relief) }];
        const origin = this.origins[1];
        return [
            { ...all, ...paint, right: origin },
            { ...all, ...relief, left: origin, origin },
        ];
    }

    private get overviewSide(): number {
        // In steps, so that a window being resized does not ask for a picture at every pixel.
        return clamp(
            Math.ceil(Math.max(this.size.width, this.size.height) / 256) * 256,
            512,
            LARGEST_OVERVIEW,
        );
    }

    private rested(): void {
        const { camera } = this;
        const rect = camera.inSight;
        const onScreen = ({ width, height }: { width: number; height: number }) =>
            Math.ceil(Math.max(width, height) * camera.scale);
        const magnified = rect && onScreen(camera.world) > 1.1 * this.overviewSide;
        this.close = magnified ? { rect, side: Math.min(onScreen(rect), LARGEST_PICTURE) } : undefined;
        this.askForPictures();
    }

    private askForPictures(): void {
        const { session, choices, close } = this;
        const preview = session.online.value ? session.status.value?.preview : undefined;
        const layer = choices.layer.value || preview?.layers.at(0)?.name;
        const subjects = choices.bakes.value.length > 0 ? choices.bakes.value : [""];
        this.feeds.forEach((feed, i) => {
            const bake = subjects.at(i);
            const drawable = bake || (bake === "" && preview?.serial);
            if (!preview || !layer || !drawable || !this.showsRelief || this.size.width === 0)
                return feed.want(undefined);
            const readings = session.readings.value;
            const { serial, revision, state } = preview;
            const subject = bake
                ? { bake, version: `${readings}`, revision: -1, solving: false }
                : { version: `${readings} ${serial}`, revision, solving: state === "solving" };
            feed.want({ layer, ...subject, side: this.overviewSide, close });
        });
    }
}
