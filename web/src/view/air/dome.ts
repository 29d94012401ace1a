// The cube of sky and clouds round the focus. It gives all diffuse sky light and every reflection of the sky.
import * as THREE from "three";
import { byQuality } from "../quality";
import type { Stage } from "../stage";
import { cloudChunk, type Clouds } from "./clouds";
import type { Daylight } from "./daylight";
import domeShader from "./dome.glsl";
import illuminanceShader from "./illuminance.glsl";
import { hazeChunk, lightUniforms } from "./light";
import { floatTarget, Pass, smallness } from "./pass";
import type { Sky } from "./sky";

/** Right, up and ahead for each face, in OpenGL's order. */
const FACES = [
    [0, 0, -1, 0, -1, 0, 1, 0, 0],
    [0, 0, 1, 0, -1, 0, -1, 0, 0],
    [1, 0, 0, 0, 0, 1, 0, 1, 0],
    [1, 0, 0, 0, 0, -1, 0, -1, 0],
    [1, 0, 0, 0, -1, 0, 0, 0, 1],
    [-1, 0, 0, 0, -1, 0, 0, 0, -1],
];
/** A live frame draws one strip of one face. */
const STRIPS = 3;
export const FRAMES_PER_DOME = STRIPS * FACES.length;
const ILLUMINANCE_SIDE = 17;

export class Dome {
    private readonly cube: THREE.WebGLCubeRenderTarget;
    private readonly illuminance = floatTarget(ILLUMINANCE_SIDE, ILLUMINANCE_SIDE);
    private readonly facePass: Pass;
    private readonly illuminancePass: Pass;
    private readonly fill = { value: 1 };
    private strip = 0;
    private readonly uniforms = {
        face: { value: new THREE.Matrix3() },
        groundColour: { value: new THREE.Vector3() },
        plainDome: { value: new THREE.Vector4() },
        airEye: { value: new THREE.Vector3() },
        airParallel: { value: new THREE.Vector4(0, 0, 0, 0) },
        // A flash is over long before the dome is.
        airFlash: { value: new THREE.Vector4(0, 1e5, 0, 0) },
        cloudEffort: { value: new THREE.Vector2() },
    };

    constructor(
        private readonly stage: Stage,
        private readonly sky: Sky,
        private readonly clouds: Clouds,
    ) {
        this.cube = new THREE.WebGLCubeRenderTarget(1, {
            type: THREE.HalfFloatType,
            depthBuffer: false,
            generateMipmaps: true,
            minFilter: THREE.LinearMipmapLinearFilter,
        });
        this.cube.scissorTest = true;
        const uniforms = { ...lightUniforms, ...sky.tables, ...clouds.uniforms, ...this.uniforms };
        this.facePass = new Pass([hazeChunk, cloudChunk, domeShader], uniforms);
        this.illuminancePass = new Pass([illuminanceShader], {
            dome: { value: this.cube.texture },
            facts: lightUniforms.airDomeFacts,
            fill: this.fill,
            samples: { value: 256 },
            side: { value: ILLUMINANCE_SIDE },
        });
        lightUniforms.airDome.value = this.cube.texture;
        lightUniforms.airIlluminance.value = this.illuminance.texture;
    }

    draw(day: Daylight, afresh: boolean): void {
        const { renderer, focus, state } = this.stage;
        const { uniforms, cube } = this;
        const resized = this.fit();
        // It lights the ground, so it stays near that however high the camera flies.
        uniforms.airEye.value.copy(focus).setY(state.air.fog.floor_m + 2);
        this.sky.drawTable(day, uniforms.airEye.value.y);
        uniforms.cloudEffort.value.copy(this.clouds.uniforms.cloudEffort.value).x /= 2;
        // Under a deck the murk all round sends up more than dark ground does.
        const albedo = Math.max(day.groundAlbedo, 0.31 * day.deck);
        uniforms.groundColour.value.copy(day.groundLux).multiplyScalar((albedo * day.exposure) / Math.PI);
        const plain = day.given("ambient")?.multiplyScalar(day.exposure);
        uniforms.plainDome.value.set(plain?.x ?? 0, plain?.y ?? 0, plain?.z ?? 0, plain ? 1 : 0);

        const drawRows = (face: number, first: number, end: number, last: boolean): void => {
            uniforms.face.value.fromArray(FACES[face]);
            cube.scissor.set(0, first, cube.width, end - first);
            cube.texture.generateMipmaps = last;
            this.facePass.choose({ CLOUDS: this.clouds.shown }).draw(renderer, cube, face);
        };
        if (afresh || resized) {
            FACES.forEach((_, face) => drawRows(face, 0, cube.height, face === FACES.length - 1));
        } else {
            this.strip = (this.strip + 1) % FRAMES_PER_DOME;
            const row = (strip: number): number => Math.round((cube.height * strip) / STRIPS);
            const part = this.strip % STRIPS;
            drawRows(Math.floor(this.strip / STRIPS), row(part), row(part + 1), true);
        }
        this.fill.value = plain ? 1 : day.grade.fill;
        this.illuminancePass.draw(renderer, this.illuminance);
    }

    /** Says whether the cube has changed its size. */
    private fit(): boolean {
        const { cube, stage } = this;
        const side = this.clouds.shown ? byQuality(stage.quality, 64, 128, 256) / smallness(stage) : 32;
        if (side === cube.width) return false;
        cube.dispose();
        cube.width = cube.height = side;
        cube.viewport.set(0, 0, side, side);
        cube.texture.image = FACES.map(() => ({ width: side, height: side, depth: 1 }));
        cube.texture.generateMipmaps = true;
        stage.renderer.initRenderTarget(cube);
        lightUniforms.airDomeFacts.value.x = Math.log2(side);
        return true;
    }
}
