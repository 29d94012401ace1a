// Places one drop, flake or grain, and lights it. Three boxes of them nest, so that some pass close to the eye.

/** The outer box's centre in the scene, and its width. */
uniform vec4 box;
/** How far they have been carried, in eighths of a round that brings every one of them back to its place. */
uniform vec3 carried;
/** The box's centre in the world, in widths, without the whole part. */
uniform vec3 boxPlace;
/** The way that each moves while the shutter is open. */
uniform vec3 streak;
/** The width in metres, its log-normal spread, the least width in pixels, and how far each flutters. */
uniform vec4 grain;
/** The albedo for the sky's light and for the beam's, the opacity, and the stops by which one may be lighter or darker. */
uniform vec4 response;
uniform vec3 tint;
uniform vec2 screen;
uniform float seconds;
uniform float shelterBias;
/** As live_map.ts has them. */
uniform sampler2D shelter_map;
uniform vec4 shelter_window;
uniform vec3 shelter_uv;

varying vec4 colour;
/** Along the streak and across it, and half its straight length, all in half widths. */
varying vec3 within;
varying float away;

vec4 hash4(int id) {
    uvec4 v = uvec4(id, id + 7919, 3 * id + 1, 5 * id + 2) * 1664525u + 1013904223u;
    v += v.yzwx * v.wxyz;
    v ^= v >> 16u;
    v += v.yzwx * v.wxyz;
    v ^= v >> 16u;
    return vec4(v >> 8u) / 16777216.0;
}

void main() {
    int id = gl_VertexID >> 2;
    vec2 side = 2.0 * vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) - 1.0;
    vec4 chance = hash4(id);
    int nest = airParallel.w > 0.5 ? 0 : id % 8;
    float across = nest < 4 ? 1.0 : nest < 7 ? 3.0 : 8.0;
    float speed = float(6 + (id / 8) % 5);
    vec3 off = fract(chance.xyz + (carried * speed - boxPlace) * across) - 0.5;
    vec3 place = box.xyz + off * box.w / across;
    place.xz += grain.w * sin(seconds * (1.0 + 2.0 * chance.wx) + 40.0 * chance.yz);

    vec4 head = projectionMatrix * viewMatrix * vec4(place, 1.0);
    vec4 tail = projectionMatrix * viewMatrix * vec4(place - streak * speed / 8.0, 1.0);
    vec2 onMap = place.xz - shelter_window.xy;
    float roof = textureLod(shelter_map, onMap * shelter_uv.z + shelter_uv.xy, 0.0).r + shelterBias;
    bool sheltered = max(abs(onMap.x), abs(onMap.y)) < shelter_window.z && place.y < roof;
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    colour = vec4(0.0);
    within = vec3(0.0);
    away = dot(place - airEye, -towardEye(place));
    if (sheltered || min(head.w, tail.w) < 0.3 || any(greaterThan(abs(head.xy), vec2(1.2 * head.w)))) return;

    // One that is under a pixel wide loses opacity, not width (Garg & Nayar 2007).
    float spread = clamp(0.55 * log((chance.w + 1e-4) / (1.0001 - chance.w)), -2.0, 2.0);
    float truth = grain.x * exp(grain.y * spread) * 0.5 * screen.y * projectionMatrix[1][1] / head.w;
    float width = max(truth, 1.0);
    // It stands for many, so it loses less than its area.
    float covered = sqrt(max(truth, grain.z) / max(width, grain.z));
    width = max(width, grain.z) + 0.7;
    vec2 run = 0.5 * screen * (head.xy / head.w - tail.xy / tail.w);
    vec2 along = normalize(run + vec2(0.0, 1e-4));
    float straight = length(run) / width;
    within = vec3(side.x * (straight + 1.0), side.y, straight);
    vec2 corner = 0.5 * (width * (along * within.x + vec2(-along.y, along.x) * within.y) - run);
    gl_Position = vec4(head.xy / head.w + 2.0 * corner / screen, 0.5, 1.0);

    vec3 toFlash = airFlash.xyz - place;
    vec3 sky = mix(skyRadiance(vec3(0.0, 1.0, 0.0), 1.0), 1.3 * airFogColour.rgb, 0.7);
    // A flash may at most double a streak, or the rain would look like static.
    sky += min(AIR_FLASH_COLOUR * (0.1 * airFlash.w / (dot(toFlash, toFlash) + 3e5)), sky + 0.05);
    vec3 beam = beamOn(place) * reliefLight(place).x * phaseLobe(dot(-towardEye(place), airLightDirection), 0.3);
    float edge = 1.0 - smoothstep(0.4, 0.5, max(max(abs(off.x), abs(off.y)), abs(off.z)));
    float near = airParallel.w > 0.5 ? 1.0 : smoothstep(0.0, max(40.0 * grain.x, 0.8), head.w - 0.3);
    float tumble = exp2(response.w * (2.0 * fract(97.0 * chance.w) - 1.0));
    colour = vec4(tint * tumble * (response.x * sky + response.y * beam), response.z * covered * edge * near);
}
