// A rock's surface. Its facets and their tones come from its shape's planes, and so are the same on every mesh.
uniform highp sampler2D rock_shapes;
in vec3 scene_place;
in vec3 within;
flat in mat3 normal_to_scene;
flat in vec4 build;
flat in vec4 tone;
flat in vec2 weather;

void main() {
    float footprint = groundFootprint(dFdx(scene_place), dFdy(scene_place));
    bool worn = build.w < float(SHAPES / 2);
    vec3 own = within * build.xyz + 61.0 * fract(tone.w * vec3(7.0, 13.0, 29.0));

    // Chips and a mottle at a third of its length, and finer down to the grain.
    vec3 slope = vec3(0.0);
    vec4 mottles = vec4(0.0);
    float size = 0.35 * sqrt(2.0 * build.x);
    vec3 at = own / size;
    for (int k = ground_zero; k < 4 && footprint < size; k++, size /= 2.83) {
        vec4 chip = groundShown(size, footprint) * groundFacets(at);
        slope += chip.xyz * (worn ? 0.075 : 0.085);
        mottles[k] = chip.w;
        at = 2.83 * at + 0.2 * chip.w + 5.3;
    }

    vec3 way = normalize(within + 0.03 * mottles.xyz * vec3(1.0, -1.0, 1.0) + 0.02 * mottles.yxy);
    float sharpness = min(worn ? WORN : SHARP, 4.0 + build.x / footprint);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int k = ground_zero; k < FACETS; k++) {
        vec4 facet = texelFetch(rock_shapes, ivec2(k, build.w), 0);
        float weight = pow(max(dot(facet.xyz, way), 0.2), sharpness);
        sum += weight * facet;
        total += weight;
    }
    vec3 plain = normalize(sum.xyz / total / build.xyz);
    vec3 normal = normal_to_scene * groundTilted(plain, slope);

    float dice = fract(83.0 * tone.w);
    float raised = smoothstep(-0.45, 0.25, within.y + 0.08 * mottles.x);
    vec3 albedo = ROCK_ALBEDO * tone.rgb * (0.9 + 0.55 * dice) * (1.0 + 0.13 * sum.w / total) * (0.7 + 0.35 * raised) *
                  (1.0 + dot(mottles, vec4(0.09, 0.07, 0.1, 0.09)));
    // Lichen grows on stones that have lain long, where the country is not dry.
    float lichen = smoothstep(0.5, 1.1, 0.8 * mottles.y + 0.5 * mottles.z + 0.5 * mottles.x) * smoothstep(0.7, 0.9, tone.b / tone.r);
    albedo *= mix(vec3(1.0), dice > 0.5 ? vec3(1.45, 1.5, 1.15) : vec3(0.6, 0.68, 0.45), lichen * (worn ? 0.9 : 0.3));

    Surface s = surfaceAt(scene_place, normal, albedo);
    s.roughness = 0.85;
    s.occlusion = 0.75 + 0.25 * raised;
    s.albedo = graded(s.albedo);
    wetSurface(s, weather.y, 0.0);
    snowSurface(s, snowShare(weather.x, normal, mottles.x, footprint), normalize(normal_to_scene * plain + vec3(0.0, 1.0, 0.0)), footprint);
    gl_FragColor = vec4(throughAir(shadeSurface(s), scene_place), 1.0);
}
