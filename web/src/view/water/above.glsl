// Water seen from the air. A pixel shows it if what is drawn there lies under it, so it needs no triangles, and
// meets shores, rocks and hulls to the pixel.

/** The inside of a boat writes this alpha, and stays dry. */
const float DRY_ALPHA = 2.0;

/** How far off a ray meets the waves. Its steps shrink with the gap, and become a secant's once it has crossed. */
float meetWaves(vec3 from, vec3 ray, float level, float far, Footprint footprint) {
    float tallest = 0.15 * sign(water_wake_windows[0].z + water_wake_windows[1].z);
    for (int i = water_zero; i < 3; i++) tallest += 1.5 * BAND_HEIGHT * bands[i].z * bands[i].w;
    // Far off and edge on the march would not arrive, and the calm surface serves as well.
    float seen = 1.0 - smoothstep(0.25, 0.5, footprint.width / ((tallest + 1e-4) * (1.0 + 9.0 * ray.y * ray.y)));
    float t = max((level + seen * tallest - from.y) / ray.y, 0.0);
    float stride = 1.0 / (0.07 * min(tallest, 1.0) + 0.02 - ray.y);
    float gap = 0.0;
    for (int i = water_zero; i < (seen > 0.0 ? 10 : 0); i++) {
        vec3 point = from + ray * t;
        float blur = (2.0 + 1.5 * ray.y) * footprint.width;
        float height = swellHeight(point.xz, blur) + wakesAt(point.xz, vec2(blur, 0.0), vec2(0.0, blur)).z;
        float next = point.y - level - seen * height;
        if (next * gap < 0.0) stride *= gap / (gap - next);
        gap = next;
        t += gap * stride;
    }
    return clamp(t, 0.3, far);
}

/** The bed as the ripples bend it, and its depth. Whatever stands out of the water is left where it is. */
vec4 bentBed(vec3 surface, vec3 bed, vec3 ray, vec3 normal, float depth) {
    vec3 bend = refract(ray, normal, 1.0 / WATER_INDEX) - refract(ray, vec3(0.0, 1.0, 0.0), 1.0 / WATER_INDEX);
    vec2 uv = uvHere + screenPlace(surface + 1.5 * bend * min(depth, 1.5)) - screenPlace(surface);
    vec4 found = positionBehind(uv);
    bool sunk = found.w > 0.5 && found.y < surface.y - 0.3 * depth;
    return vec4(colourBehind(sunk ? uv : uvHere), max(depth + (sunk ? bed.y - found.y : 0.0), 0.0));
}

