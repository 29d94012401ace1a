// The light of one moment: what the sun, the moon and the sky give, through clouds and fog.
import * as THREE from "three";
import { direction, type Stage } from "../stage";
import type { Atmosphere } from "./atmosphere";
import { luminance, vector } from "./colour";
import { expose, type Exposure } from "./exposure";
import { type Fog, fogOf } from "./fog";
import { lightUniforms } from "./light";

const { clamp, degToRad, lerp, smoothstep } = THREE.MathUtils;
type Vector = THREE.Vector3;

/** Outside the air. The moon is full. */
export const SUN_LUX = 128_000;
export const MOON_LUX = 0.28;
/** In cd/m². */
export const NIGHT_SKY = vector([0.75, 1.04, 1.33]).multiplyScalar(1.6e-4);
/** Moonlight is in truth a little redder than the sun, but the eye's rods see it so. */
const MOON_TINT = vector([0.8, 1.02, 1.36]);
/** The atmosphere's sun goes no lower. From there on the glow keeps its shape and only fades. */
const LOWEST_SUN_DEG = -8;
const FLASH_CD = 4e8;

/** In cd/m², through the values of Koomen et al. (1952) at 0°, -3° and -6°, and then by Hulburt's (1953) decay. */
function twilightZenith(altitude_deg: number): number {
    const civil = clamp(-altitude_deg, 0, 6);
    return Math.exp(5.084 - civil * (0.4232 + 0.0828 * civil) - 0.983 * Math.max(-altitude_deg - 6, 0));
}

/** A light outside the air. Its colour is in lux. */
interface Body {
    direction: Vector;
    colour: Vector;
}

/** Lights are in lux and cd/m². `publish` exposes them. */
export class Daylight {
    /** The sun and the moon, as they light the air. */
    readonly bodies: Body[];
    /** The one that lights clouds and ground, and casts shadows. */
    readonly key: Body;
    /** Whether the user has replaced that with a light of their own, which no air reddens. */
    readonly ownKey: boolean;
    /** What the user has put in the sky's place. */
    readonly plainSky: Vector | undefined;
    /** The clear sky's illuminance on level ground. */
    readonly skyLux: Vector;
    /** The same in the zenith's colour, which at dusk is bluer. */
    readonly zenithLux: Vector;
    /** From all sources, under the clouds. */
    readonly groundLux: Vector;
    readonly groundAlbedo: number;
    /** How far the clouds have closed into a deck, from 0 to 1. */
    readonly deck: number;
    /** The mean share of the beam that gets through them. */
    readonly transmittance: number;
    /** Times cd/m², the tone mapper's input. */
    readonly exposure: number;
    /** See `airStored`. */
    readonly stored: number;
    readonly grade: Omit<Exposure, "factor">;
    private readonly fog: Fog;
    /** How far a deck or fog has taken the sky's place. */
    private readonly gloom: number;

    constructor(
        private readonly stage: Stage,
        private readonly atmosphere: Atmosphere,
    ) {
        const { state, look } = stage;
        const { clouds } = state.air;
        const { cloud_cover } = state.weather;

        const moon = this.moon();
        this.bodies = [this.sun(), moon];
        const sun = {
            direction: direction(state.sun.direction),
            colour: vector([SUN_LUX, SUN_LUX, SUN_LUX]),
        };
        const natural = state.sun.altitude_deg > -4 ? sun : moon;
        const [ownColour, ownWay] = [this.given("light"), look.triple("light_direction")];
        this.ownKey = ownColour !== undefined;
        this.key = {
            direction: ownWay?.some((part) => part !== 0) ? direction(ownWay).normalize() : natural.direction,
            colour: ownColour ?? natural.colour,
        };
        this.plainSky = this.given("sky");
        this.skyLux =
            this.plainSky?.clone().multiplyScalar(Math.PI) ?? this.meanSky().multiplyScalar(Math.PI);
        const zenith = this.plainSky ? this.skyLux.clone() : this.sky(vector([0, 1, 0]));
        this.zenithLux = zenith.multiplyScalar(luminance(this.skyLux) / (luminance(zenith) + 1e-12));

        const cloudy = look.on("clouds");
        this.deck = cloudy ? smoothstep(cloud_cover, 0.55, 0.97) : 0;
        this.transmittance = cloudy ? state.transmittance : 1;
        const up = this.key.direction.y;
        const clearLux = this.beam(0).multiplyScalar(Math.max(up, 0)).add(this.skyLux);
        // This is the diffusion of clouds.glsl, for the mean deck.
        const slant = Math.hypot(Math.max(up, 0), 0.2);
        const onDeck = this.beam(2000)
            .multiplyScalar((slant * (2 + 3 * slant)) / 4)
            .add(this.skyLux);
        const depth = 6.66 * (1 / clouds.diffuse - 1);
        onDeck.multiply(vector([Math.exp(-0.006 * depth), Math.exp(-0.0035 * depth), 1]));
        this.groundLux = clearLux
            .clone()
            .lerp(onDeck, this.deck)
            .multiplyScalar(cloudy ? clouds.diffuse : 1);
        const snow = smoothstep(state.pack.snow_m, 0.005, 0.06);
        this.groundAlbedo = lerp(0.1, 0.75, snow);

        this.fog = fogOf(stage, up, this.transmittance);
        this.gloom = Math.max(this.deck, this.fog.thick);

        const aloft = smoothstep(lightUniforms.airEye.value.y, clouds.base_m, clouds.top_m + 1);
        const { factor, ...grade } = expose(stage, {
            groundLux: luminance(this.groundLux),
            brightestSky: this.brightestSky(),
            snow,
            clear: cloudy ? aloft : 1,
        });
        [this.exposure, this.grade] = [factor, grade];
        this.stored = (factor * Math.max(luminance(clearLux), 5e-4)) / 10;
    }

