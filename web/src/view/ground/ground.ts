// The drawn ground, from the whole world down to the chunks underfoot. See docs/viewer-ground.md.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { byQuality } from "../quality";
import type { Part, Stage } from "../stage";
import { landChunk, patchChunk } from "./chunks";
import fragment from "./ground.frag.glsl";
import vertex from "./ground.vert.glsl";
import { Levels } from "./levels";
import { Patches } from "./patches";

/** Tiles of this level and below are made from chunks. */
const MOST_CHUNK_LEVEL = 2;

export class Ground implements Part {
    readonly levels: Levels;
    /** For the GLSL of chunks.ts. Spread them, and never clone them. */
    readonly uniforms: Record<string, THREE.IUniform>;
    /** The camera's, in the scene. */
    readonly frustum = new THREE.Frustum();

    private readonly seen: Patches;
    private readonly casters: Patches;

    constructor(private readonly stage: Stage) {
        this.levels = new Levels(stage);
        this.uniforms = { ...this.levels.uniforms };
        this.seen = new Patches(this.levels);
        this.casters = new Patches(this.levels);
        stage.heightAt = (x, z) => this.levels.heightAt(x, z);

        const uniforms = { ...stage.uniforms, ...lightUniforms, ...this.uniforms };
        const vertexShader = patchChunk + vertex;
        const fragmentShader = lightChunk + landChunk + fragment;
        const mesh = new THREE.Mesh(
            this.seen.geometry,
            new THREE.ShaderMaterial({ name: "ground", uniforms, vertexShader, fragmentShader }),
        );
        // Last among the opaque, since its pixels are the dearest.
        mesh.renderOrder = 1;
        mesh.frustumCulled = false;
        stage.opaque.add(mesh, this.makeCaster(uniforms, vertexShader));
    }

    update(): void {
        const { camera, lodCentre, quality } = this.stage;
        this.levels.update();
        if (this.levels.fading) this.stage.invalidate();

        const toScreen = new THREE.Matrix4().multiplyMatrices(
            camera.projectionMatrix,
            camera.matrixWorldInverse,
        );
        this.frustum.setFromProjectionMatrix(toScreen, camera.coordinateSystem, camera.reversedDepth);
        this.seen.choose(({ box }) => this.frustum.intersectsBox(box));
        const reach = byQuality(quality, 50, 110, 200);
        this.casters.choose(({ box }) => box.distanceToPoint(lodCentre) < reach);
    }

    ready(): boolean {
        return this.levels.tiles.complete && !this.levels.fading;
    }

    /** Fetches again the ground of a rectangle of the world, whose chunks have changed on the server. */
    refetch(west_m: number, north_m: number, width_m: number, height_m: number): void {
        const { wraps, width_m: period } = this.stage.world;
        this.levels.tiles.spoil((level, west, north, side) => {
            let east = west + side / 2 - west_m - width_m / 2;
            if (wraps) east -= period * Math.round(east / period);
            const south = north + side / 2 - north_m - height_m / 2;
            // A tile also depends on its margin.
            const reach = 0.6 * side;
            return (
                level <= MOST_CHUNK_LEVEL &&
                Math.abs(east) < reach + width_m / 2 &&
                Math.abs(south) < reach + height_m / 2
            );
        });
        this.stage.invalidate();
    }

    /** Nearby patches, on screen or not, which are drawn only into shadow maps. */
    private makeCaster(uniforms: Record<string, THREE.IUniform>, vertexShader: string): THREE.Mesh {
        const fragmentShader = "void main() { gl_FragColor = vec4(1.0); }";
        const shadow = new THREE.ShaderMaterial({
            name: "ground shadow",
            uniforms,
            vertexShader,
            fragmentShader,
        });
        const { geometry } = this.casters;
        const mesh = new THREE.Mesh(
            geometry,
            new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false }),
        );
        mesh.customDepthMaterial = shadow;
        mesh.castShadow = true;
        mesh.frustumCulled = false;
        mesh.onBeforeShadow = () => (geometry.instanceCount = this.casters.count);
        mesh.onBeforeRender = (_renderer, _scene, _camera, _geometry, material) => {
            geometry.instanceCount = material === shadow ? this.casters.count : 0;
        };
        return mesh;
    }
}
