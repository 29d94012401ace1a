// What water mirrors. One march tests a ray against the picture, which has trees and boats, and against the
// ground's heights, which have the mountains that the picture leaves out. It follows surface.glsl.

/** The number of steps, and the height above which there is only sky. */
uniform vec2 water_mirror;

struct Pictured {
    vec2 uv;
    /** How far the point lies behind the surface that is drawn there. It is far below 0 if there is none. */
    float behind;
    /** 0 outside the picture. */
    float inside;
};

Pictured pictured(vec3 point, float level) {
    vec4 screen = airToScreen * vec4(point, 1.0);
    vec2 uv = screen.xy / screen.w;
    vec2 margin = 0.5 - abs(uv - 0.5);
    float inside = screen.w > 0.0 ? smoothstep(0.0, 1.0, min(50.0 * margin.x + 0.02, 14.0 * margin.y)) : 0.0;
    if (min(margin.x, margin.y) < 0.0 || inside <= 0.0) return Pictured(uv, -1e9, 0.0);
    vec4 drawn = positionBehind(uv);
    bool there = drawn.w > 0.5 && drawn.y > level - 0.1;
    return Pictured(uv, there ? dot(drawn.xyz - point, towardEye(point)) : -1e9, inside);
}

/** Ground that the picture does not show, in its broad colours, as it looks from the water. */
vec3 unseenGround(vec3 from, vec3 ray, float far) {
    vec3 place = from + ray * far;
    Land land = landAt(place.xz, vec2(0.0));
    place.y = max(place.y, heightsOn(int(ceil(groundDataLevel(place.xz))), place.xz).x) + 0.01 * far;
    vec3 albedo = mix(vec3(0.04, 0.065, 0.02), vec3(0.13, 0.11, 0.05), land.dryness);
    albedo = mix(albedo, vec3(0.075, 0.072, 0.068), land.rock + land.scree);
    albedo = mix(albedo, vec3(0.18, 0.15, 0.1), land.sand + land.soil);
    albedo = mix(albedo, vec3(0.8), max(land.snow, smoothstep(0.0, 0.05, ground_at(from.xz + 200.0 * ray.xz).x)));
    albedo = mix(albedo, vec3(0.014, 0.026, 0.011), land.canopy);
    vec2 relief = reliefLight(place);
    vec3 lit = beamOn(place) * relief.x * max(dot(land.normal, airLightDirection), 0.0) + relief.y * skyLight(land.normal);
    vec3 transmittance, inscatter;
    airAlong(from, ray, far, transmittance, inscatter);
    return albedo / AIR_PI * lit * transmittance + inscatter * mix(1.0, airNearHaze, transmittance.g);
}

/** Its colour, and the share of the sky that it hides. Ripples too small to see fan the ray out by `spread`. */
vec4 mirroredLand(vec3 from, vec3 ray, float spread, float footprint) {
    const int HALVINGS = 5;
    int steps = int(water_mirror.x);
    float t = 0.12 + 3.0 * footprint;
    float last = min((water_mirror.y - from.y) / ray.y, 30000.0);
    if (steps == 0 || last <= t) return vec4(0.0);
    float growth = pow(last / t, 1.0 / float(steps - 1));

    // The most that the ground stands over the ray, as an angle, and where.
    float over = -1.0, overAt = t;
    float before = 0.0, hit = 0.0;
    int halved = 0;
    Pictured shown = Pictured(vec2(0.0), 0.0, 0.0);
    for (int i = water_zero; i < steps + HALVINGS && halved <= HALVINGS && t <= 1.01 * last; i++) {
        vec3 point = from + ray * t;
        Pictured here = pictured(point, from.y);
        float ground = mix(heightsOn(int(ceil(groundDataLevel(point.xz))), point.xz).x, ground_far.x, groundBeyond(point.xz));
        float angle = ground > from.y ? (ground - point.y) / t : -1.0;
        if (angle > over) over = angle, overAt = t;
        // Something that stands well in front of the point only hides it.
        bool hidden = here.behind > 0.25 + 1.3 * t * (1.0 - 1.0 / growth);
        bool struck = here.inside > 0.0 && !hidden ? here.behind > 0.0 : angle > 0.0;
        if (struck) {
            hit = t;
            shown = here;
            if (hidden) shown.inside = 0.0;
        } else {
            before = t;
        }
        if (hit > 0.0) halved++;
        t = hit > 0.0 ? 0.5 * (before + hit) : t * growth;
    }

    // A fan of rays sees the skyline blurred: a miss may be partly land, and a hit partly sky.
    float share = smoothstep(-spread, spread, over);
    if (hit > 0.0) {
        for (int i = water_zero; i < 4; i++) {
            vec3 point = from + ray * hit * (1.25 + 0.3 * float(i * i + i));
            over = max(over, (heightsOn(int(ceil(groundDataLevel(point.xz))), point.xz).x - point.y) / distance(point, from));
        }
        float near = 1.0 - smoothstep(10.0, 40.0, hit);
        share = mix(smoothstep(-spread, spread, max(over, 0.0)), 1.0, max(near, 1.0 - smoothstep(0.005, 0.03, spread)));
    } else {
        share *= smoothstep(0.005, 0.03, spread);
        if (share <= 0.0) return vec4(0.0);
        shown.inside = 0.0;
    }
    vec3 colour = colourBehind(shown.uv);
    float trusted = shown.inside * (1.0 - smoothstep(0.04, 0.15, spread) * smoothstep(10.0, 40.0, hit));
    if (trusted < 1.0) colour = mix(unseenGround(from, ray, hit > 0.0 ? hit : overAt), colour, trusted);
    return vec4(colour, share);
}
