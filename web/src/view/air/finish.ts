// From the frame's light to the canvas: glare, the tone curve with its dither, and smooth edges.
import * as THREE from "three";
import type { Stage } from "../stage";
import type { Daylight } from "./daylight";
import { floatTarget, Pass } from "./pass";
import smoothShader from "./smooth.glsl";
import toneShader from "./tone.glsl";

const GLARE_LEVELS = 5;

/** Only light that is far past white spreads, so an ordinary picture has no glare at all. */
const SPREAD = `
    uniform sampler2D source;
    uniform float threshold;
    uniform float gain;
    void main() {
        vec2 texel = 1.0 / vec2(textureSize(source, 0));
        vec3 sum = vec3(0.0);
        for (int i = 0; i < 4; i++) {
            vec3 light = textureLod(source, uvHere + texel * (vec2(i & 1, i >> 1) * 1.8 - 0.9), 0.0).rgb;
            float peak = max(max(light.r, light.g), max(light.b, 1e-6));
            sum += light * (clamp(peak - threshold, 0.0, 500.0) / peak);
        }
        gl_FragColor = vec4(0.25 * gain * sum, 1.0);
    }`;

export class Finish {
    private readonly glares = Array.from({ length: GLARE_LEVELS }, () => floatTarget());
    private readonly levels = new THREE.WebGLRenderTarget(1, 1, { depthBuffer: false });
    private readonly uniforms = {
        source: { value: null as THREE.Texture | null },
        threshold: { value: 0 },
        gain: { value: 1 },
        scene: { value: null as THREE.Texture | null },
        glare: { value: this.glares[0].texture },
        night: { value: 0 },
        softness: { value: 0 },
        picture: { value: this.levels.texture },
    };
    private readonly shrink = new Pass([SPREAD], this.uniforms);
    private readonly grow = new Pass([SPREAD], this.uniforms, { blending: THREE.AdditiveBlending });
    private readonly tone = new Pass([toneShader], this.uniforms);
    private readonly smooth = new Pass([smoothShader], this.uniforms);

    constructor(private readonly stage: Stage) {}

    draw(scene: THREE.Texture, { night, softness }: Daylight["grade"]): void {
        const { renderer, size } = this.stage;
        const { uniforms, glares } = this;
        const spread = (
            pass: Pass,
            from: THREE.Texture,
            to: THREE.WebGLRenderTarget,
            threshold = 0,
            gain = 1,
        ) => {
            [uniforms.source.value, uniforms.threshold.value, uniforms.gain.value] = [from, threshold, gain];
            pass.draw(renderer, to);
        };
        glares.forEach((glare, level) =>
            glare.setSize(Math.ceil(size.x / (2 << level)), Math.ceil(size.y / (2 << level))),
        );
        spread(this.shrink, scene, glares[0], THREE.MathUtils.lerp(5, 1.5, night), 0.025);
        for (let level = 1; level < GLARE_LEVELS; level++)
            spread(this.shrink, glares[level - 1].texture, glares[level]);
        for (let level = GLARE_LEVELS - 1; level > 0; level--)
            spread(this.grow, glares[level].texture, glares[level - 1], 0, 1.15);

        this.levels.setSize(size.x, size.y);
        uniforms.scene.value = scene;
        uniforms.night.value = night;
        uniforms.softness.value = softness;
        this.tone.draw(renderer, this.levels);
        this.smooth.draw(renderer, null);
    }
}
