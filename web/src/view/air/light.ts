/**
 * The light that every surface takes. A ShaderMaterial puts `lightChunk` at the top of its fragment shader,
 * spreads `lightUniforms` into its own (never cloned: the air writes them each frame), and ends with
 *
 *     gl_FragColor = vec4(throughAir(shadeSurface(surface), surface.position), 1.0);
 */
import { Matrix4, Vector3, Vector4, type Texture } from "three";
import behind from "./behind.glsl";
import light from "./light.glsl";

export const lightChunk = light;

export const lightUniforms = {
    airEye: { value: new Vector3() },
    airParallel: { value: new Vector4(0, 0, 0, 0) },
    airLightDirection: { value: new Vector3(0.5, 0.6, 0.62).normalize() },
    airLightColour: { value: new Vector3(9, 8.4, 7.6) },
    airSkyColour: { value: new Vector3(0.25, 0.38, 0.62) },
};

/** For water, after `lightChunk`: the colour and place of the opaque scene behind it. */
export const behindChunk = behind;

export const behindUniforms = {
    airBehindColour: { value: null as Texture | null },
    airBehindDepth: { value: null as Texture | null },
    airToScreen: { value: new Matrix4() },
    airFromScreen: { value: new Matrix4() },
    airEmptyDepth: { value: 1 },
};
