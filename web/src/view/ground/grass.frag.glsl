varying vec3 scene_place;
varying vec3 blade_normal;
varying vec4 blade_colour;

void main() {
    // Lit mostly as the ground is, so that the meadow keeps its colour where the blades end.
    vec3 normal = normalize(vec3(0.0, 1.0, 0.0) + 0.4 * blade_normal);
    Surface surface = surfaceAt(scene_place, normal, blade_colour.rgb * (0.6 + 1.1 * blade_colour.a));
    surface.translucency = 0.7;
    surface.specular = 0.2;
    gl_FragColor = vec4(throughAir(shadeSurface(surface), scene_place), 1.0);
}
