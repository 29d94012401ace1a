// GLSL for whatever stands on the ground or looks like it. A material that uses any spreads `Ground.uniforms`
// into its own. Each chunk may be included more than once.
import heights from "./heights.glsl";
import levels from "./levels.glsl";
import maps from "./maps.glsl";
import patch from "./patch.glsl";

/** `groundHeights(xz)`: the drawn ground and water. */
export const heightsChunk = levels + heights;
/** `patchVertex()`, for the vertex shader of `Patches`. */
export const patchChunk = heightsChunk + patch;
/** `landAt(xz, astray)`: the normal, covers, share of water and flow. */
export const landChunk = levels + maps;
