// A sphere of radius 1, traced for each pixel, with north along Y and longitude 0 along Z.
uniform sampler2D layer;
uniform sampler2D heights;
/** Its columns are the camera's right, up and back. */
uniform mat3 turn;
uniform float away;
/** The tangents of half the field of view, and of one pixel. */
uniform vec3 lens;
uniform vec3 sun;
uniform float radius_m;
/** 1 for the planet as from space, and 0 for a map in its key's own colours. */
uniform float natural;
uniform float cloudy;

const float PI = 3.14159265;
/** Both the air and the relief are drawn higher than they are, or they would not show. */
const float AIR_SCALE = 0.0055;
const float AIR_TOP = 1.0 + 7.0 * AIR_SCALE;
const float RELIEF = 12.0;
/** The optical depth of the air, straight up. */
const vec3 AIR_DEPTH = vec3(0.028, 0.068, 0.165);

vec3 hash(vec3 p) {
    uvec3 v = uvec3(ivec3(p) + 4096) * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16u;
    v += v.yzx * v.zxy;
    return vec3(v >> 8u) / 16777216.0;
}

/** Three channels of value noise about 0. */
vec3 noise(vec3 p) {
    vec3 cell = floor(p), f = fract(p), sum = vec3(0.0);
    f = f * f * (3.0 - 2.0 * f);
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 share = mix(1.0 - f, f, corner);
        sum += hash(cell + corner) * share.x * share.y * share.z;
    }
    return sum - 0.5;
}

vec2 mapAt(vec3 p) {
    return vec2(0.5 + atan(p.x, p.z) / (2.0 * PI), acos(clamp(p.y, -1.0, 1.0)) / PI);
}

/** Ornament: bands at the equator and on the storm tracks, each octave swirled by the last, thin over deserts. */
float cloudAt(vec3 p, float footprint) {
    vec3 ground = textureLod(layer, mapAt(p), 4.0).rgb;
    float dry = smoothstep(0.05, 0.35, ground.r - ground.b);
    float sum = 0.075 * cos(6.6 * asin(p.y)) + 0.05 * abs(p.y) - 0.3 * dry + 0.01;
    float weight = 0.42, frequency = 3.1;
    vec3 q = p * vec3(1.0, 1.7, 1.0);
    for (int octave = 0; octave < 8; octave++) {
        vec3 value = noise(q * frequency + 17.0 * float(octave));
        sum += weight * value.x * (1.0 - smoothstep(0.4, 1.0, frequency * footprint));
        q += cross(p, value.yzx) * (octave < 2 ? 1.15 : 0.25) / frequency;
        // The fine octaves are puffs, which the swirl would draw out into hairs.
        if (octave == 2) q = mix(p, q, 0.4);
        weight *= 0.8;
        frequency *= 2.1;
    }
    return 1.0 - exp(-13.0 * pow(max(sum, 0.0), 1.6));
}

/** The sunlight that reaches a point, by Schüler's form of the Chapman function. */
vec3 sunlight(vec3 p) {
    float r = length(p), mu = dot(p, sun) / r, c = sqrt(0.5 * PI * r / AIR_SCALE);
    float path = c / ((c - 1.0) * abs(mu) + 1.0) * exp((1.0 - r) / AIR_SCALE);
    if (mu < 0.0) path = 2.0 * c * exp(min((1.0 - r * sqrt(1.0 - mu * mu)) / AIR_SCALE, 20.0)) - path;
    return exp(-AIR_DEPTH * path);
}

vec3 reliefNormal(vec3 p, vec2 uv, float footprint) {
    float reach = max(PI / float(textureSize(heights, 0).y), footprint);
    vec2 apart = reach / PI * vec2(0.5 / max(length(p.xz), 0.05), 1.0);
    vec4 around = max(vec4(textureLod(heights, uv + vec2(apart.x, 0.0), 0.0).r, textureLod(heights, uv - vec2(apart.x, 0.0), 0.0).r,
                           textureLod(heights, uv - vec2(0.0, apart.y), 0.0).r, textureLod(heights, uv + vec2(0.0, apart.y), 0.0).r), 0.0);
    vec2 slope = (around.xz - around.yw) * RELIEF / (2.0 * reach * radius_m);
    vec3 east = normalize(vec3(p.z, 0.0, -p.x) + 1e-6);
    return normalize(p - slope.x * east - slope.y * cross(p, east));
}

