// A lightning bolt, as a ribbon. Its light on cloud, fog and ground is `airFlash`.
import * as THREE from "three";
import type { Stage } from "../stage";
import { boltTop } from "./daylight";
import { hazeChunk, lightUniforms } from "./light";
import { rayChunk, rayUniforms } from "./rays";

const VERTEX = `
    uniform vec2 screen;
    uniform float brightness;
    attribute vec3 start;
    attribute vec3 end;
    attribute float strength;
    varying vec3 colour;
    varying float across;
    varying float away;
    void main() {
        vec3 place = (modelMatrix * vec4(mix(start, end, 0.5 + 0.5 * position.x), 1.0)).xyz;
        mat4 toClip = projectionMatrix * modelViewMatrix;
        vec4 from = toClip * vec4(start, 1.0);
        vec4 to = toClip * vec4(end, 1.0);
        vec4 here = position.x < 0.0 ? from : to;
        vec2 along = normalize(screen * (to.xy / to.w - from.xy / from.w) + 1e-6);
        // The channel is 2 pixels wide at least, and its branches show by being dimmer.
        float width = max(2.0, strength * 2.0 * screen.y * projectionMatrix[1][1] / here.w);
        vec2 corner = width * position.y * vec2(-along.y, along.x) + 0.4 * position.x * along;
        gl_Position = min(from.w, to.w) > 0.0 ? vec4(here.xy / here.w + corner / screen, 0.5, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
        across = position.y;
        away = dot(place - airEye, -towardEye(place));

        // It is so bright that rain which hides a hill does not hide it.
        vec3 transmittance, inscatter;
        airBetween(place, transmittance, inscatter);
        float inCloud = smoothstep(-330.0, -80.0, place.y - airFlash.y);
        colour = AIR_FLASH_COLOUR * (40.0 * brightness * strength * strength * exp(-7.0 * inCloud)) * pow(transmittance, vec3(0.3));
    }`;

const FRAGMENT = `
    uniform vec2 screen;
    varying vec3 colour;
    varying float across;
    varying float away;
    void main() {
        float seen = step(away, distanceAt(gl_FragCoord.xy / screen) + 20.0);
        gl_FragColor = vec4(colour * seen * exp(-6.0 * across * across), 1.0);
    }`;

/** Segments of 7 numbers: two ends and a strength. The bolt runs from about (0, `height`, 0) to the origin. */
function growBolt(id: number, height: number): number[] {
    THREE.MathUtils.seededRandom(id % 2 ** 31);
    const random = (): number => THREE.MathUtils.seededRandom();
    const wander = (): THREE.Vector3 =>
        new THREE.Vector3(random() - 0.5, 0.4 * (random() - 0.5), random() - 0.5);
    const segments: number[] = [];
    // Each stretch is bent at its middle, and may fork there (Reed & Wyvill 1994). A branch fades to its tip.
    const grow = (from: THREE.Vector3, to: THREE.Vector3, first: number, last: number): void => {
        const length = from.distanceTo(to);
        if (length < height / 160) {
            segments.push(...from.toArray(), ...to.toArray(), first);
            return;
        }
        const middle = from
            .clone()
            .lerp(to, 0.4 + 0.2 * random())
            .addScaledVector(wander(), 0.42 * length);
        const strength = (first + last) / 2;
        grow(from, middle, first, strength);
        grow(middle, to, strength, last);
        if (length < height / 24 || strength < 0.09 || random() > 0.7) return;
        const way = middle.clone().sub(from).normalize().addScaledVector(wander(), 2.2);
        way.y = -Math.abs(way.y) - 0.3;
        const tip = way.setLength(Math.min(1.3 * length, 0.7 * middle.y)).add(middle);
        grow(middle, tip, 0.2 * strength + 0.05, 0.04);
    };
    grow(
        wander()
            .multiplyScalar(0.3 * height)
            .setY(height),
        new THREE.Vector3(),
        1,
        1,
    );
    return segments;
}

export class Bolt {
    private readonly mesh: THREE.Mesh;
    private readonly brightness = { value: 0 };
    private shape = "";

    constructor(
        private readonly stage: Stage,
        scene: THREE.Scene,
    ) {
        const material = new THREE.ShaderMaterial({
            vertexShader: [hazeChunk, VERTEX].join("\n"),
            fragmentShader: [hazeChunk, rayChunk, FRAGMENT].join("\n"),
            uniforms: {
                ...lightUniforms,
                ...rayUniforms,
                screen: { value: stage.size },
                brightness: this.brightness,
            },
            blending: THREE.AdditiveBlending,
            depthTest: false,
            side: THREE.DoubleSide,
        });
        this.mesh = new THREE.Mesh(new THREE.BufferGeometry(), material);
        this.mesh.frustumCulled = false;
        scene.add(this.mesh);
    }

    update(): void {
        const { mesh, stage } = this;
        const flash = stage.state.flashes.at(0);
        mesh.visible = flash !== undefined;
        if (!flash) return;
        mesh.position.copy(stage.local(flash.ground_m));
        this.brightness.value = flash.brightness;
        const height = Math.round(boltTop(stage, mesh.position.y) - mesh.position.y);
        if (this.shape === `${flash.id} ${height}`) return;
        this.shape = `${flash.id} ${height}`;

        const segments = new THREE.InstancedInterleavedBuffer(
            new Float32Array(growBolt(flash.id, height)),
            7,
        );
        const quad = new THREE.PlaneGeometry(2, 2);
        const geometry = new THREE.InstancedBufferGeometry()
            .setIndex(quad.index)
            .setAttribute("position", quad.getAttribute("position"))
            .setAttribute("start", new THREE.InterleavedBufferAttribute(segments, 3, 0))
            .setAttribute("end", new THREE.InterleavedBufferAttribute(segments, 3, 3))
            .setAttribute("strength", new THREE.InterleavedBufferAttribute(segments, 1, 6));
        geometry.instanceCount = segments.count;
        mesh.geometry.dispose();
        mesh.geometry = geometry;
    }
}
