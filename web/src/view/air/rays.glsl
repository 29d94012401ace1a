// The ray of each pixel. It follows haze.glsl and behind.glsl.

/** The picture's right and top edges from its centre, and the way ahead. In perspective they are tangents. */
uniform mat3 airLens;

const float AIR_NOTHING_M = 1e6;

vec3 rayAt(vec2 uv) {
    return airParallel.w > 0.5 ? airParallel.xyz : normalize(airLens * vec3(2.0 * uv - 1.0, 1.0));
}

vec3 rayStart(vec2 uv) {
    return airEye + airParallel.w * (airLens * vec3(2.0 * uv - 1.0, 0.0));
}

/** The middle of one pixel within a texel of a coarser target, so that every pass picks the same one. */
vec2 pixelUnder(vec2 texel, vec2 texels) {
    vec2 pixels = vec2(textureSize(airBehindDepth, 0));
    return (floor(texel * pixels / texels - 0.01) + 0.5) / pixels;
}

float distanceAt(vec2 uv) {
    vec4 place = positionBehind(uv);
    return place.w < 0.5 ? AIR_NOTHING_M : max(dot(place.xyz - airEye, rayAt(uv)), 0.0);
}
