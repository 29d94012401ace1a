// Clouds, valley mist and light shafts: marched at a lower resolution, gathered over frames, and laid over the scene.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import accumulateShader from "./accumulate.glsl";
import { cloudChunk, type Clouds } from "./clouds";
import layShader from "./lay_volumes.glsl";
import { hazeChunk, lightChunk, lightUniforms } from "./light";
import { floatTarget, Pass } from "./pass";
import { rayChunk, rayUniforms } from "./rays";
import type { Relief } from "./relief";
import type { Sky } from "./sky";
import marchShader from "./volumes.glsl";

const GOLDEN = 0.618034;

export class Volumes {
    private readonly fresh = floatTarget();
    private histories = [floatTarget(), floatTarget()];
    private readonly march: Pass;
    private readonly accumulate: Pass;
    private readonly lay: Pass;
    private readonly origin = new THREE.Vector3();
    private readonly uniforms = {
        jitterTurn: { value: 0 },
        texels: { value: new THREE.Vector2() },
        shaftSamples: { value: 0 },
        mist: { value: new THREE.Vector3() },
        mistShift: { value: new THREE.Vector3() },
        fresh: { value: this.fresh.texture },
        history: { value: this.histories[0].texture },
        weight: { value: 1 },
        toHistory: { value: new THREE.Matrix4() },
        moving: { value: false },
        volumes: { value: this.histories[0].texture },
    };

    constructor(
        private readonly stage: Stage,
        sky: Sky,
        private readonly clouds: Clouds,
        private readonly relief: Relief,
    ) {
        const shared = { ...lightUniforms, ...rayUniforms, ...this.uniforms };
        const marching = { ...shared, ...sky.tables, ...clouds.uniforms, ...relief.uniforms };
        this.march = new Pass([lightChunk, rayChunk, cloudChunk, marchShader], marching);
        this.accumulate = new Pass([hazeChunk, rayChunk, accumulateShader], shared);
        this.lay = new Pass([hazeChunk, rayChunk, layShader], shared);
    }

    /** Reads the scene through `behindUniforms`. */
    draw(target: THREE.WebGLRenderTarget, afresh: boolean): void {
        const { renderer, size, quality, capturing, look, origin, state } = this.stage;
        const { uniforms, fresh } = this;
        const coarseness = capturing ? byQuality(quality, 2, 2, 1) : byQuality(quality, 3, 2, 2);
        const { x: width, y: height } = size.clone().divideScalar(coarseness).ceil();
        uniforms.texels.value.set(width, height);
        const resized = fresh.width !== width || fresh.height !== height;
        for (const each of [fresh, ...this.histories]) each.setSize(width, height);

        const mist = this.relief.uniforms.valleys.value
            ? THREE.MathUtils.clamp(look.number("mist", 0), 0, 1)
            : 0;
        uniforms.mist.value.set(mist, this.relief.highestValley + 70, byQuality(quality, 80, 120, 160));
        const [east, south] = state.weather.wind_drift_m;
        uniforms.mistShift.value.set(origin.x - 0.3 * east, 0, origin.z - 0.3 * south);
        uniforms.shaftSamples.value = look.on("shafts", this.clouds.shown) ? byQuality(quality, 0, 8, 12) : 0;
        this.march.choose({ CLOUDS: this.clouds.shown, MIST: mist > 0 });
        const moved = origin.clone().sub(this.origin);
        uniforms.toHistory.value.multiply(new THREE.Matrix4().makeTranslation(moved));
        uniforms.moving.value = !capturing;

        // A capture gathers in one frame what the live view gathers over many.
        if (capturing) {
            const rounds = this.clouds.shown || mist > 0 ? byQuality(quality, 2, 2, 3) : 1;
            for (let round = 0; round < rounds; round++) this.gather(round / rounds, 1 / (round + 1));
        } else {
            const weight = afresh || resized ? 1 : state.flashes.length > 0 ? 0.6 : 0.1;
            this.gather((uniforms.jitterTurn.value + GOLDEN) % 1, weight);
        }
        uniforms.toHistory.value.copy(rayUniforms.airToScreen.value);
        this.origin.copy(origin);

        uniforms.volumes.value = this.histories[0].texture;
        this.lay.draw(renderer, target);
    }

    private gather(jitter: number, weight: number): void {
        const { uniforms } = this;
        const [last, next] = this.histories;
        uniforms.jitterTurn.value = jitter;
        this.march.draw(this.stage.renderer, this.fresh);
        uniforms.history.value = last.texture;
        uniforms.weight.value = weight;
        this.accumulate.draw(this.stage.renderer, next);
        this.histories = [next, last];
    }
}
