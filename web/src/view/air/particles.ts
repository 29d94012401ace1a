// Rain, snow and dust. A particle's place is a hash plus the wind's drift, wrapped round a box, so none has a state.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import type { Triple, Weather } from "../state";
import { rainOf } from "./fog";
import { hazeChunk, lightChunk, lightUniforms } from "./light";
import vertexShader from "./particles.glsl";
import { rayChunk, rayUniforms } from "./rays";

const BOX_M = 60;
/** The share of the wind at 10 m that blows at the height of an eye. */
const NEAR_GROUND = 0.65;

interface Kind {
    /** The share of `most` that this weather shows. */
    share(weather: Weather): number;
    most: number;
    fall_m_s: number;
    shutter_s: number;
    width_m: number;
    spread: number;
    flutter_m: number;
    /** For the sky's light and the beam's. */
    albedo: [number, number];
    /** How much lighter or darker one may be, as it tumbles. */
    stops: number;
    opacity: number;
    tint: Triple;
    /** Whether the readable look changes it, and its opacity then. */
    readableOpacity?: number;
}

const KINDS: Kind[] = [
    {
        share: (weather) => (rainOf(weather) / 25) ** 0.25,
        ...{ most: 90_000, fall_m_s: 7, shutter_s: 1 / 60, width_m: 0.007, spread: 0.25, flutter_m: 0 },
        ...{ albedo: [0.38, 1.2], stops: 0.3, opacity: 0.5, tint: [1, 1, 1], readableOpacity: 0.7 },
    },
    {
        share: (weather) => ((weather.precipitation_mm_h * weather.snow_fraction) / 3) ** 0.6,
        ...{ most: 90_000, fall_m_s: 1, shutter_s: 1 / 250, width_m: 0.009, spread: 0.35, flutter_m: 0.12 },
        ...{ albedo: [0.62, 2.5], stops: 1.6, opacity: 0.8, tint: [1, 1, 1], readableOpacity: 0.8 },
    },
    {
        share: (weather) => weather.dust,
        ...{ most: 60_000, fall_m_s: 0, shutter_s: 1 / 25, width_m: 0.35, spread: 0.4, flutter_m: 0.5 },
        ...{ albedo: [0.5, 0.6], stops: 1, opacity: 0.26, tint: [1, 0.93, 0.82] },
    },
];

const FRAGMENT = `
    uniform vec2 screen;
    varying vec4 colour;
    varying vec3 within;
    varying float away;
    void main() {
        float shape = 1.0 - smoothstep(0.3, 1.0, length(vec2(max(abs(within.x) - within.z, 0.0), within.y)));
        float clear = clamp(4.0 * (distanceAt(gl_FragCoord.xy / screen) - away), 0.0, 1.0);
        gl_FragColor = vec4(colour.rgb, colour.a * shape * clear);
    }`;

class Swarm {
    readonly mesh: THREE.Mesh;
    private readonly geometry = new THREE.BufferGeometry();
    private readonly uniforms = {
        box: { value: new THREE.Vector4() },
        carried: { value: new THREE.Vector3() },
        boxPlace: { value: new THREE.Vector3() },
        streak: { value: new THREE.Vector3() },
        grain: { value: new THREE.Vector4() },
        response: { value: new THREE.Vector4() },
        tint: { value: new THREE.Vector3() },
        shelterBias: { value: 0 },
    };

    constructor(
        private readonly stage: Stage,
        private readonly kind: Kind,
        quads: THREE.BufferAttribute,
    ) {
        this.geometry.setIndex(quads);
        const shared = {
            ...lightUniforms,
            ...rayUniforms,
            ...stage.uniforms,
            ...stage.map("shelter").uniforms,
        };
        const material = new THREE.ShaderMaterial({
            vertexShader: [lightChunk, vertexShader].join("\n"),
            fragmentShader: [hazeChunk, rayChunk, FRAGMENT].join("\n"),
            uniforms: { ...shared, ...this.uniforms, screen: { value: stage.size } },
            transparent: true,
            depthTest: false,
            side: THREE.DoubleSide,
            forceSinglePass: true,
        });
        this.mesh = new THREE.Mesh(this.geometry, material);
        this.mesh.frustumCulled = false;
    }

    update(): void {
        const { state, look, camera, focus, origin, quality } = this.stage;
        const { kind, uniforms } = this;
        const { weather } = state;
        const parallel = camera instanceof THREE.OrthographicCamera;
        const centre = parallel ? focus : camera.position;
        const falling =
            look.on("particles") &&
            centre.y < Math.max(lightUniforms.airFog.value.y, state.air.clouds.base_m) + 200;
        const count = falling
            ? kind.most * Math.min(kind.share(weather), 1) * byQuality(quality, 0.35, 0.67, 1)
            : 0;
        this.geometry.setDrawRange(0, 6 * Math.round(count));
        this.mesh.visible = count >= 1;
        if (!this.mesh.visible) return;

        const readable = look.on("readable", false) ? kind.readableOpacity : undefined;
        const [fall, blow] = readable ? [4 * kind.fall_m_s, NEAR_GROUND / 2] : [kind.fall_m_s, NEAR_GROUND];
        const seconds = this.stage.uniforms.seconds.value;
        const wind = new THREE.Vector3(blow * weather.wind_m_s[0], -fall, blow * weather.wind_m_s[1]);
        const drift = new THREE.Vector3(
            blow * weather.wind_drift_m[0],
            -fall * state.seconds,
            blow * weather.wind_drift_m[1],
        );
        drift.addScaledVector(wind, seconds - state.seconds);

        // An orthographic view needs a box that covers its frame, and streaks as much longer.
        const needed = parallel ? 2.6 * Math.hypot(camera.right, camera.top) : 0;
        const width = BOX_M * 2 ** Math.max(Math.ceil(Math.log2(needed / BOX_M)), 0);
        const wrapped = (vector: THREE.Vector3) => vector.sub(vector.clone().floor());
        uniforms.box.value.set(centre.x, centre.y, centre.z, width);
        wrapped(uniforms.boxPlace.value.copy(centre).add(origin).divideScalar(width));
        wrapped(uniforms.carried.value.copy(drift).divideScalar(8 * width));
        uniforms.streak.value.copy(wind).multiplyScalar((kind.shutter_s * width) / BOX_M);
        uniforms.grain.value.set(
            kind.width_m,
            readable ? 0.5 : kind.spread,
            readable ? 1.5 : 0,
            kind.flutter_m,
        );
        uniforms.response.value.set(...kind.albedo, readable ?? kind.opacity, kind.stops);
        uniforms.tint.value.fromArray(readable ? [0.85, 0.9, 1] : kind.tint);
        uniforms.shelterBias.value = this.stage.map("shelter").head?.bias ?? 0;
    }
}

export class Particles {
    private readonly swarms: Swarm[];

    constructor(stage: Stage, scene: THREE.Scene) {
        // Instances of four vertices each would leave most of a GPU idle.
        const corners = [0, 1, 2, 2, 1, 3];
        const indices = new Uint32Array(6 * Math.max(...KINDS.map((kind) => kind.most)));
        const quads = new THREE.BufferAttribute(
            indices.map((_, i) => 4 * Math.floor(i / 6) + corners[i % 6]),
            1,
        );
        this.swarms = KINDS.map((kind) => new Swarm(stage, kind, quads));
        scene.add(...this.swarms.map((swarm) => swarm.mesh));
    }

    update(): void {
        for (const swarm of this.swarms) swarm.update();
    }
}
