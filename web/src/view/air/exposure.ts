// From the runtime's metered exposure to the picture's.
import * as THREE from "three";
import type { Stage } from "../stage";
import { rainOf } from "./fog";

const { clamp, lerp, smoothstep } = THREE.MathUtils;

/** The sky is held under these, on the tone mapper's scale. */
const BRIGHTEST_DAY = 1.15;
const BRIGHTEST_NIGHT = 0.12;

export interface Scene {
    groundLux: number;
    /** In cd/m². */
    brightestSky: number;
    /** From 0 to 1: the ground's snow, and how far the eye is clear of the clouds that the runtime has metered. */
    snow: number;
    clear: number;
}

export interface Exposure {
    /** Times cd/m², the tone mapper's input. */
    factor: number;
    /** From 0 by day to 1 when only the rods see. */
    night: number;
    /** How far the tone curve gives up its toe, in which a night or a darkened foreground would be lost. */
    softness: number;
    /** Scales the sky's light on surfaces, where the eye would find ground that a camera leaves black. */
    fill: number;
}

export function expose(
    { state, look, camera }: Stage,
    { groundLux, brightestSky, snow, clear }: Scene,
): Exposure {
    const level = Math.log10(groundLux + 1e-9);
    const night = 1 - smoothstep(level, -1, 1.7);
    const starlit = 1 - smoothstep(level, -3.2, -1.2);
    const unclouded = lerp(1, 0.25 + 0.75 * state.transmittance, clear * (1 - night));
    // Snow keeps its detail, and a storm looks as dark as it feels.
    const metered = (state.exposure * unclouded * lerp(1 - 0.3 * night, 2.3, starlit)) / (1 + 0.5 * snow);
    const storm = 1 + (1 - clear) * (0.9 * Math.sqrt(rainOf(state.weather)) + state.weather.dust);
    const limit = lerp(BRIGHTEST_DAY, BRIGHTEST_NIGHT, night) * (1 - 0.7 * starlit);
    const cap = (1 + ((metered * brightestSky) / limit) ** 4) ** 0.25;

    const ev100 = clamp(look.number("ev100", NaN), -20, 30);
    const automatic = Number.isNaN(ev100);
    // With no sky in the picture, the ground gets back all that was taken.
    const givenBack = automatic ? (storm * cap) ** (camera instanceof THREE.PerspectiveCamera ? 0.5 : 1) : 1;
    return {
        factor:
            (automatic ? metered / cap / storm : 2 ** -ev100 / 1.2) *
            2 ** clamp(look.number("stops", 0), -10, 10),
        night,
        softness: Math.max(0.4 * night, starlit, automatic ? 0.5 * smoothstep(cap, 1.3, 4) : 0),
        fill: lerp(givenBack * lerp(1 + 1.6 * night, 5, starlit), 1, snow),
    };
}
