// What water does to light. It follows light.glsl and swell.glsl.

const float WATER_INDEX = 1.333;

/** The share of unpolarised light that is mirrored, which is 0.02 head on. `index` is the far side's. */
float fresnel(float cosine, float index) {
    float squared = index * index - 1.0 + cosine * cosine;
    if (squared <= 0.0) return 1.0;
    float g = sqrt(squared);
    float a = (g - cosine) / (g + cosine);
    float b = (cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0);
    return 0.5 * a * a * (1.0 + b * b);
}

struct Murk {
    /** Per metre. */
    vec3 extinction;
    /** Of water too deep to show its bed. */
    vec3 albedo;
};

/** Pure water, with the stain of peat in a lake, and silt in a flood or in surf. */
Murk murkOf(float sea, float silt) {
    vec3 extinction = vec3(0.45, 0.07, 0.04) + mix(vec3(0.1, 0.13, 0.21), vec3(0.03, 0.035, 0.04), sea);
    vec3 albedo = mix(vec3(0.003, 0.013, 0.013), vec3(0.0015, 0.011, 0.024), sea);
    vec3 stirred = mix(vec3(0.075, 0.058, 0.03), vec3(0.035, 0.1, 0.09), sea);
    return Murk(extinction + silt * mix(vec3(2.0, 2.6, 3.4), vec3(0.3), sea), mix(albedo, stirred, silt));
}

/** The sun's or moon's glitter on slopes that vary normally (Cox & Munk 1954). Multiply it by the beam. */
float glitter(vec3 normal, vec3 view, float variance) {
    vec3 between = normalize(view + airLightDirection);
    float cosine = max(dot(normal, between), 0.05);
    float squared = cosine * cosine;
    // The disc has a width of its own.
    variance += 4e-5;
    float facets = exp((squared - 1.0) / (squared * variance)) / (AIR_PI * variance * squared * squared);
    float seen = max(dot(normal, view), 0.0) + 0.5 * sqrt(variance) + 0.01;
    return facets * fresnel(dot(view, between), WATER_INDEX) / (4.0 * seen);
}

/** Ripples gather the sun into a net of bright lines on the bed. Its mean is about 1. */
float caustics(vec3 bed, float depth, float footprint) {
    vec2 above = bed.xz + 0.7 * depth * airLightDirection.xz;
    float blur = log2(16.0 * footprint + 1e-6);
    float height = textureLod(water_swell, vec3(above / 8.0 + bands[3].xy, 3.0), blur).z;
    float net = 0.3 / (0.16 + abs(height - 0.6)) + 0.42;
    float focused = smoothstep(0.0, 0.35, depth) * exp(-0.25 * depth) * (1.0 - smoothstep(0.04, 0.2, footprint));
    return mix(1.0, net, focused * min(0.35 + 20.0 * bands[3].z, 1.0));
}

/** Has the later passes take a point for the pixel's surface. */
void setDepth(vec3 position) {
    vec4 screen = airToScreen * vec4(position, 1.0);
    float depth = clamp(screen.z / screen.w, 1e-9, 0.9999999);
    float drawn = textureLod(airBehindDepth, uvHere, 0.0).r;
    gl_FragDepth = airEmptyDepth > 0.5 ? min(depth, drawn) : max(depth, drawn);
}
