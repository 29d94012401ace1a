#ifndef VOXEL_RIM
#define VOXEL_RIM
/** As `Ground.hole`; then the share of its radius from which the voxels turn into the height field. */
uniform vec4 voxel_rim;

/** How far the drawn ground is the voxels', and not the height field's. */
float voxelShare(vec2 xz) {
    return 1.0 - smoothstep(voxel_rim.w, 1.0, (distance(xz, voxel_rim.xy) + 0.01) / (voxel_rim.z + 0.01));
}
#endif
