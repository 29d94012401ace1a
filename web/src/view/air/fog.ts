// The weather's fog: its layers, and what it does to the light.
import * as THREE from "three";
import type { Stage } from "../stage";
import type { Weather } from "../state";
import { vector } from "./colour";
import { lightUniforms } from "./light";

const { clamp, lerp, smoothstep } = THREE.MathUtils;

const OCHRE = vector([1.06, 0.88, 0.68]);
const SLATE = vector([0.87, 1.02, 1.18]);

/** In mm/h. */
export function rainOf(weather: Weather): number {
    return weather.precipitation_mm_h * (1 - weather.snow_fraction);
}

export interface Fog {
    /** As `airFog`. */
    layers: THREE.Vector4;
    /** What it leaves of the beam at the ground. */
    beam: number;
    /** From 0 to 1: how far it has taken the clear air's place. */
    thick: number;
    /** Times the ground's illuminance, its radiance. */
    response: THREE.Vector3;
    tint: THREE.Vector3;
}

/** `up` is the light's sine, and `transmittance` the clouds'. */
export function fogOf({ state, look }: Stage, up: number, transmittance: number): Fog {
    const { clouds, fog } = state.air;
    const { dust } = state.weather;
    const rain = rainOf(state.weather);
    const scale = clamp(look.number("fog", 1), 0, 100);
    const [haze, ground] = [scale * fog.haze_per_m, scale * fog.ground_per_m];
    const base = Math.max(clouds.base_m - 100, fog.floor_m);
    // Rain's haze thins out from the eye up, or no storm would show its clouds.
    const eye = clamp(lightUniforms.airEye.value.y, fog.floor_m, base);
    const top = lerp(lerp(base, eye, smoothstep(rain, 0, 0.5)), fog.floor_m + 400, dust);
    const overhead = haze * (top + 200 - fog.floor_m) + 50 * ground;
    // Most of what fog scatters goes on forward, and still casts a shadow.
    const beam = Math.exp((-0.2 * overhead) / Math.max(up, 0.2));
    // Thin haze has the colour of the deck's horizon. Thick fog is all the sky, so it must carry all the light.
    const diffuse = lerp(0.43, 0.95, 1 - Math.exp(-overhead)) / (1 + 0.12 * Math.sqrt(rain));
    const tint = vector([1, 1, 1])
        .lerp(SLATE, Math.min(0.25 * Math.sqrt(rain), 1))
        .lerp(OCHRE, dust);
    return {
        layers: new THREE.Vector4(haze, top, ground, fog.floor_m),
        beam,
        thick: smoothstep(haze + ground, 1e-4, 2e-3),
        response: tint.clone().multiplyScalar(lerp(diffuse, 0.45, transmittance * beam) / Math.PI),
        tint,
    };
}
