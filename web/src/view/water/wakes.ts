// Turns the runtime's three cascades of waves into slopes that can be filtered. A fourth layer holds noise.
import * as THREE from "three";
import { Pass } from "../air/pass";
import { liveMapChunk } from "../live_map";
import type { Stage } from "../stage";
import type { FrameState } from "../state";
import laceShader from "./lace.glsl";
import { layeredTarget } from "./layers";

const CASCADES = 3;
const SIDE = 256;

/** The fade is that of `Waves::kFadeTexels`. */
const SLOPES = `
    void main() {
        vec2 xz = wave_window.xy + (uvHere - 0.5) / wave_uv.z;
        vec2 one = vec2(wave_window.w, 0.0);
        vec2 slope = vec2(wave_at(xz + one).x - wave_at(xz - one).x, wave_at(xz + one.yx).x - wave_at(xz - one.yx).x);
        float fade = smoothstep(0.0, 16.0 * one.x, wave_within(xz) * wave_window.z);
        gl_FragColor = fade * vec4(slope / (2.0 * one.x), wave_at(xz).xy);
    }`;

export class Wakes {
    /** For each cascade: slopes to the east and south, height, and foam. */
    readonly layers: THREE.WebGLArrayRenderTarget;
    /** Each one's centre in the scene, and 1 over its width, which is 0 while it is idle. */
    readonly windows = Array.from({ length: CASCADES }, () => new THREE.Vector3());
    private readonly passes: Pass[];
    private drawn: FrameState | undefined;

    constructor(private readonly stage: Stage) {
        this.layers = layeredTarget(stage, SIDE, CASCADES + 1);
        new Pass([laceShader], {}).draw(stage.renderer, this.layers, CASCADES);
        this.passes = this.windows.map((_, k) => {
            const named = Object.entries(stage.map(`wave${k}`).uniforms);
            // Under one name, the three share a program.
            const uniforms = Object.fromEntries(named.map(([name, each]) => [name.replace(/\d/, ""), each]));
            return new Pass([liveMapChunk("wave"), SLOPES], uniforms);
        });
    }

    draw(): void {
        const { stage } = this;
        this.windows.forEach((window, k) => {
            const { head, uniforms } = stage.map(`wave${k}`);
            const { x, y } = uniforms[`wave${k}_window`].value as THREE.Vector4;
            window.set(x, y, head ? 1 / (head.side * head.cell_m) : 0);
            if (head && this.drawn !== stage.state) this.passes[k].draw(stage.renderer, this.layers, k);
        });
        this.drawn = stage.state;
    }
}
