// Marches a ray through the clouds (Schneider & Vos 2015). It follows cloud_density.glsl and atmosphere.glsl.

/** Outside the air; w is 1 if the air reddens it. */
uniform vec4 cloudBeam;
/** The mean radiance of the clear sky, and of the ground. */
uniform vec3 cloudSky;
uniform vec3 cloudGround;
/** The cover, how far it has closed into a deck, and the mean shares of diffuse light and of beam that get through. */
uniform vec4 cloudCover;
/** The number of steps that the quality stands for, and how far the march goes. */
uniform vec2 cloudEffort;
uniform int cloudLightSamples;

/** In optical depths, how far outside a cloud its diffuse light would fall to nothing: 2 / 3 (1 - g). */
const float CLOUD_SKIN = 3.33;
/** For each optical depth. Water takes up red, which is why a thick cloud is slate blue. */
const vec3 CLOUD_ABSORPTION = vec3(0.006, 0.0035, 0.0);

float cloudPhase(float cosine) {
    return 0.9 * phaseLobe(cosine, 0.82) + 0.1 * phaseLobe(cosine, -0.3);
}

/**
 * Eddington's solution in a slab that absorbs nothing: the share of the light that came in on the near side.
 * `against` is the cosine between the ray and the way that the light came from, which darkens a deck's horizon.
 */
float diffusion(float near, float far, float against) {
    return max(far + CLOUD_SKIN * (1.0 + 1.2 * against), 0.0) / (near + far + 2.0 * CLOUD_SKIN);
}

/** What a point of a deck scatters along a ray, for a beam of 1. Depths are optical; `up` is the light's sine. */
float deckLight(vec3 ray, float cosine, float up, float toLight, float above, float below) {
    // The second order is still bent forward, and has yet to join the diffusion. Both are fitted to random walks.
    float second = 5.0 * toLight * exp(-2.0 * toLight) * phaseLobe(cosine, 0.5);
    float diffuse = 0.25 * up * (2.0 + 3.0 * up) * diffusion(above, below, ray.y) * (1.0 - 0.5 * exp(-0.2 * toLight));
    return exp(-toLight) * cloudPhase(cosine) + second + diffuse / AIR_PI;
}

/** The same for a heap, whose lobes face the light wherever it stands and leak it from their sides. */
float heapLight(float cosine, float toLight, float behind) {
    float forward = 0.5 * exp(-0.3 * toLight) * phaseLobe(cosine, 0.55);
    float lit = 0.56 * exp(-0.45 * toLight) * behind / (behind + 2.5);
    float diffuse = 0.17 * diffusion(toLight, behind, 0.4 * cosine) * exp(-0.03 * toLight);
    return exp(-toLight) * cloudPhase(cosine) + forward + (lit + diffuse) / AIR_PI;
}

vec3 cloudBeamAt(vec3 position) {
    // Far clouds have a sun of their own, since the planet curves.
    float up = airLightDirection.y + dot(position.xz - airEye.xz, airLightDirection.xz) / AIR_RADIUS_M;
    return cloudBeam.rgb * mix(vec3(1.0), beamAt(max(position.y - airSeaLevel, 0.0), up), cloudBeam.w);
}

/** The sine of the light on a deck, whose bumpy top catches some of a level beam. */
float deckSlant() {
    return min(length(vec2(max(airLightDirection.y, 0.0), 0.2)), 1.0);
}

