// The drawn ground, from the whole world down to the chunks underfoot. See docs/viewer-ground.md.
import * as THREE from "three";
import { lightChunk, lightUniforms } from "../air/light";
import { byQuality } from "../quality";
import type { Part, Stage } from "../stage";
import { materialChunk, patchChunk } from "./chunks";
import { Dressing } from "./dressing";
import fragment from "./ground.frag.glsl";
import vertex from "./ground.vert.glsl";
import { Grass } from "./grass";
import { Levels } from "./levels";
import { Patches } from "./patches";
import { Survey } from "./survey";

/** Tiles of this level and below are made from chunks. */
const MOST_CHUNK_LEVEL = 2;

/** An optional step of material.glsl. */
export interface Extension {
    /** Defines the function that material.glsl calls under this extension's name. */
    chunk: string;
    uniforms: Record<string, THREE.IUniform>;
}

export class Ground implements Part {
    readonly levels: Levels;
    /** For the GLSL of chunks.ts. Spread them, and never clone them. */
    readonly uniforms: Record<string, THREE.IUniform>;
    /** The camera's, in the scene. */
    readonly frustum = new THREE.Frustum();

    readonly dressing: Dressing;
    /** The scene's x and z, and the radius, of a disc that another mesh draws. Set it before `update`. */
    readonly hole = new THREE.Vector3();

    readonly material: THREE.ShaderMaterial;
    readonly survey: Survey;

    private readonly grass: Grass;
    private readonly shadow: THREE.ShaderMaterial;
    private readonly extensions = new Map<string, Extension>();
    private readonly seen: Patches;
    private readonly casters: Patches;

    constructor(private readonly stage: Stage) {
        this.levels = new Levels(stage);
        this.dressing = new Dressing(stage);
        this.uniforms = { ...this.levels.uniforms, ...this.dressing.uniforms };
        this.seen = new Patches(this.levels);
        this.casters = new Patches(this.levels);
        stage.heightAt = (x, z) => this.levels.heightAt(x, z);

        const uniforms = {
            ...stage.uniforms,
            ...lightUniforms,
            ...this.uniforms,
            ground_hole: { value: this.hole },
        };
        const vertexShader = patchChunk + vertex;
        this.material = new THREE.ShaderMaterial({ name: "ground", uniforms, vertexShader });
        const fragmentShader = "void main() { gl_FragColor = vec4(1.0); }";
        this.shadow = new THREE.ShaderMaterial({
            name: "ground shadow",
            uniforms,
            vertexShader,
            fragmentShader,
        });
        this.compose();
        const mesh = new THREE.Mesh(this.seen.geometry, this.material);
        this.survey = new Survey(stage, this.levels, this.material);
        this.grass = new Grass(stage, this.survey, uniforms);
        // Last among the opaque, since its pixels are the dearest.
        mesh.renderOrder = 1;
        mesh.frustumCulled = false;
        stage.opaque.add(mesh, this.makeCaster());
    }

    update(): void {
        const { camera, lodCentre, quality } = this.stage;
        this.levels.update();
        this.dressing.update(this.levels.shift);
        if (this.levels.fading) this.stage.invalidate();

        const toScreen = new THREE.Matrix4().multiplyMatrices(
            camera.projectionMatrix,
            camera.matrixWorldInverse,
        );
        this.frustum.setFromProjectionMatrix(toScreen, camera.coordinateSystem, camera.reversedDepth);
        this.seen.choose(({ box }) => this.frustum.intersectsBox(box) && !this.inHole(box));
        this.grass.update(this.frustum);
        const reach = byQuality(quality, 40, 70, 200);
        this.casters.choose(({ box }) => box.distanceToPoint(lodCentre) < reach && !this.inHole(box));
    }

    prepare(): void {
        this.grass.prepare();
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

    /** Switches a step of the material on, or off with no `extension`. Only a change compiles a shader. */
    extend(name: "GROUND_TEXTURES" | "GROUND_PATHS" | "GROUND_TRAILS", extension?: Extension): void {
        if (this.extensions.get(name) === extension) return;
        if (extension) this.extensions.set(name, extension);
        else this.extensions.delete(name);
        Object.assign(this.material.uniforms, extension?.uniforms);
        this.compose();
    }

    private inHole({ min, max }: THREE.Box3): boolean {
        const { x, y, z: radius } = this.hole;
        return Math.hypot(Math.max(max.x - x, x - min.x), Math.max(max.z - y, y - min.z)) < radius;
    }

    private compose(): void {
        const extensions = [...this.extensions].map(([name, { chunk }]) => `#define ${name}\n${chunk}`);
        this.material.fragmentShader = [
            lightChunk,
            materialChunk(extensions.sort().join("\n")),
            fragment,
        ].join("\n");
        this.material.needsUpdate = true;
    }

    /** Nearby patches, on screen or not, which are drawn only into shadow maps. */
    private makeCaster(): THREE.Mesh {
        const { shadow } = this;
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
