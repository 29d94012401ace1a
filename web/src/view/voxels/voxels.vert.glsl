// It follows heights.glsl and rim.glsl.

/** In w, 1 on the wall of an edit. */
attribute vec4 voxel_normal;
/** The shares of rock, scree, sand and soil that an edit or erosion has bared or laid. */
attribute vec4 voxel_covers;
/** Half the slope that erosion has added, east and south; then the share of the sky that edits leave open. */
attribute vec4 voxel_tilt;

varying vec3 scene_place;
varying float water_level;
varying vec4 wall_normal;
varying vec4 fresh_covers;
varying vec3 tilt_and_openness;

void main() {
    scene_place = (modelMatrix * vec4(position, 1.0)).xyz;
    vec2 field = groundHeights(scene_place.xz);
    float beyond = distance(scene_place.xz, voxel_rim.xy) - voxel_rim.z;
    float own = voxelShare(scene_place.xz);
    // The two grounds overlap at the rim, and then this one dives under the other, so no gap can open.
    scene_place.y = mix(field.x, scene_place.y, own) - max(beyond - 4.0, 0.0);
    // Away from any shore that level only says that the land is dry, and so is a pit in it.
    water_level = field.y + min(scene_place.y - field.x, 0.0) * smoothstep(0.5, 1.9, field.x - field.y);
    wall_normal = vec4(voxel_normal.xyz, own * voxel_normal.w);
    fresh_covers = own * voxel_covers;
    tilt_and_openness = mix(vec3(0.0, 0.0, 1.0), voxel_tilt.xyz * vec3(2.0, 2.0, 1.0), own);
    gl_Position = projectionMatrix * (viewMatrix * vec4(scene_place, 1.0));
}
