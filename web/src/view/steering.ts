// The mouse, touch and keys that move the camera.
import { Vector3 } from "three";
import { isTyping } from "../common/dom";
import { circles } from "./pose";
import type { Rig } from "./rig";

/** Right, up and ahead, by the key's place, so that any layout has them under one hand. */
const WAYS: Record<string, [number, number, number] | undefined> = {
    KeyW: [0, 0, 1],
    KeyS: [0, 0, -1],
    KeyA: [-1, 0, 0],
    KeyD: [1, 0, 0],
    KeyE: [0, 1, 0],
    KeyQ: [0, -1, 0],
};
/** Right and up, in degrees a second. */
const TURNS: Record<string, [number, number] | undefined> = {
    ArrowLeft: [-70, 0],
    ArrowRight: [70, 0],
    ArrowUp: [0, 50],
    ArrowDown: [0, -50],
};
const CLICK_PX = 4;

export class Steering {
    /** Hears a click that was no drag, from -1 to 1 across the picture. */
    onClick: (x: number, y: number) => void = () => undefined;
    private readonly held = new Set<string>();
    private hurried = false;
    private dragged_px = 0;

    constructor(
        private readonly canvas: HTMLCanvasElement,
        private readonly rig: Rig,
        private readonly moved: () => void,
    ) {
        canvas.addEventListener("contextmenu", (event) => event.preventDefault());
        canvas.addEventListener("pointerdown", (event) => {
            canvas.setPointerCapture(event.pointerId);
            this.dragged_px = 0;
        });
        canvas.addEventListener("pointermove", (event) => this.drag(event));
        canvas.addEventListener("pointerup", (event) => this.release(event));
        canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
        addEventListener("keydown", (event) => this.press(event));
        addEventListener("keyup", (event) => {
            this.hurried = event.shiftKey;
            this.held.delete(event.code);
        });
        addEventListener("blur", () => this.held.clear());
    }

    /** Applies the keys that are held. */
    step(seconds: number): void {
        for (const code of this.held) {
            const [way, turn] = [WAYS[code], TURNS[code]];
            if (way) this.rig.travel(new Vector3(...way), seconds * (this.hurried ? 4 : 1));
            if (turn) this.rig.turn(turn[0] * seconds, turn[1] * seconds);
            this.moved();
        }
    }

    private press(event: KeyboardEvent): void {
        this.hurried = event.shiftKey;
        if (isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
        // Arrows belong to whichever control has the focus.
        const free = event.target === document.body || event.target === this.canvas;
        if (!WAYS[event.code] && !(TURNS[event.code] && free)) return;
        event.preventDefault();
        this.held.add(event.code);
    }

    private drag(event: PointerEvent): void {
        if (!this.canvas.hasPointerCapture(event.pointerId)) return;
        this.dragged_px += Math.hypot(event.movementX, event.movementY);
        if (this.dragged_px < CLICK_PX) return;
        const [x, y] = [event.movementX, event.movementY].map((px) => px / this.canvas.clientHeight);
        const { mode, fov_deg } = this.rig.pose;
        if (event.buttons !== 1 || event.shiftKey) this.rig.slide(-x, y);
        else if (circles(mode)) this.rig.turn(180 * x, -120 * y);
        else this.rig.turn(-fov_deg * x, fov_deg * y);
        this.moved();
    }

    private release(event: PointerEvent): void {
        if (this.dragged_px >= CLICK_PX || event.button !== 0) return;
        const { clientWidth, clientHeight } = this.canvas;
        this.onClick((2 * event.offsetX) / clientWidth - 1, 1 - (2 * event.offsetY) / clientHeight);
    }

    private scroll(event: WheelEvent): void {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        this.rig.approach(-pixels / 700);
        this.moved();
    }
}
