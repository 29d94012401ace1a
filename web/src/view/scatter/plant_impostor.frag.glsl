uniform mediump sampler2DArray impostors;
in vec4 spots;
flat in vec4 showing;
flat in vec2 layers;
#ifndef CASTING
in vec2 height;
flat in vec3 leaf;
flat in vec3 bark;
flat in vec2 weather;
flat in vec4 toward;
flat in vec4 rights;
#endif

void main() {
    // One picture gives way to the next, and leaves fall, a patch at a time. That takes one lookup, not four.
    vec2 cell = floor(spots.xy * vec2(13.0, 19.0));
    vec2 dice = fract(vec2(dot(cell, vec2(0.7549, 0.5698)), dot(cell, vec2(0.3247, 0.7937) + 0.137 * cell.yx)));
    bool upper = dice.x < showing.y;
    bool bare = dice.y >= showing.z;
    vec2 spot = upper ? spots.zw : spots.xy;
    const vec2 scale = vec2(0.5 / float(VIEWS), 0.5);
    vec2 at = (spot + vec2(1.0 + 2.0 * (showing.x + float(upper)), 1.0)) * scale;
    vec2 size = 0.75 * scale * vec2(textureSize(impostors, 0));
    float lod = 0.5 * log2(max(dot(dFdx(spots.xy) * size, dFdx(spots.xy) * size), dot(dFdy(spots.xy) * size, dFdy(spots.xy) * size)));
    vec4 seen = textureLod(impostors, vec3(at, bare ? layers.y : layers.x), bare ? lod - 0.8 : lod);
    if (seen.a < 0.5 || max(abs(spot.x), abs(spot.y)) > 0.98 || showing.w < dither()) discard;
#ifndef CASTING
    vec2 lean = 2.0 * seen.xy - 1.0;
    float front = sqrt(max(1.0 - dot(lean, lean), 0.0));
    vec2 right = upper ? rights.zw : rights.xy;
    vec3 up = normalize(vec3(0.0, 1.0, 0.0) - toward.y * toward.xyz + vec3(0.0, 0.0, 1e-5));
    if (upper && showing.x == float(VIEWS - 2)) up = vec3(right.y, 0.0, -right.x);
    vec3 normal = normalize(lean.x * vec3(right.x, 0.0, right.y) + lean.y * up + (0.1 + 0.75 * front) * toward.xyz);
    float leafy = smoothstep(0.03, 0.25, seen.b);
    // Being flat, it gets less of the shade that a mesh casts on itself.
    float open = 0.86 * mix(0.45, max(1.34 * seen.b - 0.34, 0.08), leafy);
    vec3 albedo = mix(bark, bare ? min(bark, vec3(0.075, 0.052, 0.042)) : leaf, leafy);
    putFoliage(albedo, normal, bare ? mix(open, 1.0, 0.65) : open, bare ? 0.0 : leafy, height, weather, toward.w * front * leafy,
               clamp(0.06 * lod, 0.0, 0.25));
#endif
}
