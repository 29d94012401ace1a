// The ground as its own material draws it from straight above, unlit: the albedo, and in alpha the grass's height.
import * as THREE from "three";
import { floatTarget, matchDepth } from "../air/pass";
import type { Stage } from "../stage";
import type { Levels } from "./levels";
import { Patches } from "./patches";

export const SURVEY_TEXELS = 256;

export class Survey {
    /** Its first row is the southern one. It has the scene's formats, so that no driver compiles anew for it. */
    readonly target = floatTarget(SURVEY_TEXELS, SURVEY_TEXELS, {
        depthBuffer: true,
        depthTexture: new THREE.DepthTexture(1, 1, THREE.FloatType),
    });
    private readonly drawing = { value: false };
    private readonly patches: Patches;
    private readonly mesh: THREE.Mesh;
    private readonly camera = new THREE.OrthographicCamera();

    constructor(
        private readonly stage: Stage,
        levels: Levels,
        material: THREE.ShaderMaterial,
    ) {
        material.uniforms.ground_survey = this.drawing;
        this.patches = new Patches(levels);
        this.mesh = new THREE.Mesh(this.patches.geometry, material);
        this.mesh.frustumCulled = false;
        this.camera.rotation.x = -Math.PI / 2;
    }

    /** A square round a place of the scene. */
    draw(centre: THREE.Vector3, side: number): void {
        const { renderer } = this.stage;
        const { camera } = this;
        const half = side / 2;
        const depth = 200 + side;
        const seen = new THREE.Box3().setFromCenterAndSize(centre, new THREE.Vector3(side, 2 * depth, side));
        this.patches.choose(({ box }) => box.intersectsBox(seen));
        camera.position.copy(centre).y += depth;
        Object.assign(camera, {
            left: -half,
            right: half,
            top: half,
            bottom: -half,
            near: 0,
            far: 2 * depth,
        });
        matchDepth(renderer, camera);

        const alpha = renderer.getClearAlpha();
        renderer.setRenderTarget(this.target);
        renderer.setClearAlpha(0);
        renderer.clear();
        renderer.setClearAlpha(alpha);
        this.drawing.value = true;
        renderer.render(this.mesh, camera);
        this.drawing.value = false;
    }
}
