// Lights the pixels that foliage_put.glsl wrote, and gives them their depth in the scene. It follows light.glsl.
uniform sampler2D foliage_colour;
uniform sampler2D foliage_facing;
uniform sampler2D foliage_setting;
uniform highp sampler2D foliage_depth;
uniform mat4 foliage_from_screen;

/** `pixel` is counted as gl_FragCoord is. */
vec3 foliagePlace(vec2 pixel, float depth) {
    vec4 found = foliage_from_screen * vec4(pixel / vec2(textureSize(foliage_depth, 0)), depth, 1.0);
    return found.xyz / found.w;
}

/** The share of the pixels round this one that show leaves just in front of it. They shade it, and so part the layers. */
float overhung(vec3 place, float depth, vec3 eye) {
    float pixel_m = distance(foliagePlace(gl_FragCoord.xy + vec2(8.0, 0.0), depth), place) / 8.0;
    float reach = clamp(0.9 / pixel_m, 2.0, 0.06 * float(textureSize(foliage_depth, 0).y) + 2.0);
    vec2 way = vec2(0.0, reach);
    float sum = 0.0;
    for (int k = airZero; k < 8; k++) {
        vec2 pixel = gl_FragCoord.xy + way * (0.2 + 0.115 * float(k));
        float other = texelFetch(foliage_depth, clamp(ivec2(pixel), ivec2(0), textureSize(foliage_depth, 0) - 1), 0).r;
        float before = other > 0.0 && other < 1.0 ? dot(foliagePlace(pixel, other) - place, eye) / (reach * pixel_m) : 0.0;
        sum += smoothstep(0.1, 0.9, before) * (1.0 - smoothstep(4.0, 10.0, before));
        // The golden angle.
        way = mat2(-0.737, 0.675, -0.675, -0.737) * way;
    }
    return sum / 8.0;
}

vec3 lightFoliage(ivec2 texel, float depth) {
    vec4 colour = texelFetch(foliage_colour, texel, 0);
    vec4 facing = texelFetch(foliage_facing, texel, 0);
    vec4 setting = texelFetch(foliage_setting, texel, 0);
    vec3 place = foliagePlace(gl_FragCoord.xy, depth);
    vec3 eye = towardEye(place);
    float leafy = facing.a;
    float over = overhung(place, depth, eye);
    float open = colour.a * (1.15 - 0.6 * over);

    // Leaves lie every way within a pixel, so light wraps round the mass of them.
    vec3 normal = normalize(2.0 * facing.xyz - 1.0 + 0.22 * leafy * airLightDirection);
    Surface s = surfaceAt(place + 16.0 * setting.x * eye, normal, colour.rgb * colour.rgb);
    // Leaves take the sky's light on both faces, and pass some of it on.
    s.occlusion = (0.12 + open) * (1.2 - over) * (1.0 - 0.5 * setting.y) * (1.0 + 0.5 * leafy);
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
