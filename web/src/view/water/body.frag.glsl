varying vec3 scene_place;
varying vec3 scene_normal;
varying vec4 body_paint;
varying float body_dry;

void main() {
    vec3 normal = normalize(gl_FrontFacing ? scene_normal : -scene_normal);
    Surface surface = surfaceAt(scene_place, normal, body_paint.rgb);
    surface.roughness = body_paint.a;
    surface.occlusion = 1.0 - 0.25 * body_dry;
    // See DRY_ALPHA in above.glsl.
    gl_FragColor = vec4(throughAir(shadeSurface(surface), scene_place), body_dry > 0.5 ? 2.0 : 1.0);
}