vec3 shadeWater(vec3 surface, vec3 bed, vec3 ray, float depth, Ripples ripples, float white, Murk murk, float footprint) {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec3 facet = normalize(vec3(-ripples.slope.x, 1.0, -ripples.slope.y));
    // Slopes that face the eye hide the others, which is why a rough sea is darker than the sky that it meets.
    float deviation = sqrt(0.5 * ripples.variance);
    float rough = sqrt(0.5 * max(ripples.variance, ripples.roughness));
    vec3 normal = normalize(facet - ray * rough * rough / (abs(ray.y) + 0.7 * rough + 1e-4));
    normal = normalize(normal - ray * max(0.3 * -ray.y - dot(normal, -ray), 0.0));
    float mirrored = fresnel(clamp(dot(normal, -ray), 0.0, 1.0), WATER_INDEX);

    // A ray that is sent downwards meets the next wave, and goes up after all.
    vec3 bounce = reflect(ray, normal);
    bounce = normalize(vec3(bounce.x, abs(bounce.y) + 0.002, bounce.z));
    vec3 mirror = skyRadiance(bounce, log2(1.0 + 60.0 * deviation) / airDomeFacts.x);
    vec4 land = mirroredLand(surface, bounce, 2.5 * deviation + 1e-4, footprint);
    mirror = mix(mirror, land.rgb, land.a);

    vec3 beam = directLight(surface, UP);
    vec3 sun = beam * max(airLightDirection.y, 0.0);
    vec3 daylight = sun + skyLight(UP) * reliefLight(surface).y;
    vec3 transmittance, inscatter;
    airBetween(surface, transmittance, inscatter);

    vec4 seen = bentBed(surface, bed, ray, facet, depth);
    vec3 clear = exp(-murk.extinction * seen.w * (1.15 - 1.0 / refract(ray, UP, 1.0 / WATER_INDEX).y));
    float net = mix(1.0, caustics(bed, seen.w, footprint), sun.g / (daylight.g + 1e-9));
    vec3 under = max(seen.rgb - inscatter, 0.0) * clear * net * mix(1.0, 0.8, smoothstep(0.0, 0.1, depth));
    // A low sun shines through the crests.
    float against = pow(max(dot(ray, airLightDirection), 0.0), 4.0) * smoothstep(0.2, 2.5, ripples.crest);
    vec3 body = (murk.albedo * daylight + vec3(0.004, 0.03, 0.022) * beam * against) / AIR_PI * (1.0 - clear);

    vec3 own = mirrored * mirror + (1.0 - mirrored) * body + beam * glitter(facet, -ray, ripples.variance);
    vec3 foam = 0.66 / AIR_PI * (1.15 * (daylight - sun) + beam * (0.25 + 0.75 * max(dot(facet, airLightDirection), 0.0)));
    return mix(own, foam, white) * transmittance + inscatter + (1.0 - white) * (1.0 - mirrored) * under;
}

/** Adds the eddies of a river to `bands`, and gives its white water. */
float stirRiver(Pool pool, vec2 xz, vec2 current, float footprint) {
    float speed = length(current);
    if (speed < 0.02) return 0.0;
    float stirred = smoothstep(0.02, 1.5, speed) * (0.4 + 1.2 * waterNoise(xz, 64.0, footprint).z);
    for (int i = 2; i < BANDS; i++) bands[i].z = max(bands[i].z, (0.012 + 0.06 * stirred) * min(speed * 10.0, 1.0));
    float reach = 1.2 * exp2(pool.detail);
    float drop = 0.0;
    for (int side = water_zero - 1; side <= 1; side += 2)
        drop -= float(side) * heightsOn(int(pool.detail + 0.5), xz + float(side) * reach * current / speed).y;
    return smoothstep(0.02, 0.25, drop / (2.0 * reach)) * smoothstep(0.2, 0.8, pool.flooded) * min(0.2 + 0.6 * stirred, 0.8);
}

