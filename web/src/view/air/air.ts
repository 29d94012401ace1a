// The frame's passes, in their order. See docs/viewer-sky.md.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Pipeline, Stage } from "../stage";
import { Atmosphere } from "./atmosphere";
import { Bolt } from "./bolt";
import { Cascades } from "./cascades";
import { Clouds } from "./clouds";
import { Daylight } from "./daylight";
import { Dome, FRAMES_PER_DOME } from "./dome";
import { Finish } from "./finish";
import { behindChunk, behindUniforms, lightUniforms } from "./light";
import { Particles } from "./particles";
import { floatTarget, Pass } from "./pass";
import { aimRays } from "./rays";
import { Relief } from "./relief";
import { Sky } from "./sky";
import { Volumes } from "./volumes";

const COPY = `
    void main() {
        gl_FragColor = vec4(colourBehind(uvHere), 1.0);
        gl_FragDepth = textureLod(airBehindDepth, uvHere, 0.0).r;
    }`;

/** In degrees. Further than this in one frame, the sun has been put somewhere else. */
const SUN_JUMP = 8;

function sceneTarget(samples: number): THREE.WebGLRenderTarget {
    return floatTarget(1, 1, {
        depthBuffer: true,
        depthTexture: new THREE.DepthTexture(1, 1, THREE.FloatType),
        samples,
    });
}

function putBehind(target: THREE.WebGLRenderTarget): void {
    behindUniforms.airBehindColour.value = target.texture;
    behindUniforms.airBehindDepth.value = target.depthTexture;
}

export class Air implements Pipeline {
    /** The frame's light, before the tone curve. */
    readonly frame = floatTarget();
    /** That of the last frame. */
    day: Daylight | undefined;
    private readonly opaque: THREE.WebGLRenderTarget;
    private readonly withWater = sceneTarget(0);
    private readonly copy = new Pass([behindChunk, COPY], behindUniforms, {
        depthTest: true,
        depthWrite: true,
        depthFunc: THREE.AlwaysDepth,
    });
    private readonly atmosphere = new Atmosphere();
    private readonly sky: Sky;
    private readonly clouds: Clouds;
    private readonly relief: Relief;
    private readonly cascades: Cascades;
    private readonly dome: Dome;
    private readonly volumes: Volumes;
    /** They hide behind the scene by reading its depth. */
    private readonly sprites = new THREE.Scene();
    private readonly particles: Particles;
    private readonly bolt: Bolt;
    private readonly finish: Finish;
    private last = { scene: "", view: "", sun_deg: NaN };
    /** Frames that the dome and the clouds' history still need, though nothing moves. */
    private unsettled = 0;

    constructor(private readonly stage: Stage) {
        stage.renderer.autoClear = false;
        this.opaque = sceneTarget(byQuality(stage.quality, 0, 0, 4));
        this.sky = new Sky(stage, this.atmosphere);
        this.clouds = new Clouds(stage);
        this.relief = new Relief(stage);
        this.cascades = new Cascades(stage);
        this.dome = new Dome(stage, this.sky, this.clouds);
        this.volumes = new Volumes(stage, this.sky, this.clouds, this.relief);
        this.particles = new Particles(stage, this.sprites);
        this.bolt = new Bolt(stage, this.sprites);
        this.finish = new Finish(stage);
    }

    update(): void {
        aimRays(this.stage);
        this.clouds.update();
        this.relief.update();
    }

    ready(): boolean {
        return this.clouds.ready() && this.relief.ready();
    }

    render(): void {
        const { renderer, camera, size, look } = this.stage;
        const afresh = this.noteChanges();
        const day = (this.day = new Daylight(this.stage, this.atmosphere));
        day.publish();
        this.clouds.prepare(day, afresh);
        this.relief.prepare(day.key.direction, afresh);
        const shines = look.on("shadows") && lightUniforms.airBeamHigh.value.x > 0 && !day.sunless;
        this.cascades.draw(shines ? day.key.direction : undefined);
        this.dome.draw(day, afresh);
        this.sky.drawTable(day, lightUniforms.airEye.value.y);

        for (const target of [this.opaque, this.withWater, this.frame]) target.setSize(size.x, size.y);
        renderer.setRenderTarget(this.opaque);
        renderer.clearDepth();
        renderer.render(this.stage.opaque, camera);
        this.sky.drawBackground(day, this.opaque);

        putBehind(this.opaque);
        this.copy.draw(renderer, this.withWater);
        renderer.render(this.stage.water, camera);

        putBehind(this.withWater);
        this.volumes.draw(this.frame, afresh);
        this.sky.drawLimb(this.frame);
        this.particles.update();
        this.bolt.update();
        renderer.render(this.sprites, camera);
        this.finish.draw(this.frame.texture, day.grade);
    }

    /** Whether what earlier frames left is of no use. It asks for more frames until all has caught up. */
    private noteChanges(): boolean {
        const { state, camera, capturing, look } = this.stage;
        const scene = `${state.scene} ${this.clouds.ready()}`;
        const view = [...camera.matrixWorld.elements, state.seconds, state.changes, look.values].join();
        const { last } = this;
        this.last = { scene, view, sun_deg: state.sun.altitude_deg };
        this.unsettled = view === last.view ? this.unsettled - 1 : FRAMES_PER_DOME;
        if (this.unsettled > 0 && !capturing) this.stage.invalidate();
        return (
            capturing || scene !== last.scene || Math.abs(state.sun.altitude_deg - last.sun_deg) > SUN_JUMP
        );
    }
}