vec3 planetAt(vec3 p, vec2 uv, vec3 colour, vec3 ray, float footprint) {
    float sea = smoothstep(-20.0, 20.0, -textureLod(heights, uv, 0.0).r) * (1.0 - smoothstep(0.25, 0.5, colour.r));
    // The map's colours are a cartographer's, and brighter than ground or water.
    float grey = dot(colour, vec3(0.2126, 0.7152, 0.0722));
    vec3 albedo = mix(mix(vec3(grey), colour, 0.92) * (0.5 + 0.4 * grey), vec3(0.002, 0.008, 0.026) + colour * vec3(0.1, 0.24, 0.22), sea);
    float level = dot(p, sun), skylight = smoothstep(-0.2, 0.35, level);
    vec2 cloud = vec2(0.0);
    for (int i = 0; i < int(2.0 * cloudy); i++)
        cloud[i] = cloudAt(normalize(p + 0.006 * float(i) * (sun - p * level) / max(level, 0.3)), footprint);

    vec3 beam = sunlight(p) * smoothstep(-0.03, 0.05, level);
    vec3 ambient = vec3(0.004, 0.006, 0.011) + skylight * vec3(0.03, 0.05, 0.09);
    vec3 between = normalize(sun - ray);
    float glint = sea * exp((dot(p, between) - 1.0) / 0.009) * (0.2 + 3.0 * pow(1.0 - dot(between, sun), 4.0));
    vec3 lit = beam * (1.0 - 0.7 * cloud.y) * (albedo * max(dot(reliefNormal(p, uv, footprint), sun), 0.0) + glint) + albedo * ambient;
    vec3 tops = sunlight(p * 1.006) * max(level + 0.06, 0.0) * (0.95 + 0.25 * (cloud.x - cloud.y)) + ambient;
    return mix(lit, tops, cloud.x);
}

/** Single scattering along the ray from `near` to `far`, over what lies behind. */
vec3 throughAir(vec3 behind, vec3 eye, vec3 ray, float near, float far) {
    const int STEPS = 12;
    float stride = (far - near) / float(STEPS), cosine = dot(ray, sun);
    for (int i = 0; i < STEPS; i++) {
        vec3 p = eye + ray * (far - (float(i) + 0.5) * stride);
        vec3 through = exp(-AIR_DEPTH * exp((1.0 - length(p)) / AIR_SCALE) * stride / AIR_SCALE);
        behind = mix(sunlight(p) * vec3(0.11, 0.15, 0.21) * (1.0 + cosine * cosine), behind, through);
    }
    return behind;
}

vec3 stars(vec3 ray) {
    const float CELLS = 70.0;
    vec3 cell = floor(ray * CELLS), draw = hash(cell);
    vec3 star = normalize(cell + 0.3 + 0.4 * draw);
    float pixels = length(star - ray) / lens.z;
    float inside = float(floor(star * CELLS) == cell);
    return vec3(inside * 0.22 * pow(hash(cell + 300.0).x, 60.0) * exp(-2.2 * pixels * pixels));
}

void main() {
    vec3 eye = turn[2] * away;
    vec3 ray = normalize(turn * vec3((2.0 * uvHere - 1.0) * lens.xy, -1.0));
    float middle = -dot(eye, ray), miss = length(eye + ray * middle);
    float hit = middle - sqrt(max(1.0 - miss * miss, 0.0));
    vec3 p = normalize(eye + ray * hit);
    float footprint = hit * lens.z;
    float covered = clamp(0.5 + (1.0 - miss) / footprint, 0.0, 1.0);

    // Longitude jumps at the date line, and its gradients must not.
    vec2 uv = mapAt(p);
    vec4 gradients = vec4(dFdx(uv), dFdy(uv));
    gradients.xz -= round(gradients.xz);
    vec3 colour = textureGrad(layer, uv, gradients.xy, gradients.zw).rgb;

    vec3 light = stars(ray);
    if (natural == 0.0) {
        light = mix(light, colour * (1.0 - 0.55 * pow(1.0 + dot(p, ray), 3.0)), covered);
    } else {
        float air = sqrt(max(AIR_TOP * AIR_TOP - miss * miss, 0.0));
        if (covered > 0.0) light = mix(light, planetAt(p, uv, colour, ray, footprint / max(-dot(p, ray), 0.2)), covered);
        if (air > 0.0) light = throughAir(light, eye, ray, max(middle - air, 0.0), mix(middle + air, hit, covered));
        light = 1.06 * (1.0 - exp(-2.1 * light));
    }
    gl_FragColor = sRGBTransferOETF(vec4(light, 1.0));
    gl_FragColor.rgb += (hash(gl_FragCoord.xyy).x - 0.5) / 255.0;
}
