/**
 * The light that every surface takes. A ShaderMaterial puts `lightChunk` at the top of its fragment shader,
 * spreads `lightUniforms` into its own (never cloned: the air writes them each frame), and ends with
 *
 *     gl_FragColor = vec4(throughAir(shadeSurface(surface), surface.position), 1.0);
 */
import { Matrix4, Vector2, Vector3, Vector4, type Texture } from "three";
import { atmosphereConstants } from "./atmosphere";
import behind from "./behind.glsl";
import haze from "./haze.glsl";
import light from "./light.glsl";
import shadows from "./shadows.glsl";

const texture = () => ({ value: null as Texture | null });

export const hazeChunk = [atmosphereConstants, haze].join("\n");
export const lightChunk = [hazeChunk, shadows, light].join("\n");

/** The chunks say what each one means. */
export const lightUniforms = {
    airEye: { value: new Vector3() },
    airParallel: { value: new Vector4(0, 0, 0, 0) },
    airLightDirection: { value: new Vector3(0, 1, 0) },
    airSeaLevel: { value: 0 },
    airStored: { value: 1 },
    airSkyTable: texture(),
    airHazeBeam: { value: new Vector3() },
    airHazeGlow: { value: new Vector3() },
    airHaze: { value: 1 },
    airNearHaze: { value: 1 },
    airFog: { value: new Vector4() },
    airFogColour: { value: new Vector4() },
    airFogBeam: { value: new Vector3() },
    airFlash: { value: new Vector4() },
    airZero: { value: 0 },

    airRelief: texture(),
    airReliefLevels: { value: [0, 1, 2].map(() => new Vector4(0, 0, 0, 0)) },
    airCloudShadow: texture(),
    airCloudShadowFrame: { value: new Vector4() },
    airCloudLayer: { value: new Vector3(0, 1, 1) },
    airCascadeAtlas: texture(),
    airCascades: { value: [0, 1, 2].map(() => new Matrix4()) },
    airCascadeTexels: { value: new Vector3() },
    airCascadeCount: { value: 0 },

    airBeamLow: { value: new Vector3() },
    airBeamHigh: { value: new Vector4() },
    airDome: texture(),
    airIlluminance: texture(),
    airDomeFacts: { value: new Vector2() },
};

/** For water, after `lightChunk`: the colour and place of the opaque scene behind it. */
export const behindChunk = behind;

export const behindUniforms = {
    airBehindColour: texture(),
    airBehindDepth: texture(),
    airToScreen: { value: new Matrix4() },
    airFromScreen: { value: new Matrix4() },
    airEmptyDepth: { value: 1 },
};