vec3 cloudRadiance(vec3 position, vec3 ray, CloudPoint here, float banks, float jitter, float sharpness) {
    float toLight = 0.0;
    float grow = pow(50.0, 1.0 / float(cloudLightSamples));
    float near = 0.0;
    float far = 24.0 * grow;
    int i = airZero;
    do {
        vec3 place = position + airLightDirection * mix(near, far, 0.3 + 0.4 * jitter);
        toLight += cloudAt(place, banks, i < 2 ? sharpness : 0.0).density * (far - near);
        near = far;
        far *= grow;
    } while (++i < cloudLightSamples);
    toLight *= cloud.extinction;
    float behind = cloud.extinction * (150.0 * here.density + 300.0 * cloudAt(position - 200.0 * airLightDirection, banks, 0.0).density);

    // The column's own depth comes from its envelope, which takes no samples.
    float h = (position.y - cloud.base_m) / cloud.thickness_m;
    float whole = cloud.extinction * cloud.thickness_m * sqrt(1.0 - 0.5 * cloud.billow + cloud.detail * (0.5 - cloud.detail_zero));
    float top = min((here.column - 0.5 * cloud.billow) / (cloud.taper + 1e-3), 0.9);
    float hidden = 0.5 * (cloud.ragged + cloud.base_fade);
    float above = whole * max(top - h, 0.0);
    // Lumps that hang under the mean base are the darkest, and hollows the lightest.
    float below = max(whole * (h - hidden), -1.5);

    float cosine = dot(ray, airLightDirection);
    float up = deckSlant();
    float overhead = max(toLight * up, above - 6.0 * exp(-toLight));
    float deck = deckLight(ray, cosine, up, max(toLight, overhead / up), overhead, below);
    vec3 light = cloudBeamAt(position) * mix(heapLight(cosine, toLight, behind) * (0.7 + 0.45 * here.proud), deck, cloudCover.y);

    // A heap takes the sky from its sides as well.
    float open = mix((0.3 + 0.75 * diffusion(above, below, 0.0)) * (0.7 + 0.4 * here.proud), diffusion(above, below, ray.y), cloudCover.y);
    light = (light + cloudSky * open) * exp(-cloudCover.y * overhead * CLOUD_ABSORPTION) + cloudGround * (1.0 - open);
    vec3 toFlash = airFlash.xyz - position;
    return light + AIR_FLASH_COLOUR * (0.55 * airFlash.w / (dot(toFlash, toFlash) + 2e5) * exp(-length(toFlash) / 2500.0) / (0.5 + 2.0 * here.density));
}

/** The mean cloud, for where the march does not reach. */
vec3 veilRadiance(vec3 position, vec3 ray) {
    float cosine = dot(ray, airLightDirection);
    float up = deckSlant();
    float depth = 2.0 * CLOUD_SKIN * (1.0 / cloudCover.z - 1.0);
    // From below, a grazing ray meets only the lumps that hang lowest.
    vec2 sides = ray.y > 0.0 ? vec2(depth, -1.35) : vec2(0.5, depth);
    float deck = deckLight(ray, cosine, up, sides.x / up, sides.x, sides.y);
    float open = mix(0.6, diffusion(sides.x, sides.y, ray.y), cloudCover.y);
    vec3 light = cloudBeamAt(position) * mix(heapLight(cosine, 5.0 + 3.0 * cosine, 8.0), deck, cloudCover.y);
    return (light + cloudSky * open) * exp(-cloudCover.y * sides.x * CLOUD_ABSORPTION) + cloudGround * (1.0 - open);
}

/** Streaks of ice far above the heaps, too thin to cast a shadow. They keep the sun after the ground has lost it. */
vec4 cirrusAlong(vec3 from, vec3 ray) {
    float t = (cloud.base_m + 6000.0 - from.y) / ray.y;
    if (ray.y < 0.01 || t < 0.0) return vec4(0.0);
    vec3 position = from + ray * t;
    // Each of these repeats a whole number of times in the tiles' period.
    vec2 at = (position + cloudShift).xz * (0.2 * cloudScales.x);
    float bank = textureLod(cloudBillows, vec3(at, 0.3), 0.0).r;
    float bend = textureLod(cloudBillows, vec3(2.0 * at, 0.7), 0.0).r;
    vec2 combed = vec2(at.x - at.y, 5.0 * at.x + 7.0 * at.y + 0.06 * bend);
    float fibres = 0.0;
    int i = airZero;
    do {
        fibres += textureLod(cloudBillows, vec3(combed, 0.31 * float(i)), 0.0).r / float(2 + i);
        combed *= 3.0;
    } while (++i < 3);
    float depth = max(fibres + 0.8 * bank - 1.0, 0.0);
    float opacity = min(2.5 * cloudCover.x, 1.0) * (1.0 - exp(-1.6 * depth * depth / sqrt(ray.y))) * smoothstep(0.02, 0.14, ray.y);
    vec3 light = cloudBeamAt(position) * (0.6 * phaseLobe(dot(ray, airLightDirection), 0.6) + 0.09) + cloudSky;
    vec3 transmittance, inscatter;
    airAlong(from, ray, t, transmittance, inscatter);
    return opacity * vec4(light * transmittance + inscatter, 1.0);
}

