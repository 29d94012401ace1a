// Passes that shade every pixel of a target, and the textures that they read and write.
import * as THREE from "three";
import type { Stage } from "../stage";

export type Uniforms = Record<string, THREE.IUniform>;

const corners = new THREE.BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3);
const triangle = new THREE.BufferGeometry().setAttribute("position", corners);
const camera = new THREE.OrthographicCamera();

const AT_THE_FAR_PLANE = `
    varying vec2 uvHere;
    void main() {
        uvHere = 0.5 + 0.5 * position.xy;
    #ifdef USE_REVERSED_DEPTH_BUFFER
        gl_Position = vec4(position.xy, 0.0, 1.0);
    #else
        gl_Position = vec4(position.xy, 1.0, 1.0);
    #endif
    }`;

export class Pass {
    readonly mesh: THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial>;

    /** The chunks make the fragment shader, in which `uvHere` runs from 0 to 1. */
    constructor(chunks: string[], uniforms: Uniforms, more: THREE.ShaderMaterialParameters = {}) {
        const material = new THREE.ShaderMaterial({
            vertexShader: AT_THE_FAR_PLANE,
            fragmentShader: ["varying vec2 uvHere;", ...chunks].join("\n"),
            uniforms,
            depthTest: false,
            depthWrite: false,
            ...more,
        });
        this.mesh = new THREE.Mesh(triangle, material);
        this.mesh.frustumCulled = false;
    }

    /** Compiles only the parts of the shader that are wanted. A variant is made once, when it is first drawn. */
    choose(defines: Record<string, boolean>): this {
        const { material } = this.mesh;
        if (JSON.stringify(defines) === JSON.stringify(material.defines)) return this;
        material.defines = defines;
        material.needsUpdate = true;
        return this;
    }

    draw(renderer: THREE.WebGLRenderer, target: THREE.WebGLRenderTarget | null, face = 0): void {
        renderer.setRenderTarget(target, face);
        renderer.render(this.mesh, camera);
    }
}

/** 2 for a picture so small that maps of half the width serve it as well, and otherwise 1. */
export function smallness({ size }: Stage): number {
    return size.y < 300 ? 2 : 1;
}

/** Filtered RGBA16F with no depth, unless `more` says otherwise. */
export function floatTarget(
    width = 1,
    height = 1,
    more: THREE.RenderTargetOptions = {},
): THREE.WebGLRenderTarget {
    return new THREE.WebGLRenderTarget(width, height, {
        type: THREE.HalfFloatType,
        depthBuffer: false,
        ...more,
    });
}

/** Has the driver keep a texture of floats as half floats, which every device can filter. */
export function keptAsHalves<T extends THREE.Texture>(texture: T, format: "RG16F" | "RGBA16F"): T {
    texture.format = format === "RG16F" ? THREE.RGFormat : THREE.RGBAFormat;
    texture.internalFormat = format;
    texture.type = THREE.FloatType;
    texture.minFilter = texture.magFilter = THREE.LinearFilter;
    texture.needsUpdate = true;
    return texture;
}

/** From the scene to a camera's texture coordinates and stored depth. */
export function toScreen(
    renderer: THREE.WebGLRenderer,
    from: THREE.Camera,
    out: THREE.Matrix4,
): THREE.Matrix4 {
    const [scale, shift] = renderer.capabilities.reversedDepthBuffer ? [1, 0] : [0.5, 0.5];
    out.set(0.5, 0, 0, 0.5, 0, 0.5, 0, 0.5, 0, 0, scale, shift, 0, 0, 0, 1);
    return out.multiply(from.projectionMatrix).multiply(from.matrixWorldInverse);
}

/** three.js reverses a camera's depth when it first draws with it, which is too late for our matrices. */
export function matchDepth(
    renderer: THREE.WebGLRenderer,
    to: THREE.PerspectiveCamera | THREE.OrthographicCamera,
): void {
    Object.assign(to, { _reversedDepth: renderer.capabilities.reversedDepthBuffer });
    to.updateProjectionMatrix();
}
