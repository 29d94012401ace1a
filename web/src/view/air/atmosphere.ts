// The clear atmosphere, after Hillaire (2020). Its two fixed tables are made here, so that the page can meter the
// sky without reading anything back. atmosphere.glsl reads the same tables, and sky_table.glsl is `march` again.
import type { Triple } from "../state";

const RADIUS_M = 6_360_000;
const TOP_M = 90_000;
const RAYLEIGH_HEIGHT_M = 8000;
const AEROSOL_HEIGHT_M = 800;
/** Per metre at sea level, over the bands of the sRGB primaries. Together they give 40 km of visibility. */
const RAYLEIGH: Triple = [6.1e-6, 12.8e-6, 30.5e-6];
const AEROSOL: Triple = [72e-6, 85e-6, 104e-6];
/** It leans to blue, or the horizon of three bands would be pink at noon. */
const AEROSOL_ALBEDO: Triple = [0.87, 0.93, 1];
const OZONE: Triple = [2.6e-6, 1.75e-6, 0.06e-6];
const GROUND_ALBEDO = 0.2;
const STEPS = 24;
const TABLE = { width: 64, height: 24 };
/** The table of multiple scattering is finest where the sun is near the horizon. */
const [DUSK_SCALE, DUSK_FIRST, DUSK_LAST] = [0.1, Math.asinh(-2.5), Math.asinh(10)];

const constants = {
    RADIUS_M,
    TOP_M,
    RAYLEIGH_HEIGHT_M,
    AEROSOL_HEIGHT_M,
    DUSK_SCALE,
    DUSK_FIRST,
    DUSK_LAST,
};

/** The same numbers, for the shaders. */
export const atmosphereConstants = [
    ...Object.entries(constants).map(
        ([name, value]) => `const float AIR_${name} = ${value.toExponential()};`,
    ),
    ...Object.entries({ RAYLEIGH, AEROSOL, AEROSOL_ALBEDO, OZONE }).map(
        ([name, value]) =>
            `const vec3 AIR_${name} = vec3(${value.map((each) => each.toExponential()).join()});`,
    ),
    `const int AIR_STEPS = ${STEPS};`,
    `const vec2 AIR_TABLE = vec2(${TABLE.width}, ${TABLE.height});`,
].join("\n");

const saturate = (x: number): number => Math.min(Math.max(x, 0), 1);
const ozoneAt = (height: number): number => Math.max(0, 1 - Math.abs(height - 25_000) / 15_000);

/** The sine of the horizon's altitude, which is negative. */
export function horizonAt(height: number): number {
    return -Math.sqrt(height * (2 * RADIUS_M + height)) / (RADIUS_M + height);
}

/** How far a ray goes before it meets the ground or leaves the air. */
function reach(height: number, up: number): number {
    const r = RADIUS_M + height;
    const chord = (sphere: number): number => Math.sqrt(Math.max(r * r * (up * up - 1) + sphere * sphere, 0));
    return -r * up + (up < horizonAt(height) ? -chord(RADIUS_M) : chord(RADIUS_M + TOP_M));
}

function heightAlong(height: number, up: number, distance: number): number {
    const r = RADIUS_M + height;
    return Math.max(Math.sqrt(r * r + distance * (distance + 2 * r * up)) - RADIUS_M, 0);
}

function lobe(cosine: number, g: number): number {
    const spread = 1 + g * g - 2 * g * cosine;
    return (1 - g * g) / (4 * Math.PI * spread * Math.sqrt(spread));
}

/** RGBA, by the square root of the height down its rows. */
export class Table {
    readonly width = TABLE.width;
    readonly height = TABLE.height;
    readonly values = new Float32Array(4 * this.width * this.height);

    fill(value: (x: number, height: number) => number[]): void {
        for (let row = 0; row < this.height; row++) {
            const height = TOP_M * (row / (this.height - 1)) ** 2;
            for (let column = 0; column < this.width; column++)
                this.values.set(value(column / (this.width - 1), height), 4 * (row * this.width + column));
        }
    }

    /** Both tables hold minus the logarithm, which interpolates far better. */
    read(x: number, height: number, scale: number, out: Triple): Triple {
        const u = saturate(x) * (this.width - 1.0001);
        const v = Math.sqrt(saturate(height / TOP_M)) * (this.height - 1.0001);
        const [across, down] = [u - Math.floor(u), v - Math.floor(v)];
        const { values } = this;
        for (let c = 0, at = 4 * (Math.floor(v) * this.width + Math.floor(u)); c < 3; c++, at++) {
            const next = at + 4 * this.width;
            const low = values[at] + across * (values[at + 4] - values[at]);
            const high = values[next] + across * (values[next + 4] - values[next]);
            out[c] = scale * Math.exp(-(low + down * (high - low)));
        }
        return out;
    }
}

/** Heights are above the sea. `up` and `sunUp` are sines of altitudes. Light is per unit of the sun's, in space. */
export class Atmosphere {
    readonly depths = new Table();
    readonly glows = new Table();

    constructor() {
        this.depths.fill((x, height) => opticalDepth(height, horizonAt(height) * (1 - x * x) + x * x));
        this.glows.fill((x, height) =>
            this.allOrders(height, DUSK_SCALE * Math.sinh(DUSK_FIRST + x * (DUSK_LAST - DUSK_FIRST))),
        );
    }

