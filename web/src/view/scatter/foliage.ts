// In a wood, tens of cards lie behind each pixel. So plants are drawn first with no light, into targets of their
// own, and then one pass of the opaque scene lights each pixel once.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { toScreen } from "../air/pass";
import type { Stage } from "../stage";
import lighting from "./foliage.glsl";

export class Foliage {
    /** Its materials end with `putFoliage`. */
    readonly scene = new THREE.Scene();
    private readonly target = new THREE.WebGLRenderTarget(1, 1, {
        count: 3,
        depthTexture: new THREE.DepthTexture(1, 1, THREE.FloatType),
    });
    private readonly fromScreen = new THREE.Matrix4();
    private readonly lit: THREE.Mesh;

    constructor(private readonly stage: Stage) {
        const [colour, facing, setting] = this.target.textures;
        const material = new THREE.ShaderMaterial({
            name: "foliage",
            vertexShader: "void main() { gl_Position = vec4(position.xy, 0.5, 1.0); }",
            fragmentShader: lightChunk + lighting,
            uniforms: {
                ...lightUniforms,
                foliage_colour: { value: colour },
                foliage_facing: { value: facing },
                foliage_setting: { value: setting },
                foliage_depth: { value: this.target.depthTexture },
                foliage_from_screen: { value: this.fromScreen },
            },
        });
        this.lit = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);
        this.lit.frustumCulled = this.lit.visible = false;
        this.lit.renderOrder = -1;
        stage.opaque.add(this.lit);
    }

    draw(): void {
        const { renderer, camera, size } = this.stage;
        this.lit.visible = this.scene.children.some((run) => run.visible);
        if (!this.lit.visible) return;
        this.target.setSize(size.x, size.y);
        renderer.setRenderTarget(this.target);
        renderer.clearDepth();
        renderer.render(this.scene, camera);
        toScreen(renderer, camera, this.fromScreen).invert();
    }
}
