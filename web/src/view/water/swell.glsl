// The wind's waves, from the tiles of swell.ts, and the runtime's, from those of wakes.ts. It follows pool.glsl.

uniform mediump sampler2DArray water_swell;
uniform mediump sampler2DArray water_wakes;
uniform vec3 water_wake_windows[3];
/** The way that the wind blows, its speed, and the look's factor on its waves. */
uniform vec4 water_wind;
/** The scene's origin, and how far the wind has carried its gusts, within the noise's period. */
uniform vec4 water_shifts;
/** Loops count from this, so that no compiler unrolls them. */
uniform int water_zero;

const int BANDS = 5;
/** A tile's heights are in its width times this. */
const float BAND_HEIGHT = 1.0 / (6.2831853 * 0.45 * 24.0);

/** For each band: how far its tile is pushed aside here, its mean slope, and its tile's width. */
vec4 bands[BANDS];

/** The four fields of lace.glsl. `width` is a power of two, up to 16 384 m. */
vec4 waterNoise(vec2 xz, float width, float footprint) {
    return textureLod(water_wakes, vec3((xz + water_shifts.xy) / width, 3.0), log2(256.0 * footprint / width + 1e-6));
}

/** Fills `bands`. A wave grows only with enough wind, open water upwind, and depth. */
void weighBands(vec2 xz, float sea, float depth, float footprint) {
    float wind = water_wind.z;
    // Cat's paws: in a light air some water is ruffled, and the rest is glass.
    vec2 carried = xz - water_shifts.zw;
    float gust = 0.6 * waterNoise(carried, 1024.0, footprint).z + 0.4 * waterNoise(carried, 128.0, footprint).z;
    float ruffled = smoothstep(-0.2, 0.25, gust - 0.78 + 0.07 * wind + 0.16 * sea);
    // The longest wave that this wind can raise is 0.83 U² metres (Pierson & Moskowitz 1964).
    float longest = 0.83 * wind * wind + 0.3;
    for (int i = water_zero; i < BANDS; i++) {
        float width = 512.0 / float(1 << (2 * i));
        float wavelength = width / 11.0;
        vec4 bend = waterNoise(xz, 16.0 * width, footprint);
        float fetch = 6.0 + 90.0 * wavelength;
        float open = shapeAt(log2(0.3 * fetch), xz - 0.5 * fetch * water_wind.xy).z;
        float driven = (0.036 + 0.0052 * min(wind, 18.0)) * smoothstep(0.2, 1.5, longest / wavelength);
        driven *= mix(i < 3 ? 0.0 : 0.35, 1.0, open * open) * mix(i < 3 ? 0.5 : 0.1, 1.0, ruffled);
        driven *= mix(i == 0 ? 0.0 : i == 1 ? 0.25 : 0.7, 1.0, sea);
        // Swell comes from distant weather, and a lake is never quite still.
        float always = mix(i < 2 ? 0.0 : 0.007, i < 3 ? 0.045 : 0.03, sea);
        float slope = max(driven, always) * (0.55 + 0.9 * bend.z) * smoothstep(-0.02, 0.07, depth / wavelength);
        bands[i] = vec4(0.8 * bend.xy, slope * water_wind.w, width);
    }
}

/** Slopes, height and foam. `along` and `across` are the sides of the pixel's footprint. */
vec4 wakesAt(vec2 xz, vec2 along, vec2 across) {
    vec4 sum = vec4(0.0);
    for (int i = water_zero; i < 3; i++) {
        vec3 window = water_wake_windows[i];
        vec2 at = (xz - window.xy) * window.z;
        if (window.z > 0.0 && max(abs(at.x), abs(at.y)) < 0.5)
            sum += textureGrad(water_wakes, vec3(at + 0.5, i), along * window.z, across * window.z);
    }
    return sum;
}

/** Of the three longest bands, which are those that lift anything. */
float swellHeight(vec2 xz, float footprint) {
    float sum = 0.0;
    for (int i = water_zero; i < 3; i++) {
        vec4 band = bands[i];
        float blur = log2(128.0 * footprint / band.w + 1e-6);
        sum += band.z * band.w * textureLod(water_swell, vec3(xz / band.w + band.xy, i), blur).z;
    }
    return BAND_HEIGHT * sum;
}
