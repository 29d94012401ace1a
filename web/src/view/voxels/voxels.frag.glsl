// How the voxel ground departs from the ground's maps. It follows ground.frag.glsl, which calls it.
varying vec4 wall_normal;
varying vec4 fresh_covers;
varying vec3 tilt_and_openness;

void layVoxels(inout Land land, inout Weather weather) {
    // The maps' normals are finer than far voxels, so erosion only tilts them.
    vec3 eroded = normalize(land.normal - land.normal.y * vec3(tilt_and_openness.xy, 0.0).xzy);
    land.normal = normalize(mix(eroded, wall_normal.xyz, wall_normal.w));

    float kept = max(1.0 - dot(fresh_covers, vec4(1.0)), 0.0);
    land.rock = kept * land.rock + fresh_covers.x;
    land.scree = kept * land.scree + fresh_covers.y;
    land.sand = kept * land.sand + fresh_covers.z;
    land.soil = kept * land.soil + fresh_covers.w;
    land.snow *= kept;
    land.canopy *= kept;

    // A cave keeps a little light, for what its walls throw back.
    float open = tilt_and_openness.z;
    land.openness *= mix(0.12, 1.0, open);
    float exposed = smoothstep(0.1, 0.5, open);
    weather = Weather(exposed * weather.snow_m, exposed * weather.wetness, exposed * weather.puddle);
}
