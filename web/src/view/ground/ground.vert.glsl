varying vec3 scene_place;
varying float water_level;

void main() {
    PatchVertex vertex = patchVertex();
    scene_place = vec3(vertex.xz.x, vertex.ground, vertex.xz.y);
    water_level = vertex.water;
    gl_Position = projectionMatrix * (viewMatrix * vec4(scene_place, 1.0));
}
