// The vertex of a patch of `Patches.geometry`. It follows heights.glsl.

/** The patch's north-west corner in the scene, and its level. */
attribute vec3 patch_place;

struct PatchVertex {
    vec2 xz;
    float ground;
    float water;
};

PatchVertex patchVertex() {
    int level = int(patch_place.z);
    float cell = float(1 << level);
    vec2 xz = patch_place.xy + position.xz * cell;
    // Against a coarser patch, every other vertex joins its neighbour, which leaves no T-junction to leak.
    bool onEdge = max(abs(position.x - 8.0), abs(position.z - 8.0)) == 8.0;
    if (onEdge && groundMorph(level, xz) == 1.0) xz -= mod(position.xz, 2.0) * cell;
    vec2 heights = groundVertex(level, xz);
    // The level rim is drawn out to the horizon.
    vec2 away = xz - ground_centre.xy;
    xz += away * 8.0 * smoothstep(1.0, 1.05, length(away) / ground_centre.w);
    return PatchVertex(xz, heights.x, heights.y);
}