/** What the clouds add to a ray, with the air in front of them, and in `a` what they let through. */
vec4 cloudsAlong(vec3 from, vec3 ray, float far, float jitter) {
#ifndef CLOUDS
    return vec4(0.0, 0.0, 0.0, 1.0);
#else
    float rise = abs(ray.y) < 1e-5 ? 1e-5 : ray.y;
    // From below, the layer curves down as on a small planet, so that its clouds go on to the horizon.
    vec2 heights = vec2(cloud.base_m, cloud.top_m) - from.y;
    float curve = 5.5e-7 * smoothstep(0.0, 600.0, heights.x) * dot(ray.xz, ray.xz);
    vec2 planes = heights / (curve > 0.0 && rise > 0.0 ? 0.5 * (rise + sqrt(rise * rise + 4.0 * curve * heights)) : vec2(rise));
    float t = max(min(planes.x, planes.y), 0.0);
    float leaves = min(max(planes.x, planes.y), far < 1e6 ? far : 1e9);
    if (cloud.extinction <= 0.0 || t >= leaves) return vec4(0.0, 0.0, 0.0, 1.0);

    // From above, the march begins at the clouds, however far off they are.
    float end = min(leaves, cloudEffort.y + max(from.y - cloud.top_m, 0.0) * 4.0);
    float fineness = 64.0 / cloudEffort.x;
    vec3 light = vec3(0.0);
    float through = 1.0;
    float distances = 0.0;
    int steps = int(3.0 * cloudEffort.x);
    do {
        // Seeking has a loop of its own, so that neighbouring pixels come to the dear lighting together.
        CloudPoint here;
        vec3 position;
        float sharpness, span, banks;
        do {
            float stride = fineness * (9.0 + 0.0035 * t) * (2.5 - 1.5 * through) * max(0.025 / cloud.extinction, 1.0);
            span = min(stride, end - t);
            position = from + ray * (t + jitter * span);
            position.y += curve * pow(t + jitter * span, 2.0);
            sharpness = 1.0 - smoothstep(9000.0, 30000.0, t);
            banks = cloudBanks(position);
            here = cloudAt(position, banks, sharpness);
            t += max(stride, here.clearance * min(fineness, 1.3) * (1.0 + t / 20000.0));
        } while (--steps > 0 && t < end && here.density <= 0.0);
        if (here.density > 0.0) {
            float left = exp(-here.density * cloud.extinction * span);
            // Once little is left none is, or the sun's disc would burn through.
            float taken = through * left < 0.015 ? through : through * (1.0 - left);
            light += taken * cloudRadiance(position, ray, here, banks, jitter, sharpness);
            distances += taken * distance(position, from);
            through -= taken;
        }
    } while (steps > 0 && t < end && through > 0.0);

    if (t < leaves && through > 0.0) {
        float crossed = min(abs(ray.y + curve * (leaves + t)) * (leaves - t) / (cloud.top_m - cloud.base_m), 1.0);
        float gaps = crossed * crossed * (1.0 + 0.06 / abs(rise));
        float taken = through * max(1.0 - pow(max(1.0 - cloudCover.x * (1.0 - 0.6 * cloudFocus.w), 1e-3), gaps), smoothstep(0.9, 1.0, cloudCover.x));
        t = min(t, 2e5);
        light += taken * veilRadiance(from + ray * t + vec3(0.0, curve * t * t, 0.0), ray);
        distances += taken * t;
        through -= taken;
    }
    if (through >= 1.0) return vec4(0.0, 0.0, 0.0, 1.0);
    vec3 transmittance, inscatter;
    airAlong(from, ray, distances / (1.0 - through), transmittance, inscatter);
    return vec4(light * transmittance + inscatter * (1.0 - through), through);
#endif
}
