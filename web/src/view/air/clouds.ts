// The clouds' textures and uniforms, and their shadow.
import * as THREE from "three";
import { byQuality } from "../quality";
import { getBytes } from "../server";
import type { Stage } from "../stage";
import atmosphereShader from "./atmosphere.glsl";
import densityShader from "./cloud_density.glsl";
import shadowShader from "./cloud_shadow.glsl";
import marchShader from "./clouds.glsl";
import type { Daylight } from "./daylight";
import { lightChunk, lightUniforms } from "./light";
import { Pass, smallness } from "./pass";

const { clamp, euclideanModulo } = THREE.MathUtils;

/** It follows `hazeChunk`. */
export const cloudChunk = [atmosphereShader, densityShader, marchShader].join("\n");

/** As the runtime holds the light of its own shadows. */
const LOWEST_LIGHT = Math.sin(THREE.MathUtils.degToRad(6));
const FRAMES_PER_SHADOW = 6;

function repeating<T extends THREE.Texture>(texture: T, format: THREE.PixelFormat): T {
    const [filter, wrap] = [THREE.LinearFilter, THREE.RepeatWrapping];
    const sampling = { minFilter: filter, magFilter: filter, wrapS: wrap, wrapT: wrap, wrapR: wrap };
    return Object.assign(texture, sampling, { format, needsUpdate: true });
}

export class Clouds {
    readonly uniforms = {
        cloudMap: { value: null as THREE.Texture | null },
        cloudBillows: { value: null as THREE.Texture | null },
        cloudDetail: { value: null as THREE.Texture | null },
        cloudShift: { value: new THREE.Vector3() },
        cloudScales: { value: new THREE.Vector3() },
        cloudFocus: { value: new THREE.Vector4() },
        cloud: { value: {} },
        cloudBeam: { value: new THREE.Vector4() },
        cloudSky: { value: new THREE.Vector3() },
        cloudGround: { value: new THREE.Vector3() },
        cloudCover: { value: new THREE.Vector4() },
        cloudEffort: { value: new THREE.Vector2() },
        cloudLightSamples: { value: 0 },
    };
    private readonly shadow = new THREE.WebGLRenderTarget(1, 1, {
        format: THREE.RedFormat,
        depthBuffer: false,
    });
    private readonly shadowPass = new Pass([lightChunk, densityShader, shadowShader], {
        ...this.uniforms,
        airCloudShadowFrame: lightUniforms.airCloudShadowFrame,
        airZero: lightUniforms.airZero,
    });
    /** In the tiles, so that the shadow drifts on between refreshes. */
    private readonly shadowCentre = new THREE.Vector2();
    private shadowAge = Infinity;
    private period_m = 1;
    private asking = false;

    constructor(private readonly stage: Stage) {
        lightUniforms.airCloudShadow.value = this.shadow.texture;
    }

    update(): void {
        if (this.ready() || this.asking) return;
        this.asking = true;
        getBytes("air/clouds")
            .then((bytes) => this.receive(bytes))
            .catch(this.stage.fail)
            .finally(() => (this.asking = false));
    }

    ready(): boolean {
        return this.uniforms.cloudMap.value !== null;
    }

    get shown(): boolean {
        return this.ready() && this.stage.look.on("clouds");
    }

    /** Sets the uniforms, and keeps the shadow current. `afresh` forgets what earlier frames made. */
    prepare(day: Daylight, afresh: boolean): void {
        const { state, look, origin, quality, focus, renderer } = this.stage;
        const { uniforms, period_m, shown } = this;
        const { clouds } = state.air;
        uniforms.cloud.value = { ...clouds, extinction: shown ? clouds.extinction : 0 };
        const near = (shift: number): number =>
            euclideanModulo(shift + period_m / 2, period_m) - period_m / 2;
        const shift = uniforms.cloudShift.value;
        shift.set(
            near(origin.x - clouds.drift_m[0]),
            near(-clouds.base_m - clouds.boil_m),
            near(origin.z - clouds.drift_m[1]),
        );

        const aloft = Math.max(lightUniforms.airEye.value.y - clouds.top_m, 0);
        uniforms.cloudFocus.value.set(focus.x, focus.z, aloft, 1 - day.deck);

        const beam = day.key.colour.clone().multiplyScalar(day.exposure);
        uniforms.cloudBeam.value.set(beam.x, beam.y, beam.z, day.ownKey ? 0 : 1);
        // The side of a heap that the eye sees in shade faces away from the glow.
        uniforms.cloudSky.value
            .lerpVectors(day.zenithLux, day.skyLux, day.deck)
            .multiplyScalar(day.exposure / Math.PI);
        uniforms.cloudGround.value.copy(day.groundLux).multiplyScalar((0.1 * day.exposure) / Math.PI);
        uniforms.cloudCover.value.set(state.weather.cloud_cover, day.deck, clouds.diffuse, day.transmittance);
        const steps = clamp(look.number("cloud_steps", byQuality(quality, 32, 48, 64)), 8, 1024);
        uniforms.cloudEffort.value.set(steps, byQuality(quality, 32_000, 44_000, 60_000));
        uniforms.cloudLightSamples.value = byQuality(quality, 4, 5, 6);

        lightUniforms.airCloudLayer.value.set(
            clouds.base_m,
            clouds.top_m,
            shown ? 1 - state.weather.cloud_cover : 1,
        );
        const frame = lightUniforms.airCloudShadowFrame.value;
        if (afresh || ++this.shadowAge >= FRAMES_PER_SHADOW) {
            const { x, y, z } = day.key.direction;
            const up = Math.max(y, LOWEST_LIGHT);
            const run = new THREE.Vector2(x, z).setLength(Math.sqrt(Math.max(1 - up * up, 0)) / up);
            const rise = clouds.base_m - Math.min(focus.y, state.air.fog.floor_m);
            frame.set(focus.x + run.x * rise, focus.z + run.y * rise, run.x, run.y);
            this.shadowCentre.set(frame.x + shift.x, frame.y + shift.z);
            const side = shown ? byQuality(quality, 256, 384, 640) / smallness(this.stage) : 1;
            this.shadow.setSize(side, side);
            this.shadowPass.draw(renderer, this.shadow);
            this.shadowAge = 0;
        }
        frame.x = near(this.shadowCentre.x - shift.x);
        frame.y = near(this.shadowCentre.y - shift.z);
    }

    /** As src/view/air_routes.hpp lays it out. */
    private receive(bytes: ArrayBuffer): void {
        const head = new Float32Array(bytes, 0, 7);
        const [mapSide, billowSide, detailSide, map_m, billow_m, detail_m, period_m] = head;
        let at = head.byteLength;
        const take = (count: number) => new Uint8Array(bytes, (at += count) - count, count);
        const cube = (side: number) =>
            repeating(new THREE.Data3DTexture(take(side ** 3), side, side, side), THREE.RedFormat);
        const { uniforms } = this;
        uniforms.cloudMap.value = repeating(
            new THREE.DataTexture(take(2 * mapSide ** 2), mapSide, mapSide),
            THREE.RGFormat,
        );
        uniforms.cloudBillows.value = cube(billowSide);
        uniforms.cloudDetail.value = cube(detailSide);
        uniforms.cloudScales.value.set(1 / map_m, 1 / billow_m, 1 / detail_m);
        this.period_m = period_m;
        this.stage.invalidate();
    }
}
