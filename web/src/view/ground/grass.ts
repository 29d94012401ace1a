// Blades of grass round the eye. They take their colour and height from a survey of the ground's own material.
import * as THREE from "three";
import { lightChunk } from "../air/light";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { topChunk, topUniforms } from "../voxels/top";
import { heightsChunk, noiseChunk } from "./chunks";
import fragment from "./grass.frag.glsl";
import vertex from "./grass.vert.glsl";
import { type Survey, SURVEY_TEXELS } from "./survey";

/** As in grass.vert.glsl: a plot has so many tufts along a side, and the finest plots are a metre wide. */
const TUFTS = 16;
const BLADES = 4;
/** Each rank of plots is twice as wide as the last, and reaches twice as far. */
const RANKS = 3;
const MOST_PLOTS = 1000;

export class Grass {
    private readonly geometry = new THREE.InstancedBufferGeometry();
    private readonly plots = new THREE.InstancedBufferAttribute(new Float32Array(3 * MOST_PLOTS), 3);
    private readonly mesh: THREE.Mesh;
    private readonly centre = new THREE.Vector3();
    /** In plots. */
    private readonly reach: number;
    private readonly side: number;
    private readonly uniforms;

    constructor(
        private readonly stage: Stage,
        private readonly survey: Survey,
        shared: Record<string, THREE.IUniform>,
    ) {
        this.reach = byQuality(stage.quality, 2.5, 4, 7);
        this.side = 16 * Math.ceil((this.reach * 2 ** RANKS + 4) / 16);
        this.uniforms = {
            grass_survey: { value: survey.target.texture },
            grass_square: { value: new THREE.Vector4() },
            grass_wind: { value: new THREE.Vector2() },
        };
        const corners: number[] = [];
        for (let k = 0; k < TUFTS * TUFTS * BLADES * 3; k++) {
            const tuft = Math.floor(k / (3 * BLADES));
            corners.push(tuft % TUFTS, Math.floor(tuft / TUFTS), k % (3 * BLADES));
        }
        this.geometry.setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
        this.geometry.setAttribute("grass_plot", this.plots.setUsage(THREE.DynamicDrawUsage));
        const material = new THREE.ShaderMaterial({
            name: "grass",
            uniforms: { ...shared, ...topUniforms, ...this.uniforms },
            vertexShader: heightsChunk + noiseChunk + topChunk + vertex,
            fragmentShader: lightChunk + fragment,
            side: THREE.DoubleSide,
        });
        this.mesh = new THREE.Mesh(this.geometry, material);
        this.mesh.frustumCulled = false;
        stage.opaque.add(this.mesh);
    }

    prepare(): void {
        if (this.mesh.visible) this.survey.draw(this.centre, this.side);
    }

    update(frustum: THREE.Frustum): void {
        const { camera, lodCentre: eye, look, origin, state } = this.stage;
        const shown = camera instanceof THREE.PerspectiveCamera && look.on("grass") && look.on("detail");
        const box = new THREE.Box3();
        let count = 0;
        for (let rank = 0; shown && rank < RANKS; rank++) {
            const side = 2 ** rank;
            const reach = this.reach * side;
            for (let z = side * Math.floor((eye.z - reach) / side); z < eye.z + reach; z += side) {
                for (let x = side * Math.floor((eye.x - reach) / side); x < eye.x + reach; x += side) {
                    const y = this.stage.heightAt(x + side / 2, z + side / 2);
                    if (y === undefined) continue;
                    box.min.set(x - 0.3, y - 0.7 * side, z - 0.3);
                    box.max.set(x + side + 0.3, y + 0.7 * side + 0.4, z + side + 0.3);
                    if (box.distanceToPoint(eye) < reach && frustum.intersectsBox(box))
                        this.plots.setXYZ(count++, x, z, rank);
                }
            }
        }
        this.geometry.instanceCount = count;
        this.mesh.visible = count > 0;
        this.plots.needsUpdate = true;

        // The survey moves by whole texels of the world, so that no blade flickers.
        const texel = this.side / SURVEY_TEXELS;
        this.centre.copy(eye).add(origin).divideScalar(texel).round().multiplyScalar(texel).sub(origin);
        this.uniforms.grass_square.value.set(this.centre.x, this.centre.z, 1 / this.side, this.reach);
        this.uniforms.grass_wind.value.set(...state.weather.wind_m_s);
    }
}
