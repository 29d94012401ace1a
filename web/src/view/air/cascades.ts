// Shadow maps for what stands near the visible ground. A mesh of `stage.opaque` casts if it says `castShadow`, and
// is then drawn with its `customDepthMaterial`. It may be on a layer that the camera does not see.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { lightUniforms } from "./light";
import { matchDepth, toScreen } from "./pass";

/** Half the width of the widest cascade that everything casts into. Beyond it, relief.ts casts the ground's. */
const REACH_M = 280;
/** One more cascade holds the shadows of distant trees. Only what is on this layer casts into it. */
export const WIDE_LAYER = 2;
const WIDE_M = 1100;
/** How far towards the light a caster may stand. */
const CASTERS_M = 500;

export class Cascades {
    private readonly count: number;
    private readonly mostSide: number;
    private side = 1;
    private readonly atlas: THREE.WebGLRenderTarget;
    private readonly camera = new THREE.OrthographicCamera();
    private readonly plain = new THREE.MeshBasicMaterial({ colorWrite: false, side: THREE.DoubleSide });

    constructor(private readonly stage: Stage) {
        const { renderer, quality } = stage;
        this.count = byQuality(quality, 1, 3, 3);
        this.mostSide = Math.min(
            byQuality(quality, 1024, 1536, 2048),
            Math.floor(renderer.capabilities.maxTextureSize / 3),
        );
        const depthTexture = new THREE.DepthTexture(this.count * this.side, this.side);
        depthTexture.minFilter = depthTexture.magFilter = THREE.LinearFilter;
        const { reversedDepthBuffer } = renderer.capabilities;
        depthTexture.compareFunction = reversedDepthBuffer
            ? THREE.GreaterEqualCompare
            : THREE.LessEqualCompare;
        this.atlas = new THREE.WebGLRenderTarget(this.count * this.side, this.side, {
            format: THREE.RedFormat,
            depthTexture,
        });
        renderer.initRenderTarget(this.atlas);
        lightUniforms.airCascadeAtlas.value = depthTexture;
    }

    /** With no `light` there are no shadows. */
    draw(light: THREE.Vector3 | undefined): void {
        const { renderer, opaque, size } = this.stage;
        // A small picture needs no more than this, and woods are slow to draw into a large map.
        this.side = Math.min(256 * Math.ceil(size.y / 160), this.mostSide);
        const { atlas, side, camera } = this;
        const spheres = light ? this.fit() : [];
        lightUniforms.airCascadeCount.value = spheres.length;
        if (!light || spheres.length === 0) return;

        atlas.setSize(this.count * side, side);
        atlas.viewport.set(0, 0, atlas.width, side);
        renderer.setRenderTarget(atlas);
        renderer.clearDepth();
        const restore = this.dressCasters();
        spheres.forEach((sphere, index) => {
            this.aim(sphere, light);
            camera.userData.cascade = index;
            if (sphere.radius === WIDE_M) camera.layers.set(WIDE_LAYER);
            else camera.layers.enableAll();
            toScreen(renderer, camera, lightUniforms.airCascades.value[index]);
            lightUniforms.airCascadeTexels.value.setComponent(index, (2 * sphere.radius) / side);
            atlas.viewport.set(index * side, 0, side, side);
            renderer.setRenderTarget(atlas);
            renderer.render(opaque, camera);
        });
        restore();
    }

    /** Sizes go in steps, since a map whose texels change size shimmers. */
    private fit(): THREE.Sphere[] {
        const { camera, focus, state } = this.stage;
        const ahead = camera.getWorldDirection(new THREE.Vector3());
        const stepped = (radius: number): number => 2 ** (Math.ceil(2 * Math.log2(radius)) / 2);
        if (camera instanceof THREE.OrthographicCamera) {
            const seen = Math.hypot(camera.right, camera.top / Math.max(-ahead.y, 0.2));
            return seen > 4 * REACH_M ? [] : [new THREE.Sphere(focus.clone(), stepped(1.15 * seen))];
        }
        const eye = camera.position;
        const above = Math.max(eye.y - (this.stage.heightAt(eye.x, eye.z) ?? state.air.fog.floor_m), 0);
        const first = stepped(byQuality(this.stage.quality, 60, 24, 18) + 1.5 * above);
        const radii = [Math.min(first, REACH_M), REACH_M].slice(0, first < REACH_M / 1.5 ? this.count : 1);
        if (above > 2 * REACH_M) radii.length = 0;
        if (this.count > 1 && above < 2 * WIDE_M) radii.push(WIDE_M);
        return radii.map((radius) => {
            const centre = eye.clone().addScaledVector(ahead.clone().setY(0), 0.7 * radius);
            return new THREE.Sphere(centre.setY(eye.y - above), radius);
        });
    }

    /** The camera moves by whole texels of the world, so that edges stand still. */
    private aim({ center, radius }: THREE.Sphere, light: THREE.Vector3): void {
        const { camera } = this;
        const { origin, renderer } = this.stage;
        camera.position.set(0, 0, 0);
        camera.lookAt(light.clone().negate());
        const texel = (2 * radius) / this.side;
        const turned = center.clone().add(origin).applyQuaternion(camera.quaternion.clone().invert());
        turned.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(camera.quaternion);
        camera.position
            .copy(turned)
            .sub(origin)
            .addScaledVector(light, radius + CASTERS_M);
        const far = 2 * (radius + CASTERS_M);
        Object.assign(camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far });
        matchDepth(renderer, camera);
        camera.updateMatrixWorld();
    }

    /** Gives what undoes it. */
    private dressCasters(): () => void {
        const undo: (() => void)[] = [];
        this.stage.opaque.traverseVisible((object) => {
            if (!("material" in object)) return;
            const { material, layers } = object;
            const { mask } = layers;
            object.material = object.customDepthMaterial ?? this.plain;
            if (!object.castShadow) layers.disableAll();
            undo.push(() => {
                object.material = material;
                layers.mask = mask;
            });
        });
        return () => undo.forEach((each) => each());
    }
}
