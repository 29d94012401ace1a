// The uniforms of the ground's materials: noise.glsl, weather.glsl and covers.glsl say what each one means.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";

const PACK_STEPS = 32;
const NOISE_PERIOD_M = 4096;

export class Dressing {
    /**
     * For whoever draws trees: the `groundDistance` at which the painted woods begin and at which they are whole,
     * the broadleaves' share of leaf, and how far that has turned.
     */
    readonly woods = new THREE.Vector4(150, 400, 1, 0);
    readonly uniforms;
    private readonly own = {
        ground_origin: { value: new THREE.Vector4() },
        ground_zero: { value: 0 },
        ground_detail: { value: 1 },
        ground_blur: { value: 1 },
        ground_packs: { value: new Float32Array(2 * PACK_STEPS) },
        ground_ladder: { value: new THREE.Vector2() },
        ground_grade: { value: new THREE.Vector4(1, 1, 1, 1) },
        ground_wind: { value: new THREE.Vector2() },
        ground_rain: { value: new THREE.Vector2() },
        ground_woods: { value: this.woods },
    };
    private scene: number | undefined;

    constructor(private readonly stage: Stage) {
        this.uniforms = { ...this.own, ...stage.map("ground").uniforms };
        this.own.ground_blur.value = byQuality(stage.quality, 1.7, 1, 1);
        const { lowest_m, highest_m } = stage.world;
        this.own.ground_ladder.value.set(lowest_m, (PACK_STEPS - 1) / Math.max(highest_m - lowest_m, 1));
    }

    /** `shift` is the scene's origin among the tiles. */
    update(shift: THREE.Vector2): void {
        const { own } = this;
        const { look, state } = this.stage;
        const wrapped = (at: number): number => at - NOISE_PERIOD_M * Math.round(at / NOISE_PERIOD_M);
        own.ground_origin.value.set(shift.x, shift.y, wrapped(shift.x), wrapped(shift.y));
        own.ground_detail.value = look.on("detail") ? 1 : 0;
        own.ground_grade.value
            .set(...(look.triple("tint") ?? [1, 1, 1]), look.number("saturation", 1))
            .clampScalar(0, Infinity);
        own.ground_packs.value.set(state.packs);
        const { precipitation_mm_h, snow_fraction } = state.weather;
        own.ground_rain.value.set(
            precipitation_mm_h * (1 - snow_fraction),
            this.stage.uniforms.seconds.value,
        );

        // Ripples and drifts take hours to form, so they do not swing with the wind.
        if (state.scene === this.scene) return;
        this.scene = state.scene;
        const angle = Math.atan2(state.weather.wind_m_s[1], state.weather.wind_m_s[0]);
        own.ground_wind.value
            .set(Math.cos(angle), Math.sin(angle))
            .multiplyScalar(6)
            .round()
            .divideScalar(16);
    }
}
