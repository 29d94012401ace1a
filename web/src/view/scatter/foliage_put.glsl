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

/** `height` is its share of the plant's height, and how thick the wood round it is. `blur` grows as boughs
 * shrink to less than a pixel. */
void putFoliage(vec3 albedo, vec3 normal, float open, float leafy, vec2 height, vec2 weather, float before_m, float blur) {
    // Snow lies where it can fall and stay.
    float snow = smoothstep(-blur, 0.14 + 2.0 * blur, normal.y * (0.55 + 0.45 * open) + 0.66 * weather.x - 1.0) * min(3.0 * weather.x, 1.0);
    float deep = height.y * (1.0 - smoothstep(0.1, 1.0, height.x));
    // Bark soaks, and a film of water darkens leaves a little.
    albedo *= 1.0 - weather.y * mix(0.5, 0.25, leafy);
    colour = vec4(sqrt(mix(albedo, vec3(0.62, 0.64, 0.68), snow)), open);
    facing = vec4(0.5 + 0.5 * normal, leafy * (1.0 - snow));
    setting = vec4(before_m / 16.0, deep, weather.y * (1.0 - snow), 1.0);
}
#endif
