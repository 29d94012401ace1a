import * as THREE from "three";
import type { Uniforms } from "../air/pass";
import put from "./foliage_put.glsl";
import { REACH, TALL, VIEWS } from "./impostors";
import { bareLayer, type Nursery } from "./nursery";
import plant from "./plant.glsl";
import impostorFragment from "./plant_impostor.frag.glsl";
import impostorVertex from "./plant_impostor.glsl";
import meshFragment from "./plant_mesh.frag.glsl";
import meshVertex from "./plant_mesh.glsl";
import { SPECIES, VARIANTS } from "./species";
import { DRESSES } from "./sprays";
import things from "./things.glsl";

/** These are shares of the distance at which meshes end. A mesh is whole to the first, and casts to the second. */
export const FULL_DETAIL = 0.19;
export const CASTS_TO = 0.7;
/** The share of its detail that it casts with. */
export const CAST_DETAIL = 0.2;
/** Impostors in one instance. Drivers are slow to draw many tiny ones. */
export const QUADS = 256;

export function plantMaterials(shared: Uniforms, nursery: Nursery) {
    const colours = SPECIES.flatMap(({ leaf, bark, autumn = [leaf, leaf] }, kind) =>
        [leaf, bark, ...autumn].flatMap((colour) => [...colour, bareLayer(kind)]),
    );
    const uniforms = {
        ...shared,
        plant_colours: { value: colours },
        sprays: { value: nursery.sprays.texture },
        impostors: { value: nursery.impostors.texture },
        shape_size: { value: new THREE.Vector2() },
        meshes_cast: { value: false },
    };
    const defines = {
        ...{ KINDS: SPECIES.length, VARIANTS, VIEWS, QUADS, REACH, TALL, FULL_DETAIL, CASTS_TO, CAST_DETAIL },
        TWIGS: DRESSES.indexOf("twigs").toFixed(1),
    };
    const material = (name: string, vertex: string, fragment: string, casting: boolean) =>
        new THREE.ShaderMaterial({
            name,
            uniforms,
            defines: { ...defines, CASTING: casting },
            glslVersion: THREE.GLSL3,
            vertexShader: things + plant + vertex,
            fragmentShader: put + fragment,
            side: THREE.DoubleSide,
            colorWrite: !casting,
        });
    return {
        mesh: material("plant", meshVertex, meshFragment, false),
        meshShadow: material("plant shadow", meshVertex, meshFragment, true),
        impostor: material("impostor", impostorVertex, impostorFragment, false),
        impostorShadow: material("impostor shadow", impostorVertex, impostorFragment, true),
    };
}

/** A vertex is its corner and the number of its quad. */
export function quadsGeometry(): THREE.InstancedBufferGeometry {
    const quads = Array.from({ length: QUADS }, (_, quad) => quad);
    const corners = quads.flatMap((quad) => [-1, -1, quad, 1, -1, quad, 1, 1, quad, -1, 1, quad]);
    return new THREE.InstancedBufferGeometry()
        .setIndex(quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner)))
        .setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
}
