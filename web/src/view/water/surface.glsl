// The shape of the surface in one pixel, and its foam. It follows swell.glsl and rings.glsl.

uniform float seconds;
/** In mm/h. */
uniform float water_rain;
/** A pixel's width: x for each metre of distance, and y at any. */
uniform vec2 water_pixel;

struct Footprint {
    float width;
    vec2 along, across;
};

Footprint footprintAt(vec3 ray, float far) {
    float width = water_pixel.x * far + water_pixel.y;
    vec2 way = normalize(ray.xz + vec2(1e-6, 0.0));
    // Waves stand up, so seen edge on they are foreshortened less than a plane is.
    return Footprint(width, way * width / (abs(ray.y) * 0.93 + 0.07), vec2(-way.y, way.x) * width);
}

struct Ripples {
    vec2 slope;
    /** Of the slopes that are too small to see (Olano & Baker 2010). */
    float variance;
    /** Of all the wind's slopes, seen or not. */
    float roughness;
    /** The share under foam. */
    float foam;
    /** How near the top of a wave this is, in deviations. */
    float crest;
};

/** Breakers. Their fronts follow the depth's contours, and slow down as shallow waves do. Gives their height. */
float surfAt(vec2 xz, Pool pool, float footprint, inout Ripples ripples) {
    float depth = pool.level - pool.bed;
    float size = pool.sea * water_wind.w * (0.7 + 0.04 * min(water_wind.z, 18.0));
    if (size <= 0.0 || depth > 9.0 * size) return 0.0;
    size *= 0.3 + 0.7 * smoothstep(0.05, 0.35, shapeAt(8.0, xz).z);
    vec2 downhill = shapeAt(2.0, xz).xy;
    vec4 broad = waterNoise(xz, 512.0, footprint);
    float root = sqrt(max(depth + 0.7, 0.05));
    float phase = 2.1 * root + seconds / 7.5 + 1.1 * broad.x + 0.22 * waterNoise(xz, 64.0, footprint).z;
    vec2 perMetre = 1.05 * downhill / root;
    float seen = 1.0 - smoothstep(0.08, 0.4, length(perMetre) * footprint);
    float age = fract(phase);
    // No two waves are alike, nor is one the same all along.
    float own = waterNoise(xz + 97.0 * mod(floor(phase), 64.0), 256.0, footprint).z;
    float shoal = (1.0 - smoothstep(2.0 * size, 9.0 * size, depth)) * mix(0.3, 1.0, smoothstep(0.0, 1.5, depth));
    float height = size * shoal * seen * (0.35 + 0.8 * own);

    const float FRONT = 0.17;
    float up = min(age / FRONT, 1.0);
    float down = max(age - FRONT, 0.0) / (1.0 - FRONT);
    float rise = 6.0 * up * (1.0 - up) / FRONT - 2.0 * (1.0 - down) * step(FRONT, age);
    vec2 slope = height * rise * perMetre;
    ripples.slope += slope / (1.0 + 2.5 * length(slope));
    ripples.crest += 2.0 * height * up * (1.0 - down);

    float breaks = 1.0 - smoothstep(0.6, 1.25, depth / (size * (0.8 + 4.0 * own)));
    float trail = smoothstep(0.25, 0.7, up) * (0.6 * exp(-6.0 * down) + 0.5 * (1.0 - down));
    float left = 0.3 * (1.0 - smoothstep(0.0, 3.0 * size, depth)) * (0.4 + 1.2 * broad.z);
    ripples.foam += min(2.0 * size, 1.0) * max(breaks * mix(0.35, trail, seen), left);
    return height * (up * up * (3.0 - 2.0 * up) * (1.0 - down) * (1.0 - down) - 0.3 * shoal);
}

/** A current carries two copies of a pattern in turn, each fading out before it is put back (Vlachos 2010). */
vec3 carried(vec2 current, int copy) {
    const float PERIOD_S = 1.6;
    float age = fract(seconds / PERIOD_S + 0.5 * float(copy));
    float share = 1.0 - abs(2.0 * age - 1.0);
    return vec3(-current * PERIOD_S * (age - 0.5), share);
}

/** Adds the wind's, the runtime's and the rain's. */
void addRipples(vec2 xz, vec2 current, Footprint footprint, inout Ripples ripples) {
    float flowing = smoothstep(0.02, 0.2, length(current));
    // The second copy differs from the first only as far as the water flows, so still water needs just one.
    for (int k = water_zero; k < (flowing > 0.0 ? BANDS + 3 : BANDS); k++) {
        int i = k < BANDS ? k : k - 3;
        vec4 band = bands[i];
        if (band.z <= 0.0) continue;
        vec3 copy = carried(current, k / BANDS);
        float share = k < BANDS ? mix(1.0, copy.z, flowing) : copy.z * flowing;
        if (i < 2) copy = vec3(0.0), share = 1.0;
        float slope = band.z * share / sqrt(share * share + (1.0 - share) * (1.0 - share));
        vec2 uv = (xz + copy.xy) / band.w + band.xy + 0.37 * float(k / BANDS);
        vec4 tile = textureGrad(water_swell, vec3(uv, i), footprint.along / band.w, footprint.across / band.w);
        ripples.slope += slope * tile.xy;
        ripples.variance += slope * slope * max(tile.w - dot(tile.xy, tile.xy), 0.0);
        ripples.roughness += slope * slope;
        if (i < 3) ripples.crest += slope * tile.z * (i == 0 ? 3.5 : 6.5);
    }
    vec4 wakes = wakesAt(xz, footprint.along, footprint.across);
    ripples.slope += wakes.xy + rainRings(xz, seconds, water_rain, 0.35 * length(footprint.along) + 0.65 * footprint.width);
    ripples.crest += 5.0 * wakes.z;
    ripples.foam += 0.52 * sqrt(clamp(wakes.w, 0.0, 1.0));
    ripples.variance += 0.006 * sqrt(water_rain / 6.0) * smoothstep(0.0, 0.05, footprint.width);
}

/** How white a pixel is, of which the share `foam` is covered. */
float laceAt(vec2 xz, vec2 current, float foam, Footprint footprint) {
    if (foam <= 0.004) return 0.0;
    foam = min(foam, 1.0);
    float white = 0.0;
    for (int k = water_zero; k < 2; k++) {
        vec3 copy = carried(current, k);
        vec2 at = xz + copy.xy;
        float lace = 0.6 * waterNoise(at, 16.0, footprint.width).w + 0.4 * waterNoise(at.yx, 4.0, footprint.width).w;
        white += copy.z * smoothstep(-0.1, 0.4, lace - 0.76 + 0.74 * foam);
    }
    white *= min(0.35 + foam, 1.0) * min(8.0 * foam, 1.0);
    return mix(white, 0.92 * foam * (0.3 + 0.7 * foam), smoothstep(0.15, 1.0, footprint.width));
}
