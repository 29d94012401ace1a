/** Which part of the world a pane shows. The world is measured in the painting's pixels, a pane in the screen's. */

import { clamp, modulo, type Point, type Rect } from "./sheet";

const CLOSEST = 64;
/** A zoom covers all but 1/e of its way in this time. */
const EASE_MS = 55;

export class Camera {
    world = { width: 1, height: 1, wraps: false };
    /** The screen's pixels to one of the painting's. */
    scale = 1;
    private pane = { width: 1, height: 1 };
    private centre: Point = { x: 0, y: 0 };
    /** Where a glide ends, and the point of the world that it holds, or brings, under a point of the pane. */
    private glide?: { scale: number; held: Point; at: Point };
    /** Until the user moves it, the view keeps the whole world in a pane that changes size. */
    private fitted = true;

    get moving(): boolean {
        return this.glide !== undefined;
    }

    get middle(): Point {
        return { x: this.pane.width / 2, y: this.pane.height / 2 };
    }

    /** The whole pixels of the world that the pane shows, if any. They may run east across the seam. */
    get inSight(): Rect | undefined {
        const { width, height, wraps } = this.world;
        const from = this.toWorld({ x: 0, y: 0 });
        const to = this.toWorld({ x: this.pane.width, y: this.pane.height });
        const [left, top] = [
            Math.floor(wraps ? from.x : Math.max(from.x, 0)),
            Math.floor(Math.max(from.y, 0)),
        ];
        const rect = {
            x: modulo(left, width),
            y: top,
            width: Math.ceil(Math.min(to.x, wraps ? left + width : width)) - left,
            height: Math.ceil(Math.min(to.y, height)) - top,
        };
        return rect.width > 0 && rect.height > 0 ? rect : undefined;
    }

    /** The same, unless it is all the world. */
    get closeUp(): Rect | undefined {
        const rect = this.inSight;
        return rect?.width === this.world.width && rect.height === this.world.height ? undefined : rect;
    }

    toWorld({ x, y }: Point): Point {
        const { centre, middle, scale } = this;
        return { x: centre.x + (x - middle.x) / scale, y: centre.y + (y - middle.y) / scale };
    }

    toPane({ x, y }: Point): Point {
        const { centre, middle, scale } = this;
        return { x: middle.x + (x - centre.x) * scale, y: middle.y + (y - centre.y) * scale };
    }

    resize(width: number, height: number): void {
        if (width === this.pane.width && height === this.pane.height) return;
        this.pane = { width, height };
        if (this.fitted) this.fitAtOnce();
    }

    fit(): void {
        const { width, height, wraps } = this.world;
        if (wraps) this.centre.x = modulo(this.centre.x, width);
        this.glide = { scale: this.fittingScale(), held: { x: width / 2, y: height / 2 }, at: this.middle };
        this.fitted = true;
    }

    fitAtOnce(): void {
        this.fit();
        this.advance(Infinity);
    }

    zoomTo(scale: number, at: Point = this.middle): void {
        const fitting = this.fittingScale();
        scale = clamp(scale, Math.min(fitting / 2, 1), Math.max(fitting, CLOSEST));
        this.glide = { scale, held: this.toWorld(at), at };
        this.fitted = false;
    }

    zoomBy(factor: number, at?: Point): void {
        this.zoomTo((this.glide?.scale ?? this.scale) * factor, at);
    }

    pan(x: number, y: number): void {
        if (this.glide) this.glide.at = { x: this.glide.at.x + x, y: this.glide.at.y + y };
        this.centre = { x: this.centre.x - x / this.scale, y: this.centre.y - y / this.scale };
        this.fitted = false;
        this.keepWorldInSight();
    }

    advance(ms: number): void {
        if (!this.glide) return;
        const { scale, held, at } = this.glide;
        const from = this.toPane(held);
        const near = Math.abs(this.scale / scale - 1) < 0.004 && Math.hypot(from.x - at.x, from.y - at.y) < 1;
        const left = near ? 0 : Math.exp(-ms / EASE_MS);
        this.scale = scale * (this.scale / scale) ** left;
        this.centre = {
            x: held.x - (at.x + (from.x - at.x) * left - this.middle.x) / this.scale,
            y: held.y - (at.y + (from.y - at.y) * left - this.middle.y) / this.scale,
        };
        if (left > 0) return;
        this.glide = undefined;
        this.keepWorldInSight();
    }

    private fittingScale(): number {
        return 0.94 * Math.min(this.pane.width / this.world.width, this.pane.height / this.world.height);
    }

    private keepWorldInSight(): void {
        const slack = { x: (0.9 * this.middle.x) / this.scale, y: (0.9 * this.middle.y) / this.scale };
        if (!this.world.wraps) this.centre.x = clamp(this.centre.x, -slack.x, this.world.width + slack.x);
        this.centre.y = clamp(this.centre.y, -slack.y, this.world.height + slack.y);
    }
}
