// The runtime's floating bodies. A long one is drawn as a boat, and any other as a ball.
import * as THREE from "three";
import { lightChunk } from "../air/light";
import type { Uniforms } from "../air/pass";
import type { Stage } from "../stage";
import type { Body } from "../state";
import fragment from "./body.frag.glsl";
import vertex from "./body.vert.glsl";
import { ballShape, boatShape } from "./shapes";

export class Bodies {
    private readonly meshes = new Map<number, THREE.Mesh>();
    private readonly shapes: { boat?: THREE.BufferGeometry; ball?: THREE.BufferGeometry } = {};
    private readonly material: THREE.ShaderMaterial;
    private readonly shadow: THREE.ShaderMaterial;

    /** `waves` is the GLSL of the swell, which they ride. */
    constructor(
        private readonly stage: Stage,
        waves: string,
        uniforms: Uniforms,
    ) {
        const shared = {
            name: "body",
            uniforms,
            vertexShader: `${waves}\n${vertex}`,
            side: THREE.DoubleSide,
        };
        this.material = new THREE.ShaderMaterial({ ...shared, fragmentShader: lightChunk + fragment });
        this.shadow = new THREE.ShaderMaterial({
            ...shared,
            fragmentShader: "void main() { gl_FragColor = vec4(1.0); }",
        });
    }

    update(): void {
        const { bodies } = this.stage.state;
        for (const [id, mesh] of this.meshes) {
            if (bodies.some((body) => body.id === id)) continue;
            mesh.removeFromParent();
            this.meshes.delete(id);
        }
        for (const body of bodies) this.place(body);
    }

    private place({ id, position_m, radii_m, heading, tilt }: Body): void {
        const { stage, shapes } = this;
        let mesh = this.meshes.get(id);
        if (!mesh) {
            mesh = new THREE.Mesh(undefined, this.material);
            mesh.customDepthMaterial = this.shadow;
            mesh.castShadow = true;
            mesh.frustumCulled = false;
            this.meshes.set(id, mesh);
            stage.opaque.add(mesh);
        }
        const [ahead, aside, up] = radii_m;
        mesh.geometry = ahead > 1.5 * aside ? (shapes.boat ??= boatShape()) : (shapes.ball ??= ballShape());
        // The waves are not carried on between the stream's frames, so neither is what makes them.
        mesh.position.copy(stage.local(position_m));
        mesh.rotation.set(-Math.atan(tilt[1]), -heading, Math.atan(tilt[0]), "YZX");
        mesh.scale.set(ahead, up, aside);
    }
}
