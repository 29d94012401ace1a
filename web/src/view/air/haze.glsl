// The air between the eye and whatever it sees: one colour and one extinction for ground, water, cloud and sky.
// Positions and directions are the scene's (metres, y up); radiance is linear and already exposed.

/** In an orthographic view, a point of the plane at which the air begins. */
uniform vec3 airEye;
/** The way that an orthographic camera looks, and w = 1; all 0 in perspective. */
uniform vec4 airParallel;
/** Toward the sun, or the moon at night. */
uniform vec3 airLightDirection;
uniform float airSeaLevel;
/** Exposes what the sky's textures hold. They keep a scale of their own, so that a late texel is not a wrong one. */
uniform float airStored;
uniform sampler2D airSkyTable;
/** What lights the clear air: a beam, and an even glow. */
uniform vec3 airHazeBeam;
uniform vec3 airHazeGlow;
/** Scales the clear air's optical depth. */
uniform float airHaze;
/** The ground's albedos are half the true ones, so thin haze over it is dimmed to this share, to match. */
uniform float airNearHaze;
/** The weather's extinction: x up to the height y, and z up to the height w. Each thins out above. */
uniform vec4 airFog;
/** Its colour, and in w how far that has replaced the clear air's. */
uniform vec4 airFogColour;
/** The part of the beam that fog scatters forward. */
uniform vec3 airFogBeam;
/** Lightning, as a point and its intensity. */
uniform vec4 airFlash;
/** Loops count from this, so that no compiler unrolls them. */
uniform int airZero;

const float AIR_PI = 3.14159265;
const vec3 AIR_FLASH_COLOUR = vec3(0.9, 0.92, 1.35);

/** Henyey and Greenstein's. */
float phaseLobe(float cosine, float g) {
    float spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (4.0 * AIR_PI * spread * sqrt(spread));
}

float rayleighPhase(float cosine) {
    return 3.0 / (16.0 * AIR_PI) * (1.0 + cosine * cosine);
}

float aerosolPhase(float cosine) {
    return 0.85 * phaseLobe(cosine, 0.62) + 0.15 * phaseLobe(cosine, 0.88);
}

/** Without cloud, fog or any disc. Below the horizon it is the horizon's. */
vec3 clearSky(vec3 ray) {
    float rows = float(textureSize(airSkyTable, 0).y);
    vec2 at = vec2(atan(ray.z, ray.x + 1e-9) / (2.0 * AIR_PI) + 0.5, (sqrt(max(ray.y, 0.0)) * (rows - 1.0) + 0.5) / rows);
    return airStored * textureLod(airSkyTable, at, 0.0).rgb;
}

vec3 towardEye(vec3 position) {
    return airParallel.w > 0.5 ? -airParallel.xyz : normalize(airEye - position);
}

/** The heights of a path's ends, a metre apart at least, so that means along it can be taken as differences. */
vec2 pathHeights(vec3 from, vec3 ray, float far) {
    float rise = ray.y * far;
    return from.y + 0.5 * rise + vec2(-0.5, 0.5) * max(abs(rise), 1.0);
}

/** The mean densities of air and of aerosol. */
vec2 clearDensities(vec2 heights) {
    const vec2 scale = vec2(AIR_RAYLEIGH_HEIGHT_M, AIR_AEROSOL_HEIGHT_M);
    vec2 scales = (heights.y - heights.x) / scale;
    vec2 mean = mix((1.0 - exp(-scales)) / scales, 1.0 - 0.5 * scales, step(scales, vec2(0.02)));
    return airHaze * exp(-max(heights.x - airSeaLevel, 0.0) / scale) * mean;
}

float fogDepth(vec2 heights, float far) {
    const vec4 thinning = vec4(200.0, 200.0, 50.0, 50.0);
    vec4 above = heights.xyxy - airFog.yyww;
    vec4 sums = min(above, 0.0) - thinning * exp(-max(above, 0.0) / thinning);
    float depth = far * dot(airFog.xz, sums.yw - sums.xz) / (heights.y - heights.x);
    // A storm must not hide a whole orthographic view.
    return airParallel.w > 0.5 ? depth / (1.0 + depth) : depth;
}

/** The colour that the air tends to, given the clear air's. */
vec3 withFog(vec3 clear, vec3 from, vec3 ray, float far) {
    vec3 fog = airFogColour.rgb + airFogBeam * phaseLobe(dot(ray, airLightDirection), 0.6);
    vec3 toFlash = airFlash.xyz - from;
    vec3 miss = toFlash - ray * clamp(dot(toFlash, ray), 0.0, far);
    return mix(clear, fog, airFogColour.w) + AIR_FLASH_COLOUR * (0.02 * airFlash.w / (dot(miss, miss) + 3e5));
}

void airAlong(vec3 from, vec3 ray, float far, out vec3 transmittance, out vec3 inscatter) {
    vec2 heights = pathHeights(from, ray, far);
    vec2 density = clearDensities(heights) + 1e-9;
    vec3 rayleigh = AIR_RAYLEIGH * density.x;
    vec3 aerosol = AIR_AEROSOL * density.y;
    vec3 extinction = rayleigh + aerosol;
    aerosol *= AIR_AEROSOL_ALBEDO;
    float cosine = dot(ray, airLightDirection);
    vec3 nearby = airHazeBeam * (rayleigh * rayleighPhase(cosine) + aerosol * aerosolPhase(cosine)) +
                  airHazeGlow * (rayleigh + aerosol);
    transmittance = exp(-extinction * far - fogDepth(heights, far));
    // Far off, the light comes from air that only the sky's table knows, and the horizon must show no step.
    float lost = 1.0 - transmittance.g;
    vec3 clear = mix(nearby / extinction, clearSky(vec3(ray.x, 0.0, ray.z)), lost * lost);
    inscatter = withFog(clear, from, ray, far) * (1.0 - transmittance);
}

/** What the air between the eye and a point lets through, and what it adds. */
void airBetween(vec3 position, out vec3 transmittance, out vec3 inscatter) {
    vec3 ray = -towardEye(position);
    float far = max(dot(position - airEye, ray), 0.0);
    airAlong(position - ray * far, ray, far, transmittance, inscatter);
    inscatter *= mix(1.0, airNearHaze, transmittance.g);
}

/** Radiance that left `position`, as it reaches the eye: what a fragment shader writes. */
vec3 throughAir(vec3 radiance, vec3 position) {
    vec3 transmittance, inscatter;
    airBetween(position, transmittance, inscatter);
    return min(radiance * transmittance + inscatter, 6e4);
}

/** The sky behind the weather's fog. `beyond` is what shines from outside the air. */
vec3 foggedSky(vec3 from, vec3 ray, vec3 beyond) {
    const float far = 3e5;
    vec3 horizon = withFog(clearSky(vec3(ray.x, 0.0, ray.z)), from, ray, far);
    // Where nothing is drawn below the horizon, the haze has long since hidden it.
    if (ray.y < 0.0) return horizon;
    float depth = fogDepth(pathHeights(from, ray, far), far);
    // Under a deck the low air is dull, whatever shows in the gaps above it.
    depth += 0.02 * airFogColour.w / (ray.y + 1e-4);
    return mix(horizon, clearSky(ray) + beyond, exp(-depth));
}
