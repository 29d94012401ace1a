// Draws a world, frame after frame or as one finished picture.
import type * as THREE from "three";
import { messageOf } from "../common/text";
import { Link } from "./link";
import { showNotice } from "./notice";
import { makeParts } from "./parts";
import { type Pose, writePose } from "./pose";
import { byQuality } from "./quality";
import { Rig } from "./rig";
import { findPose, namesPicture, setScene } from "./scene";
import { fitPicture, reportShaderErrors } from "./screen";
import { Refusal } from "./server";
import type { Part, Pipeline, Stage } from "./stage";
import { Steering } from "./steering";

/** The page's time runs no further ahead of the runtime's than this. */
const MOST_AHEAD_S = 0.1;

export class WorldView {
    readonly rig: Rig;
    readonly link: Link;
    readonly steering: Steering;
    readonly parts: Part[];
    /** Of the last frame, shadow passes included. */
    drawn = { triangles: 0, calls: 0, frames: 0 };
    private readonly pipeline: Pipeline;
    /** A still is drawn only as a capture. Moving the camera or starting the clock ends it. */
    private still: boolean;
    private busy = false;
    private stale = true;
    private last_ms = 0;
    private failure: Error | undefined;

    constructor(
        readonly stage: Stage,
        pose: Pose,
    ) {
        this.still = namesPicture(stage.look.values) && !stage.look.values.has("resume");
        stage.invalidate = () => (this.stale = true);
        stage.fail = (error) => this.fail(error);
        stage.renderer.info.autoReset = false;
        reportShaderErrors(stage.renderer, stage.fail);
        this.rig = new Rig(stage, pose);
        this.link = new Link(stage);
        this.steering = new Steering(stage.renderer.domElement, this.rig, () => this.wake());
        this.fit();
        this.rig.place();
        ({ pipeline: this.pipeline, parts: this.parts } = makeParts(stage));
    }

    async start(): Promise<void> {
        addEventListener("resize", () => this.wake());
        requestAnimationFrame((now) => this.tick(now));
        if (this.still && !this.stage.look.values.has("wait")) await this.capture(() => undefined);
    }

    /** Ends a still. */
    wake(): void {
        this.still = false;
        this.stale = true;
    }

    /** The address of what is shown. */
    address(): URLSearchParams {
        const { state, look } = this.stage;
        const address = new URLSearchParams(look.values);
        for (const name of ["token", "resume", "play", "wait"]) address.delete(name);
        if (this.still) return address;
        address.set("preset", state.weather.preset);
        address.set("climate", state.climate);
        address.set("date", state.date);
        address.set("hour", (Math.floor(state.hour * 1000) / 1000).toString());
        writePose(address, this.rig.pose, this.rig.surfaceUnder(this.rig.pose.anchor) ?? 0);
        return address;
    }

    /** Sets up the scene of an address, for `capture`. With `resume` only the camera and the look change. */
    async goTo(address: URLSearchParams): Promise<void> {
        this.still = true;
        this.stage.look.values = address;
        this.rig.pose = await findPose(address, this.stage.world);
        this.stage.state = await setScene(address, this.rig.pose);
    }

    /** Waits until nothing is missing, draws one finished picture, and calls `read` while the canvas holds it. */
    async capture<T>(read: (canvas: HTMLCanvasElement) => T): Promise<T> {
        const { stage, link } = this;
        const { changes } = stage.state;
        this.failure = undefined;
        this.busy = stage.capturing = true;
        try {
            // Twice in a row, since the last data to arrive may move the camera or call for more.
            for (let readyFor = 0, updated_ms = -Infinity; readyFor < 2;) {
                await new Promise((go) => setTimeout(go, readyFor > 0 ? 0 : 40));
                if (link.lost) throw new Error("The studio has stopped answering.");
                if (link.changes < changes) continue;
                // An update is dear, and of little use until something has come.
                if (readyFor === 0 && !this.stale && performance.now() < updated_ms + 500) continue;
                [this.stale, updated_ms] = [false, performance.now()];
                this.update(stage.state.seconds);
                this.throwFailure();
                readyFor = this.parts.every((part) => part.ready()) ? readyFor + 1 : 0;
            }
            this.draw();
            this.throwFailure();
            return read(stage.renderer.domElement);
        } finally {
            this.busy = stage.capturing = false;
            this.stale = true;
        }
    }

    /** Draws a frame as the live view does, with whatever has arrived. */
    frame(seconds = this.stage.state.seconds): void {
        this.update(seconds);
        this.draw();
    }

    /** In the world. */
    focus(): THREE.Vector3 {
        return this.rig.pose.anchor;
    }

    private tick(now_ms: number): void {
        requestAnimationFrame((next) => this.tick(next));
        const seconds = Math.min((now_ms - this.last_ms) / 1000, 0.25);
        this.last_ms = now_ms;
        if (this.busy) return;
        this.steering.step(seconds);
        if (this.still) return;
        const { state } = this.stage;
        const running = state.running && !this.link.lost;
        if (this.rig.follow(seconds)) this.stale = true;
        this.link.follow(this.focus());
        if (!this.stale && !running) return;
        this.stale = false;
        const ahead = running ? Math.min((performance.now() - this.link.heard_ms) / 1000, MOST_AHEAD_S) : 0;
        this.frame(state.seconds + ahead);
        if (!this.parts.every((part) => part.ready())) this.stale = true;
    }

    private update(seconds: number): void {
        this.fit();
        this.stage.uniforms.seconds.value = seconds;
        this.rig.place();
        for (const part of this.parts) part.update();
    }

    private draw(): void {
        const { info } = this.stage.renderer;
        info.reset();
        for (const part of this.parts) part.prepare?.();
        this.pipeline.render();
        this.drawn = {
            triangles: info.render.triangles,
            calls: info.render.calls,
            frames: this.drawn.frames + 1,
        };
    }

    private fit(): void {
        const { renderer, look, quality, size } = this.stage;
        fitPicture(renderer, size, look.values, Math.min(devicePixelRatio, byQuality(quality, 0.75, 1, 2)));
    }

    private fail(error: unknown): void {
        this.failure = error instanceof Error ? error : new Error(String(error));
        // A request that found no server is a TypeError, and the link says more about that.
        if (this.link.lost || (error instanceof TypeError && /fetch|network|load/i.test(error.message)))
            return;
        if (!(error instanceof Refusal)) console.error(error);
        showNotice(messageOf(error), 8);
    }

    private throwFailure(): void {
        if (this.failure) throw this.failure;
    }
}