void main() {
    vec3 ray = rayAt(uvHere);
    // An orthographic ray starts where the air does, which may be under the water.
    vec3 from = rayStart(uvHere);
    from -= airParallel.xyz * max(water_mirror.y - from.y, 0.0) / max(-ray.y, 0.1);
    vec4 drawn = positionBehind(uvHere);
    vec4 colour = textureLod(airBehindColour, uvHere, 0.0);
    // Where nothing is drawn, the sea may still go on.
    float far = drawn.w > 0.5 ? dot(drawn.xyz - from, ray) : min((ground_far.x - from.y) / min(ray.y, -1e-9), 2e6);
    vec3 bed = from + ray * far;
    Pool pool = poolAt(bed.xz);
    float cell = exp2(pool.detail);
    // From afar a stream is narrower than the triangles, which have no channel for it. It lies on them instead.
    float laid = pool.flooded * smoothstep(0.0, 1.0, pool.detail) * step(abs(bed.y - pool.bed), 0.3 + 0.3 * cell);
    laid = smoothstep(0.1, 0.7, laid) * smoothstep(0.0, 0.1, pool.level - pool.bed + 0.25 * cell * (1.0 - pool.sea));
    bool possible = pool.near > 0.0 && bed.y < pool.level + 0.5 + 4.0 * pool.sea && ray.y < 0.0;
    if (!(possible || laid > 0.0) || (drawn.w < 0.5 && ray.y >= 0.0) || colour.a >= DRY_ALPHA) discard;

    float t = ray.y < 0.0 ? clamp((pool.level - from.y) / ray.y, 0.0, far) : far;
    vec2 calm = from.xz + ray.xz * t;
    Footprint footprint = footprintAt(ray, t);
    Pool here = pool;
    here.detail = groundDataLevel(calm);
    here.bed = heightsAt(here.detail, calm).x;
    weighBands(calm, pool.sea, here.level - here.bed, footprint.width);
    Ripples ripples = Ripples(vec2(0.0), 0.0, 0.0, 0.0, 0.0);
    float level = pool.level + surfAt(calm, here, footprint.width, ripples);

    // The waves count for the waterline only where it is.
    float blur = footprint.width;
    float lift = swellHeight(bed.xz, blur) + wakesAt(bed.xz, vec2(blur, 0.0), vec2(0.0, blur)).z;
    float depth = level + lift - bed.y;
    float edge = 0.004 + min(0.15 * footprint.width, 0.1);
    float cover = max(possible ? pool.near * smoothstep(0.0, edge, depth) : 0.0, laid);
    // Seen from low down, the banks that those triangles lack would hide it.
    float banked = smoothstep(0.1, 0.9, pool.flooded * cell * abs(ray.y) + 3.0 * max(pool.flooded - 0.7, 0.0));
    cover *= mix(1.0, banked, smoothstep(0.3, 1.5, pool.detail) * (1.0 - pool.sea) * step(pool.added, 0.02));
    // Sand stays dark for a while after the surf has left it.
    float damp = pool.near * pool.sea * min(water_wind.w, 1.0) * (1.0 - smoothstep(0.1, 0.3, bed.y - pool.level));
    colour.rgb *= 1.0 - 0.35 * damp * (1.0 - smoothstep(0.3, 2.0, footprint.width));
    gl_FragColor = vec4(colour.rgb, 1.0);
    setDepth(bed);
    if (cover <= 0.0) return;

    if (ray.y < 0.0) t = meetWaves(from, ray, level, far, footprint);
    vec3 surface = from + ray * t;
    depth = max(depth, laid * clamp(pool.level - pool.bed, 0.4, 1.5));
    vec2 current = currentAt(here, surface.xz);
    ripples.foam += stirRiver(here, surface.xz, current, footprint.width);
    addRipples(surface.xz, current, footprint, ripples);
    // Whitecaps cover 3.8e-6 U^3.4 of the sea (Monahan & O'Muircheartaigh 1980). Afar they blend into that.
    float caps = 3.8e-6 * pow(water_wind.z + 0.1, 3.4) * pool.sea * water_wind.w;
    ripples.foam += smoothstep(5.0, 9.0, water_wind.z) * smoothstep(1.5, 2.8, ripples.crest) * (0.3 + 0.6 * pool.sea);
    ripples.foam += min(caps, 0.1) * smoothstep(0.5, 4.0, footprint.width);
    float lapping = max(0.75 * pool.sea * water_wind.w, min(5.0 * bands[2].z, 0.5));
    ripples.foam += lapping * (1.0 - smoothstep(0.0, 0.04 + 0.08 * pool.sea, depth));

    float flood = smoothstep(0.03, 0.6, pool.added) * max(min(2.0 * length(current), 1.0), 1.0 - pool.flooded);
    flood = max(flood, 0.1 * smoothstep(0.05, 0.3, length(current)));
    Murk murk = murkOf(pool.sea, min(mix(flood, 0.8 * ripples.foam, pool.sea), 1.0));
    float white = laceAt(surface.xz + 0.5 * ripples.slope * min(footprint.width * 8.0 + 0.3, 1.0), current, ripples.foam, footprint);
    vec3 water = shadeWater(surface, bed, ray, depth, ripples, white, murk, footprint.width);
    gl_FragColor = vec4(mix(colour.rgb, min(water, 6e4), cover), 1.0);
    setDepth(surface);
}
