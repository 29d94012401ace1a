// A square map that follows the focus, kept current by the stream. Sample (i, j) stands at (i, j) times the cell
// from `zero_m`, and is stored at (i, j) modulo the side, so a move uploads only what came into view.
import * as THREE from "three";

export interface MapHead {
    name: string;
    side: number;
    channels: 1 | 2 | 4;
    cell_m: number;
    /** Where sample (0, 0) would stand. */
    zero_m: [number, number];
    /** The north-west sample of the window. */
    first: [number, number];
    /** Add this to the first channel, which would otherwise lose its precision. */
    bias: number;
    /** In texels, as x, y, width and height. Their half floats follow the frame's head, in this order. */
    rectangles: [number, number, number, number][];
}

const FORMATS = { 1: THREE.RedFormat, 2: THREE.RGFormat, 4: THREE.RGBAFormat } as const;

function halfTexture(
    data: Uint16Array,
    width: number,
    height: number,
    channels: 1 | 2 | 4,
): THREE.DataTexture {
    return new THREE.DataTexture(data, width, height, FORMATS[channels], THREE.HalfFloatType);
}

/**
 * GLSL that reads the map of this name. For "ground" it declares the map's uniforms, and
 *   vec4 ground_at(vec2 xz)        its filtered value at a place of the scene
 *   float ground_within(vec2 xz)   1 at its centre, 0 at its edge, and negative outside or while it has no data
 * A texel is ground_window.w metres wide.
 */
export function liveMapChunk(name: string): string {
    return `
    uniform sampler2D ${name}_map;
    uniform vec4 ${name}_window;
    uniform vec3 ${name}_uv;
    vec4 ${name}_at(vec2 xz) {
        return textureLod(${name}_map, (xz - ${name}_window.xy) * ${name}_uv.z + ${name}_uv.xy, 0.0);
    }
    float ${name}_within(vec2 xz) {
        vec2 off = abs(xz - ${name}_window.xy);
        return ${name}_window.z > 0.0 ? 1.0 - max(off.x, off.y) / ${name}_window.z : -1.0;
    }
`;
}

export class LiveMap {
    /** For a material whose shader has `liveMapChunk(name)`. */
    readonly uniforms: Record<string, THREE.IUniform>;
    /** Null while the runtime has no such map. */
    head: MapHead | null = null;
    private readonly texture: THREE.IUniform<THREE.DataTexture | null> = { value: null };
    private readonly window = new THREE.Vector4();
    private readonly uv = new THREE.Vector3();

    constructor(name: string) {
        this.uniforms = {
            [`${name}_map`]: this.texture,
            [`${name}_window`]: { value: this.window },
            [`${name}_uv`]: { value: this.uv },
        };
    }

    /** Uploads the rectangles, and gives what is left of `halves`. */
    receive(renderer: THREE.WebGLRenderer, head: MapHead, halves: Uint16Array): Uint16Array {
        let texture = this.texture.value;
        if (texture?.image.width !== head.side) {
            texture?.dispose();
            const zeros = new Uint16Array(head.side * head.side * head.channels);
            texture = this.texture.value = halfTexture(zeros, head.side, head.side, head.channels);
            texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
            texture.minFilter = texture.magFilter = THREE.LinearFilter;
            texture.needsUpdate = true;
            renderer.initTexture(texture);
        }
        for (const [x, y, width, height] of head.rectangles) {
            const count = width * height * head.channels;
            const patch = halfTexture(halves.subarray(0, count), width, height, head.channels);
            renderer.copyTextureToTexture(patch, texture, null, new THREE.Vector2(x, y));
            halves = halves.subarray(count);
        }
        this.head = head;
        return halves;
    }

    /** Sets the uniforms for a scene with this origin. */
    place(origin: THREE.Vector3): void {
        if (!this.head) {
            this.window.set(0, 0, 0, 1);
            return;
        }
        const { side, cell_m, first, zero_m } = this.head;
        const half = (side - 1) / 2;
        const [x, y] = [first[0] + half, first[1] + half];
        this.window.set(
            zero_m[0] + x * cell_m - origin.x,
            zero_m[1] + y * cell_m - origin.z,
            half * cell_m,
            cell_m,
        );
        const turn = (at: number): number => THREE.MathUtils.euclideanModulo(at + 0.5, side) / side;
        this.uv.set(turn(x), turn(y), 1 / (side * cell_m));
    }
}
