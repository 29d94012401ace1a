// Tells the shaders where the camera stands and looks.
import * as THREE from "three";
import type { Stage } from "../stage";
import { behindChunk, behindUniforms, lightUniforms } from "./light";
import { matchDepth, toScreen } from "./pass";
import rays from "./rays.glsl";

/** It follows `hazeChunk`. */
export const rayChunk = [behindChunk, rays].join("\n");
export const rayUniforms = { ...behindUniforms, airLens: { value: new THREE.Matrix3() } };

export function aimRays({ renderer, camera, focus }: Stage): void {
    matchDepth(renderer, camera);
    toScreen(renderer, camera, rayUniforms.airToScreen.value);
    rayUniforms.airFromScreen.value.copy(rayUniforms.airToScreen.value).invert();
    rayUniforms.airEmptyDepth.value = renderer.capabilities.reversedDepthBuffer ? 0 : 1;

    const { elements } = camera.projectionMatrix;
    const lens = camera.matrixWorld.clone().scale(new THREE.Vector3(1 / elements[0], 1 / elements[5], -1));
    rayUniforms.airLens.value.setFromMatrix4(lens);

    lightUniforms.airEye.value.copy(camera.position);
    lightUniforms.airParallel.value.set(0, 0, 0, 0);
    if (camera instanceof THREE.OrthographicCamera) {
        // The eye may be kilometres back, so the air begins at the nearest ground in the picture.
        const ahead = camera.getWorldDirection(new THREE.Vector3());
        const nearer = (camera.top * Math.hypot(ahead.x, ahead.z)) / Math.max(-ahead.y, 0.1);
        lightUniforms.airEye.value.copy(focus).addScaledVector(ahead, -nearer);
        lightUniforms.airParallel.value.set(ahead.x, ahead.y, ahead.z, 1);
    }
}
