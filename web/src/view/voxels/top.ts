// A map of the voxel ground from above, so that plants and rocks follow it.
import * as THREE from "three";
import type { Stage } from "../stage";
import rim from "./rim.glsl";
import top from "./top.glsl";

/** `voxelTop(xz, field)`. A material that uses it spreads `topUniforms`. */
export const topChunk = rim + top;
export const topUniforms = {
    voxel_rim: { value: new THREE.Vector4(0, 0, 0, 0.8) },
    voxel_top: { value: null as THREE.Texture | null },
    voxel_top_centre: { value: new THREE.Vector2() },
};

const TEXELS = 1024;

const VERTEX = `
    attribute vec4 voxel_normal;
    attribute vec4 voxel_covers;
    varying vec2 top;
    void main() {
        vec3 place = (modelMatrix * vec4(position, 1.0)).xyz;
        top = vec2(place.y, max(voxel_normal.w, dot(voxel_covers, vec4(1.0))));
    #ifdef USE_REVERSED_DEPTH_BUFFER
        float depth = 0.5 + place.y / 60000.0;
    #else
        float depth = -place.y / 30000.0;
    #endif
        gl_Position = vec4(voxelTopPlace(place.xz), depth, 1.0);
    }`;
const FRAGMENT = "varying vec2 top; void main() { gl_FragColor = vec4(top, 0.0, 1.0); }";

export class Top {
    private readonly target = new THREE.WebGLRenderTarget(TEXELS, TEXELS, {
        format: THREE.RGFormat,
        type: THREE.FloatType,
        minFilter: THREE.NearestFilter,
        magFilter: THREE.NearestFilter,
    });
    private readonly scene = new THREE.Scene();
    /** It only culls, and sees all. */
    private readonly camera = new THREE.OrthographicCamera(-1e5, 1e5, 1e5, -1e5, -1e5, 1e5);

    constructor(private readonly stage: Stage) {
        this.scene.overrideMaterial = new THREE.ShaderMaterial({
            name: "voxels from above",
            uniforms: { voxel_top_centre: topUniforms.voxel_top_centre },
            vertexShader: topChunk + VERTEX,
            fragmentShader: FRAGMENT,
            side: THREE.DoubleSide,
        });
    }

    /** Round `voxel_top_centre`. It takes `voxels` from their scene. */
    draw(voxels: THREE.Object3D): void {
        const { renderer } = this.stage;
        renderer.setRenderTarget(this.target);
        renderer.clearDepth();
        renderer.render(this.scene.add(voxels), this.camera);
        topUniforms.voxel_top.value = this.target.texture;
    }

    clear(): void {
        topUniforms.voxel_top.value = null;
        this.target.dispose();
    }
}
