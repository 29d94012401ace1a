uniform mediump sampler2DArray sprays;
in vec3 spot;
/** How far it has faded in, what its alpha is multiplied by, and whether it is a card. */
flat in vec4 showing;
#ifndef CASTING
/** The normal and the openness. */
in vec4 lie;
in vec2 height;
flat in vec3 leaf;
flat in vec3 bark;
flat in vec2 weather;
#endif

void main() {
    vec4 spray = texture(sprays, spot, spot.z == TWIGS ? -1.5 : -0.6);
    if (spray.a * showing.y < 0.5 || showing.x < dither()) discard;
#ifndef CASTING
    vec3 normal = normalize(lie.xyz + vec3(1.1, 0.6, -0.7) * (spray.b - 0.5) + vec3(0.3, 1.0, 0.4) * (spray.r - 0.5));
    vec3 albedo = 2.0 * spray.r * mix(leaf * (0.6 + 0.8 * spray.b), bark, spray.g);
    putFoliage(albedo, normal, lie.w, 1.0 - spray.g, height, weather, 0.0, 0.0);
#endif
}
