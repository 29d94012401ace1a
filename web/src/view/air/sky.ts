// The clear sky: its tables, and the background that is drawn from them.
import * as THREE from "three";
import { direction, type Stage } from "../stage";
import { type Atmosphere, horizonAt, type Table } from "./atmosphere";
import atmosphereShader from "./atmosphere.glsl";
import { type Daylight, MOON_LUX, NIGHT_SKY, SUN_LUX } from "./daylight";
import { hazeChunk, lightUniforms } from "./light";
import { floatTarget, keptAsHalves, Pass, type Uniforms } from "./pass";
import { rayChunk, rayUniforms } from "./rays";
import skyShader from "./sky.glsl";
import tableShader from "./sky_table.glsl";

const { degToRad, clamp, smoothstep } = THREE.MathUtils;
const [TABLE_WIDTH, TABLE_HEIGHT] = [160, 64];
const HIGHEST_TABLE_M = 60_000;
const SUN_STERADIANS = 6.8e-5;
const MAGNITUDE_0_LUX = 2.5e-6;
/** A star is drawn as if a pixel were always this large, so the night looks the same at any size. */
const STAR_STERADIANS = 2e-6;

export class Sky {
    /** For atmosphere.glsl. */
    readonly tables: Uniforms;
    private readonly table = floatTarget(TABLE_WIDTH, TABLE_HEIGHT, { wrapS: THREE.RepeatWrapping });
    private readonly tablePass: Pass;
    private readonly background: Pass;
    private readonly limb: Pass;
    private tabled = "";
    private readonly tableUniforms = {
        viewerHeight: { value: 0 },
        tableSize: { value: new THREE.Vector2(TABLE_WIDTH, TABLE_HEIGHT) },
        bodyDirections: { value: [] as THREE.Vector3[] },
        bodyColours: { value: [] as THREE.Vector3[] },
        nightColour: { value: new THREE.Vector3() },
        plainSky: { value: new THREE.Vector4() },
    };
    private readonly uniforms = {
        sunDirection: { value: new THREE.Vector3() },
        moonDirection: { value: new THREE.Vector3() },
        discs: { value: new THREE.Vector2() },
        toStars: { value: new THREE.Matrix3() },
        starlight: { value: new THREE.Vector2() },
        limb: { value: new THREE.Vector2() },
        pixel: { value: 1 },
    };

    constructor(
        private readonly stage: Stage,
        atmosphere: Atmosphere,
    ) {
        const upload = ({ values, width, height }: Table) => ({
            value: keptAsHalves(new THREE.DataTexture(values, width, height), "RGBA16F"),
        });
        this.tables = { airDepths: upload(atmosphere.depths), airGlows: upload(atmosphere.glows) };
        this.tablePass = new Pass([hazeChunk, atmosphereShader, tableShader], {
            ...this.tables,
            ...this.tableUniforms,
            airZero: lightUniforms.airZero,
        });
        const chunks = [hazeChunk, rayChunk, atmosphereShader, skyShader];
        const uniforms = { ...lightUniforms, ...rayUniforms, ...this.tables, ...this.uniforms };
        this.background = new Pass(chunks, uniforms, { depthTest: true });
        this.limb = new Pass(chunks, uniforms, { transparent: true });
        lightUniforms.airSkyTable.value = this.table.texture;
    }

    /** Makes `clearSky` that of a viewer at this height in the scene. */
    drawTable(day: Daylight, height: number): void {
        const uniforms = this.tableUniforms;
        const stored = day.exposure / day.stored;
        uniforms.viewerHeight.value = clamp(
            Math.round(height - this.stage.world.sea_level_m),
            1,
            HIGHEST_TABLE_M,
        );
        uniforms.bodyDirections.value = day.bodies.map((body) => body.direction);
        uniforms.bodyColours.value = day.bodies.map((body) => body.colour.clone().multiplyScalar(stored));
        uniforms.nightColour.value.copy(NIGHT_SKY).multiplyScalar(stored);
        const plain = day.plainSky?.clone().multiplyScalar(stored);
        uniforms.plainSky.value.set(plain?.x ?? 0, plain?.y ?? 0, plain?.z ?? 0, plain ? 1 : 0);
        const wanted = JSON.stringify(uniforms);
        if (wanted !== this.tabled) this.tablePass.draw(this.stage.renderer, this.table);
        this.tabled = wanted;
    }

    /** Fills the pixels of `target` in which nothing has been drawn. */
    drawBackground(day: Daylight, target: THREE.WebGLRenderTarget): void {
        const { state, renderer, camera, size } = this.stage;
        const { uniforms } = this;
        const exposure = day.plainSky ? 0 : day.exposure;
        uniforms.sunDirection.value = direction(state.sun.direction);
        uniforms.moonDirection.value = direction(state.moon.direction);
        // At night the true moon would be a blot of glare, with no phase and no seas.
        uniforms.discs.value.set(SUN_LUX, MOON_LUX).multiplyScalar(exposure / SUN_STERADIANS);
        uniforms.discs.value.y /= 1 + uniforms.discs.value.y / 12;
        // The eye finds stars that a camera exposed for moonlight would lose.
        const dark =
            Math.max(exposure, Math.min(8 * exposure, 40)) * (1 - smoothstep(state.sun.altitude_deg, -5, -3));
        uniforms.starlight.value.set(
            (dark * MAGNITUDE_0_LUX) / STAR_STERADIANS,
            1.2 * NIGHT_SKY.y * Math.min(dark, exposure),
        );
        uniforms.pixel.value = 2 / (size.y * Math.min(camera.projectionMatrix.elements[5], 1e3));

        const latitude = degToRad(state.latitude_deg);
        const pole = new THREE.Vector3(0, Math.sin(latitude), -Math.cos(latitude));
        const equinox = new THREE.Vector3(0, Math.cos(latitude), Math.sin(latitude));
        equinox.applyAxisAngle(pole, -degToRad(state.air.sidereal_deg));
        const axes = new THREE.Matrix4().makeBasis(equinox, pole.clone().cross(equinox), pole);
        uniforms.toStars.value.setFromMatrix4(axes).transpose();
        uniforms.limb.value.set(0, 1);
        this.background.choose({ STARS: dark > 0 }).draw(renderer, target);
    }

    /** The world is flat, but from above the clouds the sky closes round it as it does round a planet. */
    drawLimb(target: THREE.WebGLRenderTarget): void {
        const { camera, renderer, world } = this.stage;
        const height = Math.max(camera.position.y - world.sea_level_m, 1);
        const share = smoothstep(height, 10_000, 20_000);
        if (share === 0 || camera instanceof THREE.OrthographicCamera) return;
        const horizon = horizonAt(height);
        this.uniforms.limb.value.set(share * horizon, Math.max(horizon / horizonAt(HIGHEST_TABLE_M), 1));
        this.limb.choose({ LIMB: true, STARS: this.uniforms.starlight.value.x > 0 }).draw(renderer, target);
    }
}
