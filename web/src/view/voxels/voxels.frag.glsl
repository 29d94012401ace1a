// How the voxel ground departs from the ground's maps. It follows ground.frag.glsl, which calls these.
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

/** The ground's material makes rock of all that is steep, and has no earth that could stand as a wall. */
void coatVoxels(inout Surface s, Land land, Weather weather, float footprint) {
    float loose = min(fresh_covers.y + fresh_covers.z + fresh_covers.w, 1.0);
    vec4 clods = vec4(0.0);
    float cells = 1.25;
    for (int k = ground_zero; k < 4; k++, cells *= 3.0)
        clods += 0.5 * groundShown(1.0 / cells, footprint) * groundFacets(groundFine(s.position) * cells + 7.3 * float(k));
    float share = groundClaim(wall_normal.w * loose, 0.6 * clods.w, 0.5) * (1.0 - smoothstep(0.66, 0.85, land.normal.y));

    vec3 soil = mix(vec3(0.07, 0.052, 0.034), vec3(0.2, 0.135, 0.08), smoothstep(0.35, 0.95, land.dryness));
    vec3 albedo = mat3(vec3(0.11, 0.1, 0.085), vec3(0.27, 0.215, 0.13), soil) * fresh_covers.yzw / max(loose, 0.01);
    vec3 normal = groundTilted(land.normal, 0.3 * clods.xyz);
    Surface earth = surfaceAt(s.position, normal, albedo * (0.7 + 0.6 * groundEven(clods.w)));
    weatherSurface(earth, weather, land.normal, clods.w, footprint);
    s.albedo = mix(s.albedo, earth.albedo, share);
    s.normal = normalize(mix(s.normal, earth.normal, share));
    s.roughness = mix(s.roughness, earth.roughness, share);
    s.occlusion = mix(s.occlusion, land.openness, share);
}
