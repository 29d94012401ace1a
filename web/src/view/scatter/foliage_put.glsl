// Writes a pixel of a plant for foliage.ts to light.

/** From 0 to 1, and even over any few pixels (Jimenez 2014). */
float dither() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
}

#ifdef CASTING
layout(location = 0) out vec4 unused;
#else
/** The root of the albedo, and the share of the sky that reaches it. */
layout(location = 0) out vec4 colour;
/** The normal, and how much of it is leaf. */
layout(location = 1) out vec4 facing;
/** Sixteenths of how far it truly stands before what was drawn, how deep in a wood it is, and its wetness. */
layout(location = 2) out vec4 setting;

/** `height` is its share of the plant's height, and how thick the wood round it is. */
void putFoliage(vec3 albedo, vec3 normal, float open, float leafy, vec2 height, vec2 weather, float before_m) {
    // Snow lies where it can fall and stay, and on the windward side of trunks.
    float snow = smoothstep(0.0, 0.14, normal.y * (0.45 + 0.55 * open) + 0.62 * weather.x - 1.0) * step(0.01, weather.x);
    float deep = height.y * (1.0 - smoothstep(0.1, 1.0, height.x));
    // Bark soaks, and a film of water darkens leaves a little.
    albedo *= 1.0 - weather.y * mix(0.5, 0.25, leafy);
    colour = vec4(sqrt(mix(albedo, vec3(0.7, 0.72, 0.75), snow)), open);
    facing = vec4(0.5 + 0.5 * normal, leafy * (1.0 - snow));
    setting = vec4(before_m / 16.0, deep, weather.y * (1.0 - snow), 1.0);
}
#endif
