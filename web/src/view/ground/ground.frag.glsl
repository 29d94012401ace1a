/** While survey.ts draws. */
uniform bool ground_survey;
varying vec3 scene_place;
varying float water_level;

#ifdef GROUND_VOXELS
void layVoxels(inout Land land, inout Weather weather);
void coatVoxels(inout Surface s, Land land, Weather weather, float footprint);
#endif

void main() {
    Mottle mottle = mottleAt(scene_place, groundFootprint(dFdx(scene_place), dFdy(scene_place)));
    Land land = landAt(scene_place.xz, mottle.astray);
    Weather weather = weatherAt(scene_place, land.normal.y);
#ifdef GROUND_VOXELS
    layVoxels(land, weather);
#endif
    Surface surface = groundSurface(scene_place, land, mottle, weather, scene_place.y - water_level);
#ifdef GROUND_VOXELS
    coatVoxels(surface, land, weather, mottle.footprint);
#endif
    if (ground_survey) gl_FragColor = vec4(surface.albedo, ground_sward);
    else gl_FragColor = vec4(throughAir(shadeSurface(surface), scene_place), 1.0);
}