    /** Whether the clouds leave no gap for the beam. */
    get sunless(): boolean {
        return this.deck === 1 && this.transmittance < 0.005;
    }

    /** What the address puts in a light's place: `name=r,g,b` on the tone mapper's scale, or `name=0` for none. */
    given(name: string): Vector | undefined {
        const { look, state } = this.stage;
        const triple = look.triple(name) ?? (look.on(name) ? undefined : [0, 0, 0]);
        return triple && vector(triple).clampScalar(0, 1e3).divideScalar(state.exposure);
    }

    /** On a plane that faces the key light, at a height above the sea. */
    beam(height: number): Vector {
        const { direction, colour } = this.key;
        return this.ownKey
            ? colour.clone()
            : vector(this.atmosphere.beam(height, direction.y)).multiply(colour);
    }

    /** Sets the uniforms of the light's chunk. */
    publish(): void {
        const { world, state, look, focus } = this.stage;
        const { exposure } = this;
        const uniforms = lightUniforms;
        const summit = Math.max(world.highest_m - world.sea_level_m, 1);
        const risen = smoothstep(this.key.direction.y, Math.sin(degToRad(-0.5)), 0.005);
        const onGround = (height: number) =>
            this.beam(height).multiplyScalar(exposure * risen * this.fog.beam);
        uniforms.airLightDirection.value.copy(this.key.direction);
        uniforms.airSeaLevel.value = world.sea_level_m;
        uniforms.airStored.value = this.stored;
        uniforms.airBeamLow.value.copy(onGround(0));
        uniforms.airBeamHigh.value.set(...onGround(summit).toArray(), world.sea_level_m + summit);
        uniforms.airDomeFacts.value.y = Math.min(1 - this.transmittance, this.deck);

        const height = clamp(focus.y - world.sea_level_m, 0, 2000) / 2 + 150;
        uniforms.airNearHaze.value = lerp(0.4, 1, this.groundAlbedo);
        uniforms.airHaze.value = clamp(look.number("haze", 1), 0, 10);
        uniforms.airHazeBeam.value.copy(this.beam(height)).multiplyScalar(exposure * this.transmittance);
        const glow = uniforms.airHazeGlow.value.copy(this.skyLux).multiplyScalar(0.7 / Math.PI);
        glow.addScaledVector(this.groundLux, (0.5 * this.groundAlbedo) / Math.PI).multiplyScalar(exposure);

        const fogColour = this.given("fog_colour") ?? this.groundLux.clone().multiply(this.fog.response);
        uniforms.airFog.value.copy(this.fog.layers);
        uniforms.airFogColour.value.set(...fogColour.multiplyScalar(exposure).toArray(), this.gloom);
        const forward = look.triple("fog_colour") ? 0 : 0.35 * this.transmittance;
        uniforms.airFogBeam.value.copy(onGround(height)).multiply(this.fog.tint).multiplyScalar(forward);

        const flash = state.flashes.at(0);
        uniforms.airFlash.value.set(0, 1e5, 0, 0);
        if (flash) {
            const place = this.stage.local(flash.ground_m);
            // The eye would adapt to a flash at night, so its light on the picture has a limit.
            const intensity = flash.brightness / (1 / (FLASH_CD * exposure) + 1 / 8e6);
            uniforms.airFlash.value.set(place.x, boltTop(this.stage, place.y), place.z, intensity);
        }
    }

