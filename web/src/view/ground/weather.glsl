// What is done to a bare surface, in this order: the colour grade, wetness, puddles and snow. It follows
// light.glsl and noise.glsl.
#ifndef GROUND_WEATHER
#define GROUND_WEATHER
/** A `LiveMap` of the depth of snow, the wetness, the depth of added water and the share of puddles. */
uniform sampler2D ground_map;
uniform vec4 ground_window;
uniform vec3 ground_uv;
/** Snow and wetness on level ground beyond that map, at even steps of height. */
uniform vec2 ground_packs[32];
/** The first step's height, and the steps in a metre. */
uniform vec2 ground_ladder;
/** The tint, and in w the saturation. */
uniform vec4 ground_grade;
/** The way that the wind blew when the scene began, in whole sixteenths and about 3/8 long. */
uniform vec2 ground_wind;

const vec3 GROUND_LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
const vec3 SNOW_ALBEDO = vec3(0.8, 0.82, 0.85);

struct Weather {
    float snow_m;
    float wetness;
    float puddle;
};

/** On the ground at a place of the scene, whose normal has this y. For a thing that stands on it, give 1. */
Weather weatherAt(vec3 position, float upness) {
    float rung = clamp((position.y - ground_ladder.x) * ground_ladder.y, 0.0, 30.999);
    vec2 pack = mix(ground_packs[int(rung)], ground_packs[int(rung) + 1], fract(rung));
    // As `snow_held` in the runtime.
    pack.x *= 1.0 - smoothstep(0.7002, 1.732, sqrt(max(1.0 - upness * upness, 0.0)) / max(upness, 0.01));
    vec2 off = position.xz - ground_window.xy;
    float beyond = smoothstep(0.6, 0.98, (length(off) + 1.0) / (ground_window.z + 1.0));
    vec4 map = mix(textureLod(ground_map, off * ground_uv.z + ground_uv.xy, 0.0), vec4(pack, 0.0, 0.0), beyond);
    return Weather(map.x, map.y, map.w);
}

vec3 graded(vec3 albedo) {
    return ground_grade.rgb * max(mix(vec3(dot(albedo, GROUND_LUMINANCE)), albedo, ground_grade.w), 0.0);
}

/** From 0 to 1, by the excess of green (Woebbecke et al. 1995). Ask it of the colour before the grade. */
float grassiness(vec3 albedo) {
    return smoothstep(0.05, 0.2, (2.0 * albedo.g - albedo.r - albedo.b) / (albedo.r + albedo.g + albedo.b + 1e-6));
}

/** Porous things darken (Jensen et al. 1999) and gain a little gloss (Lagarde 2013). Leaves only deepen in hue. */
void wetSurface(inout Surface s, float wetness, float grassy) {
    vec3 soaked = 0.934 * 0.53 * s.albedo / (1.0 - 0.47 * s.albedo);
    vec3 washed = max(mix(vec3(dot(s.albedo, GROUND_LUMINANCE)), s.albedo, 1.15), 0.0);
    s.albedo = mix(s.albedo, mix(soaked, washed, grassy), wetness);
    s.roughness *= 1.0 - 0.4 * wetness * (1.0 - grassy);
}

/** How much of a spot snow hides. `proud`, of deviation 1, is how far the spot stands out. */
float snowShare(float snow_m, vec3 normal, float proud, float footprint) {
    float share = smoothstep(0.0, 1.0, sqrt(max(snow_m - 0.001, 0.0) / 0.07)) *
                  smoothstep(0.35, 0.72, normal.y + 0.1 * min(snow_m, 1.0));
    return groundClaim(share, proud, 0.3 + min(4.0 * footprint, 0.5));
}

/** Lays snow over a share of the surface. It lies on the smooth `normal`, with drifts and grain of its own. */
void snowSurface(inout Surface s, float share, vec3 normal, float footprint, vec3 albedo) {
    if (share <= 0.0) return;
    vec2 place = groundFine(s.position).xz;
    mat2 frame = mat2(ground_wind.x, -2.0 * ground_wind.y, ground_wind.y, 2.0 * ground_wind.x);
    vec2 at = frame * place;
    vec2 slope = vec2(0.0);
    float size = 0.8;
    float rough = 1.0;
    for (int k = ground_zero; k < 5 && footprint < size; k++, size /= 3.0) {
        vec4 noise = groundShown(size, footprint) * groundNoise(at);
        if (k == 0) rough = 0.4 + 1.2 * groundEven(noise.w);
        slope += noise.yz * (k < 3 ? 0.04 * rough : 0.04);
        at = 3.0 * at + 0.25 * noise.xw + 11.3;
    }
    slope = slope * frame / 0.6;
    s.albedo = mix(s.albedo, albedo, share);
    s.normal = normalize(mix(s.normal, groundTilted(normal, vec3(slope.x, 0.0, slope.y)), share));
    s.roughness = mix(s.roughness, 0.75, share);
    s.specular = mix(s.specular, 0.6, share);
    s.occlusion = mix(s.occlusion, 1.0, share);
}

void snowSurface(inout Surface s, float share, vec3 normal, float footprint) {
    snowSurface(s, share, normal, footprint, SNOW_ALBEDO);
}

/** The grade, wetness and snow in one call, for a rock or the like. `normal` is its smooth one. */
void weatherSurface(inout Surface s, Weather weather, vec3 normal, float proud, float footprint) {
    float grassy = grassiness(s.albedo);
    s.albedo = graded(s.albedo);
    wetSurface(s, weather.wetness, grassy);
    snowSurface(s, snowShare(weather.snow_m, s.normal, proud, footprint), normal, footprint);
}
#endif
