// The background: the clear sky with the sun, the moon and the stars in it. Clouds are laid over it later.

uniform vec3 sunDirection;
uniform vec3 moonDirection;
/** The radiance of the two discs, outside the air. */
uniform vec2 discs;
/** From the scene to the celestial sphere, whose pole is z. */
uniform mat3 toStars;
/** The peak radiance of a star of magnitude 0, and that of the Milky Way. */
uniform vec2 starlight;
/** In radians. */
uniform float pixel;
/** The sine of the horizon's altitude, and how much thinner the air above it looks than the table has it. */
uniform vec2 limb;

const float SUN_RADIUS = 0.0058;
/** Twice the truth, which is how large people remember it. */
const float MOON_RADIUS = 0.0092;

vec3 hash3(vec3 cell) {
    uvec3 v = uvec3(ivec3(cell) + 4096) * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return vec3(v >> 8u) / 16777216.0;
}

float valueNoise(vec3 at) {
    vec3 cell = floor(at);
    vec3 along = smoothstep(0.0, 1.0, at - cell);
    float sum = 0.0;
    for (int i = airZero; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2);
        vec3 weight = mix(1.0 - along, along, corner);
        sum += weight.x * weight.y * weight.z * hash3(cell + corner).x;
    }
    return sum;
}

/** They stand in the cells of a cube's faces, and the faint far outnumber the bright. */
vec3 stars(vec3 ray) {
    const float CELLS = 36.0;
    vec3 way = toStars * ray;
    float latitude = dot(way, vec3(-0.868, -0.198, 0.456));
    float band = exp(-latitude * latitude / 0.035);
    float mottle = 0.6 * valueNoise(7.0 * way) + 0.4 * valueNoise(19.0 * way);
    float rift = 1.0 - 0.8 * exp(-pow(abs(latitude + 0.25 * (mottle - 0.5)) / 0.04, 2.0));
    vec3 milkyWay = starlight.y * band * rift * 3.0 * mottle * mottle * vec3(1.0, 0.95, 0.9);

    float longest = max(abs(way.x), max(abs(way.y), abs(way.z)));
    vec3 face = step(longest, abs(way));
    vec3 cell = mix(floor(way / longest * CELLS), sign(way) * (CELLS + 1.0), face);
    vec3 chance = hash3(cell + 200.0);
    vec3 star = normalize(mix((cell + 0.2 + 0.6 * hash3(cell)) / CELLS, sign(way), face));
    float away = distance(way, star) / min(pixel, 0.003);
    float brightness = min(1.5e-4 * pow(chance.x / (1.0 + 1.5 * band) + 1e-5, -1.05), 1.5);
    // In a coarse picture the faint ones fade, as they would in its larger pixels.
    brightness *= min(0.0016 / pixel, 1.0);
    vec3 tint = mix(vec3(1.2, 0.95, 0.72), vec3(0.8, 1.0, 1.35), chance.y);
    return milkyWay + starlight.x * brightness * exp(-1.4 * away * away) * tint;
}

/** Dusty ground shines evenly up to its terminator (Lommel and Seeliger), and the dark side has earthshine. */
float moonFace(vec3 ray) {
    vec3 off = (ray - moonDirection) / MOON_RADIUS;
    float depth = sqrt(max(1.0 - dot(off, off), 0.02));
    vec3 normal = normalize(off - moonDirection * depth);
    float lit = max(dot(normal, sunDirection), 0.0);
    float seas = smoothstep(0.4, 0.6, valueNoise(2.6 * (toStars * off) + 9.0));
    return (2.0 * lit / (lit + depth) + 0.004) * mix(1.0, 0.5, seas);
}

float inDisc(vec3 ray, vec3 centre, float radius) {
    return clamp(0.5 + (radius - distance(ray, centre)) / pixel, 0.0, 1.0);
}

void main() {
    vec3 ray = rayAt(uvHere);
    vec3 from = rayStart(uvHere);
    vec3 beyond = vec3(0.0);
#ifdef STARS
    beyond = stars(ray);
#endif
    float moon = inDisc(ray, moonDirection, MOON_RADIUS);
    if (moon > 0.0) beyond = mix(beyond, vec3(discs.y * moonFace(ray)), moon);
    beyond += discs.x * inDisc(ray, sunDirection, SUN_RADIUS);
    beyond *= beamAt(clamp(from.y - airSeaLevel, 0.0, AIR_TOP_M), max(ray.y, limb.x + 0.005));
    // The sun keeps its colour, at a level that half floats hold and that a cloud can hide.
    beyond /= 1.0 + beyond.r / 400.0;
#ifdef LIMB
    float up = min(limb.y * (ray.y - limb.x) / (1.0 - limb.x), 1.0);
    float cover = smoothstep(limb.x - min(-0.4 * limb.x, 0.05), limb.x, ray.y);
    gl_FragColor = vec4(clearSky(vec3(ray.x, up, ray.z)) + beyond * step(0.0, up), cover);
#else
    gl_FragColor = vec4(foggedSky(from, ray, beyond), 1.0);
#endif
}