    /** The clear sky from the sea. */
    private sky(ray: Vector): Vector {
        const sum = NIGHT_SKY.clone();
        for (const { direction, colour } of this.bodies) {
            if (colour.y === 0) continue;
            sum.add(
                vector(this.atmosphere.radiance(1, ray.y, direction.y, ray.dot(direction))).multiply(colour),
            );
        }
        return sum;
    }

    /** Over 16 directions, weighted by the cosine. They turn with the sun, or the mean would flicker. */
    private meanSky(): Vector {
        const sum = new THREE.Vector3();
        const { x, z } = this.key.direction;
        for (let i = 0; i < 16; i++) {
            const aside = Math.sqrt((i + 0.5) / 16);
            const turn = Math.atan2(z, x) + 2.399963 * i;
            sum.add(
                this.sky(
                    vector([aside * Math.cos(turn), Math.sqrt(1 - aside * aside), aside * Math.sin(turn)]),
                ),
            );
        }
        return sum.divideScalar(16);
    }

    /** In twilight it is scaled until the zenith is as bright as the real one. */
    private sun(): Body {
        const { altitude_deg, direction: way } = this.stage.state.sun;
        const held = degToRad(Math.max(altitude_deg, LOWEST_SUN_DEG));
        const toward = direction(way).setY(0).setLength(Math.cos(held)).setY(Math.sin(held));
        const up = Math.min(toward.y, 0);
        const fitted =
            twilightZenith(altitude_deg) / luminance(vector(this.atmosphere.radiance(1, 1, up, up)));
        const lux =
            lerp(fitted, SUN_LUX, smoothstep(altitude_deg, 0, 5)) * smoothstep(altitude_deg, -18, -16);
        return { direction: toward, colour: vector([lux, lux, lux]) };
    }

    private moon(): Body {
        const { moon, sun } = this.stage.state;
        const phase_deg = THREE.MathUtils.radToDeg(Math.acos(clamp(2 * moon.lit_fraction - 1, -1, 1)));
        const lux = MOON_LUX * 10 ** (-0.4 * (0.026 * phase_deg + 4e-9 * phase_deg ** 4));
        const counts = smoothstep(moon.altitude_deg, -7, -4) * (1 - smoothstep(sun.altitude_deg, -5, -4));
        return {
            direction: direction(moon.direction),
            colour: MOON_TINT.clone().multiplyScalar(lux * counts),
        };
    }

    /** In cd/m². It is that of the picture, so a view away from a low sun is not darkened for the sake of the glow. */
    private brightestSky(): number {
        const { camera, state } = this.stage;
        let brightest = (1.5 * luminance(this.skyLux)) / Math.PI;
        if (camera instanceof THREE.PerspectiveCamera && !this.plainSky) {
            const ahead = camera.getWorldDirection(new THREE.Vector3());
            const half = degToRad(camera.fov) / 2;
            const ray = this.bodies[0].direction.clone();
            const up = Math.max(ray.y, 0.08);
            ray.setY(up).normalize();
            // The aureole itself is let go, as a photographer lets it go.
            const turn = Math.max(ahead.angleTo(ray) - half, degToRad(20));
            const axis = ray
                .clone()
                .cross(ahead)
                .add(vector([0, 1e-3, 1e-6]));
            ray.applyAxisAngle(axis.normalize(), turn);
            ray.setY(Math.max(ray.y, Math.min(up, 0.1))).normalize();
            // Clouds stand in a stronger beam than the ground does, and send most of it forward.
            const forward = 0.2 + 0.1 * Math.max(ray.dot(this.key.direction), 0) ** 6;
            const low = 1 - 0.5 * smoothstep(this.key.direction.y, 0.1, 0.6);
            const clouds = luminance(this.beam(2000)) * forward * low * state.weather.cloud_cover;
            const inView = smoothstep(Math.asin(ahead.y) + half, -0.3, 0.1);
            brightest = Math.max(brightest, (luminance(this.sky(ray)) + clouds) * inView);
        }
        // A deck is the light itself, and must stay short of white.
        return lerp(brightest, (0.47 * luminance(this.groundLux)) / Math.PI, this.gloom);
    }
}

/** Where a bolt that strikes at this height leaves the cloud. */
export function boltTop({ state }: Stage, ground: number): number {
    return Math.max(state.air.clouds.base_m, ground + 400) + 250;
}
