// GLSL for whatever stands on the ground or looks like it. A material that uses any spreads `Ground.uniforms`
// into its own. Each chunk may be included more than once.
import rings from "../water/rings.glsl";
import covers from "./covers.glsl";
import heights from "./heights.glsl";
import levels from "./levels.glsl";
import maps from "./maps.glsl";
import material from "./material.glsl";
import noise from "./noise.glsl";
import patch from "./patch.glsl";
import rock from "./rock.glsl";
import weather from "./weather.glsl";

/** `groundHeights(xz)`: the drawn ground and water. */
export const heightsChunk = levels + heights;
/** `patchVertex()`, for the vertex shader of `Patches`. */
export const patchChunk = heightsChunk + patch;
/** `landAt(xz, astray)`: the normal, covers, share of water and flow. */
export const landChunk = levels + maps;
/** `groundNoise`, `groundFacets` and `groundFootprint`. */
export const noiseChunk = noise;
/** `ROCK_ALBEDO`, `rockPalette`, `rockCountry` and `rockAt`. */
export const rockChunk = noise + rock;
/** After `lightChunk`: `weatherAt` and `weatherSurface`, or its steps `graded`, `wetSurface` and `snowSurface`. */
export const weatherChunk = noise + weather;

/** After `lightChunk`, and only once: `groundSurface`, as ground.frag.glsl calls it. */
export function materialChunk(extensions = ""): string {
    return [landChunk, rockChunk, weatherChunk, rings, covers, extensions, material].join("\n");
}
