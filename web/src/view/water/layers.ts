import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";

/** Squares of half floats that repeat, filtered for a surface that is mostly seen edge on. */
export function layeredTarget(stage: Stage, side: number, layers: number): THREE.WebGLArrayRenderTarget {
    const target = new THREE.WebGLArrayRenderTarget(side, side, layers, { depthBuffer: false });
    Object.assign(target.texture, {
        type: THREE.HalfFloatType,
        wrapS: THREE.RepeatWrapping,
        wrapT: THREE.RepeatWrapping,
        magFilter: THREE.LinearFilter,
        minFilter: THREE.LinearMipmapLinearFilter,
        generateMipmaps: true,
        anisotropy: byQuality(stage.quality, 4, 8, 16),
    });
    stage.renderer.initRenderTarget(target);
    return target;
}
