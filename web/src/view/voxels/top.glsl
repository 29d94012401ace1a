// The voxel ground from above, for what stands on it. It follows rim.glsl.

/** The highest surface, and the share of it that is freshly bared or buried. */
uniform highp sampler2D voxel_top;
uniform vec2 voxel_top_centre;

/** From -1 to 1. Texels are 0.22 m wide at the centre, and grow as the voxels do. */
vec2 voxelTopPlace(vec2 xz) {
    vec2 off = xz - voxel_top_centre;
    return 1.16 * off / (abs(off) + 128.0);
}

/** Given the height field's height: the drawn ground's, and from 0 to 1 how surely nothing grows there now. */
vec2 voxelTop(vec2 xz, float field) {
    float share = voxelShare(xz);
    vec2 top = vec2(field, 0.0);
    if (share > 0.0) {
        vec2 at = (0.5 + 0.5 * voxelTopPlace(xz)) * vec2(textureSize(voxel_top, 0)) - 0.5;
        ivec2 first = ivec2(at);
        vec2 north = mix(texelFetch(voxel_top, first, 0).xy, texelFetch(voxel_top, first + ivec2(1, 0), 0).xy, fract(at.x));
        vec2 south = mix(texelFetch(voxel_top, first + ivec2(0, 1), 0).xy, texelFetch(voxel_top, first + 1, 0).xy, fract(at.x));
        top = mix(top, mix(north, south, fract(at.y)), share);
    }
    return top;
}
