// The runtime floats a body on calm water and wakes. The wind's waves are only drawn, so it rides them here.

/** Its albedo, and its roughness. */
attribute vec4 paint;
attribute float dry;

varying vec3 scene_place;
varying vec3 scene_normal;
varying vec4 body_paint;
varying float body_dry;

void main() {
    vec3 centre = modelMatrix[3].xyz;
    vec3 radii = vec3(length(modelMatrix[0].xyz), length(modelMatrix[1].xyz), length(modelMatrix[2].xyz));
    Pool pool = poolAt(centre.xz);
    weighBands(centre.xz, pool.sea, pool.level - pool.bed, 0.0);
    // The plane through the waves at three points round it.
    vec3 plane = vec3(0.0);
    for (int i = water_zero; i < 3; i++) {
        vec2 way = vec2(cos(2.0944 * float(i)), sin(2.0944 * float(i)));
        plane += swellHeight(centre.xz + 0.6 * radii.x * way, 0.0) / 3.0 * vec3(2.0 * way / (0.6 * radii.x), 1.0);
    }
    plane *= pool.near * (1.0 - smoothstep(radii.y, 3.0 * radii.y, abs(centre.y - pool.level)));

    vec3 arm = mat3(modelMatrix) * position;
    scene_place = centre + arm + vec3(-plane.x * arm.y, dot(plane.xy, arm.xz) + plane.z, -plane.y * arm.y);
    scene_normal = mat3(modelMatrix) * (normal / (radii * radii));
    body_paint = paint;
    body_dry = dry;
    gl_Position = projectionMatrix * (viewMatrix * vec4(scene_place, 1.0));
}
