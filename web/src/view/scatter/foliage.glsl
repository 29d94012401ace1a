// Lights the pixels that foliage_put.glsl wrote, and gives them their depth in the scene. It follows light.glsl.
uniform sampler2D foliage_colour;
uniform sampler2D foliage_facing;
uniform sampler2D foliage_setting;
uniform highp sampler2D foliage_depth;
uniform mat4 foliage_from_screen;

vec3 lightFoliage(ivec2 texel, float depth) {
    vec4 colour = texelFetch(foliage_colour, texel, 0);
    vec4 facing = texelFetch(foliage_facing, texel, 0);
    vec4 setting = texelFetch(foliage_setting, texel, 0);
    vec4 found = foliage_from_screen * vec4((vec2(texel) + 0.5) / vec2(textureSize(foliage_depth, 0)), depth, 1.0);
    vec3 place = found.xyz / found.w;
    vec3 eye = towardEye(place);
    float leafy = facing.a;
    float open = colour.a;

    // Leaves lie every way within a pixel, so light wraps round the mass of them.
    vec3 normal = normalize(2.0 * facing.xyz - 1.0 + 0.22 * leafy * airLightDirection);
    Surface s = surfaceAt(place + 16.0 * setting.x * eye, normal, colour.rgb * colour.rgb);
    // Leaves take the sky's light on both faces, and pass some of it on.
    s.occlusion = (0.1 + open) * (1.0 - 0.55 * setting.y) * (1.0 + 0.5 * leafy);
    // Where no shadow map reaches, a low sun lights only the tops of a wood.
    float mapped_m = airCascadeCount > 0 ? 0.5 * airCascadeTexels[airCascadeCount - 1] * float(textureSize(airCascadeAtlas, 0).y) : 1.0;
    float far = airCascadeCount > 0 && airParallel.w > 0.5 ? 0.0 : smoothstep(1.0, 1.7, distance(place.xz, airEye.xz) / mapped_m);
    float hidden = smoothstep(0.0, 0.45, setting.y - 0.6 * airLightDirection.y + 0.08);
    s.sunlit = (0.1 + 0.9 * open) * (1.0 - 0.25 * leafy) * (1.0 - 0.3 * setting.y) * (1.0 - 0.9 * far * hidden);
    s.translucency = leafy * (0.35 + 0.9 * pow(max(-dot(eye, airLightDirection), 0.0), 3.0));
    s.roughness = 0.8 - 0.2 * setting.z;
    s.specular = 0.12 * open * (1.0 + 2.0 * setting.z);
    // Sunlight that other leaves have scattered is what keeps the shade in a wood green.
    vec3 scattered = beamOn(place) * reliefLight(place).x * min(s.albedo, 0.2) * vec3(0.02, 0.024, 0.008) * s.occlusion;
    return throughAir(shadeSurface(s) + scattered * max(airLightDirection.y, 0.0), place);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(foliage_depth, texel, 0).r;
    gl_FragDepth = depth;
    if (depth > 0.0 && depth < 1.0)
        gl_FragColor = vec4(lightFoliage(texel, depth), 1.0);
    else
        discard;
}
