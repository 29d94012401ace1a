/** As `Ground.hole`. */
uniform vec3 ground_hole;
uniform bool ground_survey;
varying vec3 scene_place;
varying float water_level;

void main() {
    PatchVertex vertex = patchVertex();
    scene_place = vec3(vertex.xz.x, vertex.ground, vertex.xz.y);
    bool inHole = distance(vertex.xz, ground_hole.xy) < ground_hole.z - 1.5 * exp2(patch_place.z);
    if (inHole && !ground_survey) scene_place.y -= 2000.0;
    water_level = vertex.water;
    gl_Position = projectionMatrix * (viewMatrix * vec4(scene_place, 1.0));
}
