// The ground's own material, on the voxels' triangles.
import * as THREE from "three";
import { heightsChunk } from "../ground/chunks";
import type { Ground } from "../ground/ground";
import rim from "./rim.glsl";
import { topUniforms } from "./top";
import fragment from "./voxels.frag.glsl";
import vertex from "./voxels.vert.glsl";

export class Materials {
    readonly seen: THREE.ShaderMaterial;
    readonly shadow: THREE.ShaderMaterial;
    private version = -1;

    constructor(private readonly ground: Ground) {
        // The same object, so that it has what an extension adds later.
        const uniforms = Object.assign(ground.material.uniforms, topUniforms);
        const shared = { uniforms, vertexShader: heightsChunk + rim + vertex };
        const fragmentShader = "void main() { gl_FragColor = vec4(1.0); }";
        this.seen = new THREE.ShaderMaterial({ name: "voxels", ...shared });
        this.shadow = new THREE.ShaderMaterial({ name: "voxels' shadow", ...shared, fragmentShader });
    }

    /** Paths, trails and textures come and go. */
    update(): void {
        const { version, fragmentShader } = this.ground.material;
        if (version === this.version) return;
        this.version = version;
        this.seen.fragmentShader = ["#define GROUND_VOXELS", fragmentShader, fragment].join("\n");
        this.seen.needsUpdate = true;
    }
}
