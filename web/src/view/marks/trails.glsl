// Footprints and ruts, traced into the ground (Tatarchuk 2006). It follows covers.glsl and `liveMapChunk("trail")`,
// whose map is the depth below the undisturbed surface.

/** A cubic B-spline of the map, in four filtered taps (Sigg & Hadwiger 2005). */
float trailDepth(vec2 xz) {
    // The window's centre lies between four texels.
    vec2 f = fract((xz - trail_window.xy) / trail_window.w + 0.5);
    vec2 g = 1.0 - f;
    vec2 second = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f);
    vec2 early = g * g * g / 6.0 + second;
    vec2 a = xz + (second / early - 1.0 - f) * trail_window.w;
    vec2 b = xz + (f * f * f / 6.0 / (1.0 - early) + g) * trail_window.w;
    return mix(mix(trail_at(b).x, trail_at(vec2(a.x, b.y)).x, early.x),
               mix(trail_at(vec2(b.x, a.y)).x, trail_at(a).x, early.x), early.y);
}

/** Where a ray that enters at `xz` meets the marks. It sinks by `sinks` for each `way` that it runs. */
vec2 trailHit(vec2 xz, vec2 way, float sinks, float scale) {
    float stride = min(trail_window.w / max(length(way), 1e-4), 0.06 / sinks);
    // How far along, and how far above the surface: the last step that was above it, and the last below.
    vec2 above = vec2(0.0);
    vec2 below = vec2(0.0);
    float along = 0.0;
    int refined = 0;
    int k = ground_zero;
    do {
        float gap = scale * trailDepth(xz + along * way) - along * sinks;
        if (gap < (k == 0 ? 3e-4 : 0.0)) below = vec2(along, min(gap, 0.0));
        else above = vec2(along, gap);
        if (k == 0 && above.y == 0.0) break;
        if (below.x > 0.0) {
            along = mix(above.x, below.x, above.y / (above.y - below.y));
            refined++;
        } else {
            along += stride;
        }
    } while (++k < 40 && refined < 4);
    return xz + along * way;
}

/** The share of the sun that reaches a spot so deep. Every pixel steps by the same length, or walls would tick. */
float trailSunlit(vec2 xz, float depth, vec3 normal, float scale) {
    float level = max(length(airLightDirection.xz), 1e-3);
    vec2 way = airLightDirection.xz / level;
    float rises = max(dot(airLightDirection, normal), 0.0) / (normal.y * level);
    float lit = 1.0;
    for (int k = ground_zero + 1; k <= 16; k++) {
        float along = 0.6 * trail_window.w * float(k);
        float clear = max(scale * trailDepth(xz + along * way), 0.0) - depth + along * rises;
        lit = min(lit, 0.5 + clear / (0.3 * along * min(rises + 0.1, 1.0)));
        if (lit <= 0.0 || along * rises > 1.2 * depth) break;
    }
    return smoothstep(0.0, 1.0, mix(1.0, lit, smoothstep(0.0, 0.004, depth)));
}

/** `snow` is the share of the surface that is snow, and `soil` the colour of what lies under snow and grass. */
void layTrails(inout Surface s, Land land, Mottle m, Weather weather, vec3 soil, float snow, inout float grassy) {
    float away = length(s.position.xz - trail_window.xy) / max(trail_window.z, 1e-3);
    float scale = (1.0 - smoothstep(0.8, 0.97, away)) * (1.0 - smoothstep(0.3, 0.6, m.footprint)) *
                  smoothstep(0.3, 0.5, land.normal.y);
#ifdef GROUND_PATHS
    scale *= path_softness;
#endif
    if (scale <= 0.0) return;

    vec3 ray = -towardEye(s.position);
    float sinks = max(-dot(ray, land.normal) / land.normal.y, 0.04);
    vec2 xz = trailHit(s.position.xz + 0.004 * m.grain.yz, ray.xz, sinks, scale);

    // Slopes are differences of the spline. They widen with the pixel, which keeps far prints from sparkling.
    float apart = max(0.25 * trail_window.w, 0.35 * m.footprint);
    vec4 ring = vec4(0.0);
    int k = ground_zero;
    do {
        vec4 which = vec4(equal(ivec4(k), ivec4(0, 1, 2, 3)));
        ring += which * scale * trailDepth(xz + apart * (which.xz - which.yw));
    } while (++k < 4);
    if (ring == vec4(0.0)) return;
    float depth = dot(ring, vec4(0.25));
    vec2 slope = (ring.yw - ring.xz) / (2.0 * apart);
    float wall = smoothstep(0.05, 0.5, length(slope));
    float pressed = smoothstep(0.001, 0.012, depth);

    // Walls and rims crumble.
    vec3 spot = vec3(xz.x, s.position.y - depth, xz.y);
    vec4 crumbs = groundShown(0.07, m.footprint) * groundFacets(groundFine(spot) * 28.0);
    float broken = max(wall, smoothstep(0.0, 0.008, -depth));
    vec3 smoothed = mix(s.normal, land.normal, 0.7 * pressed);
    s.normal = normalize(smoothed / max(smoothed.y, 0.2) - vec3(slope.x, 0.0, slope.y));
    s.normal = groundTilted(s.normal, 0.17 * broken * crumbs.xyz);
    float lit = trailSunlit(xz, depth, land.normal, scale);
    s.sunlit *= lit;
    lit *= smoothstep(0.0, 0.15, dot(s.normal, airLightDirection));
    // Snow passes on most of the light that its walls stop, and blue the most.
    float sunk = max(depth, 0.0) / (max(depth, 0.0) + 0.05);
    s.occlusion *= 1.0 - mix(0.6, 0.05, snow) * sunk;
    vec3 absorbed = mix(vec3(0.48, 0.16, -0.2), vec3(0.36, 0.27, 0.16), mix(lit, 0.7, airDomeFacts.y));
    s.albedo *= mix(vec3(1.0 - 0.2 * pressed), 1.0 - sunk * absorbed, snow);

    float trampled = smoothstep(0.001, 0.006, max(max(ring.x, ring.y), max(ring.z, ring.w))) * (1.0 - snow);
    float through = snow * pressed * step(1e-3, weather.snow_m) * (1.0 - smoothstep(0.004, 0.02, weather.snow_m - depth));
    s.albedo = mix(s.albedo, graded(soil) * (1.0 - 0.45 * weather.wetness),
                   max(grassy * trampled * (0.35 + 0.55 * pressed), 0.6 * through));
    grassy *= 1.0 - trampled;

    // Water lies only on level floors, and not in sand.
    float steep = length(slope + land.normal.xz / -land.normal.y);
    float water = smoothstep(0.6, 0.9, weather.wetness) * smoothstep(0.015, 0.03, depth) *
                  (1.0 - smoothstep(0.1, 0.22, steep)) * (1.0 - snow) * (1.0 - land.sand);
    s.roughness = mix(mix(s.roughness, 0.9, wall), 0.08, water);
    s.normal = normalize(mix(s.normal, vec3(0.0, 1.0, 0.0), water));
    s.specular = mix(s.specular, 1.0, water);
    s.albedo *= 1.0 - 0.4 * water;
}