    beam(height: number, sunUp: number, out: Triple = [0, 0, 0]): Triple {
        const horizon = horizonAt(height);
        const risen = saturate(0.5 + (sunUp - horizon) / 0.01);
        return this.depths.read(Math.sqrt(saturate((sunUp - horizon) / (1 - horizon))), height, risen, out);
    }

    /** The mean radiance of light that has been scattered before. */
    glow(height: number, sunUp: number, out: Triple = [0, 0, 0]): Triple {
        return this.glows.read(
            (Math.asinh(sunUp / DUSK_SCALE) - DUSK_FIRST) / (DUSK_LAST - DUSK_FIRST),
            height,
            1,
            out,
        );
    }

    /** `cosine` is that of the angle between the ray and the sun. */
    radiance(height: number, up: number, sunUp: number, cosine: number): Triple {
        return this.march(height, up, sunUp, cosine, true).light;
    }

    /** A `finished` march has true phases and every order. Otherwise it is the first order of even scattering. */
    private march(height: number, up: number, sunUp: number, cosine: number, finished: boolean) {
        const even = 1 / (4 * Math.PI);
        const rayleighPhase = finished ? 0.75 * even * (1 + cosine * cosine) : even;
        const aerosolPhase = finished ? 0.85 * lobe(cosine, 0.62) + 0.15 * lobe(cosine, 0.88) : even;
        const [light, returned, beam, glow] = [0, 0, 0, 0].map((): Triple => [0, 0, 0]);
        const through = [1, 1, 1];
        const length = reach(height, up);
        const steps = finished ? STEPS : 10;
        for (let step = 0; step < steps; step++) {
            const distance = length * ((step + 0.5) / steps) ** 3;
            const span = length * (((step + 1) / steps) ** 3 - (step / steps) ** 3);
            const here = heightAlong(height, up, distance);
            const sunHere = ((RADIUS_M + height) * sunUp + distance * cosine) / (RADIUS_M + here);
            this.beam(here, sunHere, beam);
            if (finished) this.glow(here, sunHere, glow);
            const air = Math.exp(-here / RAYLEIGH_HEIGHT_M);
            const haze = Math.exp(-here / AEROSOL_HEIGHT_M);
            for (let c = 0; c < 3; c++) {
                const rayleigh = RAYLEIGH[c] * air;
                const aerosol = AEROSOL[c] * haze * AEROSOL_ALBEDO[c];
                const extinction = rayleigh + AEROSOL[c] * haze + OZONE[c] * ozoneAt(here);
                const left = Math.exp(-extinction * span);
                const weight = (through[c] * (1 - left)) / extinction;
                light[c] += weight * beam[c] * (rayleigh * rayleighPhase + aerosol * aerosolPhase);
                light[c] += weight * glow[c] * (rayleigh + aerosol);
                returned[c] += weight * (rayleigh + aerosol);
                through[c] *= left;
            }
        }
        if (up < horizonAt(height) && sunUp > 0) {
            this.beam(0, sunUp, beam);
            for (let c = 0; c < 3; c++) light[c] += (through[c] * beam[c] * sunUp * GROUND_ALBEDO) / Math.PI;
        }
        return { light, returned };
    }

    /** Each order of scattering returns the same share of the one before, so they sum as a geometric series. */
    private allOrders(height: number, sunUp: number): number[] {
        const [RINGS, SPOKES] = [6, 2];
        const [first, share] = [
            [0, 0, 0],
            [0, 0, 0],
        ];
        for (let ring = 0; ring < RINGS; ring++) {
            // The rings crowd towards the horizon, where the paths are long.
            const even = (2 * ring + 1) / RINGS - 1;
            const up = even * Math.abs(even);
            const weight = (2 * Math.abs(even)) / (RINGS * SPOKES);
            for (let spoke = 0; spoke < SPOKES; spoke++) {
                const aside = Math.sqrt((1 - up * up) * Math.max(1 - sunUp * sunUp, 0));
                const cosine = up * sunUp + aside * Math.cos((Math.PI * (spoke + 0.5)) / SPOKES);
                const { light, returned } = this.march(height, up, sunUp, cosine, false);
                for (let c = 0; c < 3; c++) {
                    first[c] += weight * light[c];
                    share[c] += weight * returned[c];
                }
            }
        }
        return first.map((light, c) => -Math.log(light / (1 - share[c]) + 1e-12));
    }
}

function opticalDepth(height: number, up: number): number[] {
    const SAMPLES = 48;
    const length = reach(height, up + 1e-9);
    let [air, haze, ozone] = [0, 0, 0];
    for (let sample = 0; sample < SAMPLES; sample++) {
        const here = heightAlong(height, up, length * ((sample + 0.5) / SAMPLES) ** 2);
        const span = (length * (2 * sample + 1)) / SAMPLES ** 2;
        air += span * Math.exp(-here / RAYLEIGH_HEIGHT_M);
        haze += span * Math.exp(-here / AEROSOL_HEIGHT_M);
        ozone += span * ozoneAt(here);
    }
    return RAYLEIGH.map((rayleigh, c) => rayleigh * air + AEROSOL[c] * haze + OZONE[c] * ozone);
}
