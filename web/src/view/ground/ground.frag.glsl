varying vec3 scene_place;
varying float water_level;

void main() {
    Land land = landAt(scene_place.xz, vec2(0.0));
    vec3 albedo = mix(vec3(0.04, 0.07, 0.018), vec3(0.14, 0.12, 0.05), land.dryness);
    albedo = mix(albedo, vec3(0.07), land.rock + land.scree);
    albedo = mix(albedo, vec3(0.2, 0.16, 0.1), land.sand + land.soil);
    albedo = mix(albedo, vec3(0.8), land.snow);
    albedo = mix(albedo, vec3(0.015, 0.03, 0.012), land.canopy);
    albedo = mix(albedo, vec3(0.005, 0.02, 0.04), land.flooded);
    Surface surface = surfaceAt(scene_place, land.normal, albedo);
    surface.occlusion = land.openness;
    gl_FragColor = vec4(throughAir(shadeSurface(surface), scene_place), 1.0);
}
