// What lies in the air in front of each pixel: clouds, valley mist, and the shafts that shadows cut in the haze.
// It gives the light that they add, on the scale of `airStored`, and what they let through.

uniform float jitterTurn;
uniform vec2 texels;
uniform int shaftSamples;
uniform sampler2D valleys;
uniform vec4 valleyFrame;
/** How full the valleys are, the greatest height of the mist, and the number of steps through it. */
uniform vec3 mist;
/** Added to a place of the scene, it gives the place in the billows. */
uniform vec3 mistShift;

const float MIST_EXTINCTION = 0.014;

/** How far a point is below the mist's top. Cold air fills each valley to a level between its floor and its rim. */
float mistDepth(vec3 position) {
    vec2 at = (position.xz - valleyFrame.xy) * valleyFrame.z;
    vec2 valley = textureLod(valleys, at + 0.5, 0.0).rg;
    float fill = mist.x * smoothstep(0.5, 0.42, max(abs(at.x), abs(at.y)));
    float depth = mix(valley.x - 25.0, 1.5 * valley.y - 0.5 * valley.x, fill) - position.y;
    if (abs(depth) > 120.0) return depth;
    vec3 tile = (position + mistShift).xzy * cloudScales.y;
    float billows = textureLod(cloudBillows, 1.25 * tile, 0.0).r + 0.16 * textureLod(cloudDetail, 5.0 * tile, 0.0).r - 0.58;
    return depth + billows * min(30.0 + valley.y - valley.x, 110.0);
}

vec4 mistAlong(vec3 from, vec3 ray, float far, float jitter) {
    float crossing = (mist.y - from.y) / (abs(ray.y) < 1e-5 ? 1e-5 : ray.y);
    float t = from.y > mist.y ? crossing : 0.0;
    float end = min(min(far, 0.7 / valleyFrame.z + t), ray.y > 0.0 ? crossing : 1e9);
    if (mist.x <= 0.0 || t < 0.0 || t >= end) return vec4(0.0, 0.0, 0.0, 1.0);

    float cosine = dot(ray, airLightDirection);
    float up = deckSlant();
    vec3 sky = skyLight(vec3(0.0, 1.0, 0.0)) / AIR_PI;
    vec3 light = vec3(0.0);
    float through = 1.0;
    float distances = 0.0;
    for (int i = airZero; i < int(mist.z) && t < end && through > 0.01; i++) {
        float stride = (6.0 + 0.007 * t) * (2.5 - 1.5 * through) * 160.0 / mist.z;
        vec3 position = from + ray * (t + jitter * min(stride, end - t));
        float depth = mistDepth(position);
        if (depth > 0.0) {
            float taken = through * (1.0 - exp(-MIST_EXTINCTION * smoothstep(0.0, 40.0, depth) * min(stride, end - t)));
            float toLight = 70.0 * smoothstep(0.0, 40.0, mistDepth(position + 45.0 * airLightDirection)) +
                            200.0 * smoothstep(0.0, 40.0, mistDepth(position + 180.0 * airLightDirection));
            // The heads of billows see more sky than the hollows between them.
            float open = 1.25 - 0.6 * smoothstep(-70.0, 20.0, mistDepth(position + vec3(0.0, 40.0, 0.0)));
            float above = MIST_EXTINCTION * depth;
            float beam = exp(-0.6 * MIST_EXTINCTION * toLight) * (0.7 * phaseLobe(cosine, 0.55) + 0.12) +
                         0.5 * up * diffusion(above, 2.0, ray.y) / AIR_PI;
            light += taken * (beamOn(position) * reliefLight(position).x * beam + sky * 1.4 * open * diffusion(above, 6.0, 0.0));
            distances += taken * t;
            through -= taken;
        }
        t += max(stride, -depth / (0.5 + max(-ray.y, 0.0)));
    }
    if (through >= 1.0) return vec4(0.0, 0.0, 0.0, 1.0);
    vec3 transmittance, inscatter;
    airAlong(from, ray, distances / (1.0 - through), transmittance, inscatter);
    return vec4(light * transmittance + inscatter * (1.0 - through), through);
}

/** `airAlong` lights all the haze with the mean beam. This is what the true shadows add to that, or take away. */
vec3 shaftsAlong(vec3 from, vec3 ray, float far, float jitter) {
    if (shaftSamples == 0) return vec3(0.0);
    float mean = cloudCover.w;
    float sum = 0.0;
    float before = 1.0;
    for (int i = airZero; i < shaftSamples; i++) {
        vec2 cuts = far * (float(i) + vec2(jitter, 1.0)) / float(shaftSamples);
        vec3 position = from + ray * cuts.x;
        vec2 heights = pathHeights(from, ray, cuts.y);
        vec2 density = clearDensities(heights);
        float after = exp(-cuts.y * (AIR_RAYLEIGH.g * density.x + AIR_AEROSOL.g * density.y) - fogDepth(heights, cuts.y));
        sum += (before - after) * (cloudLight(position) * reliefLight(position).x - mean);
        before = after;
    }
    float cosine = dot(ray, airLightDirection);
    vec3 clear = airHazeBeam * (0.15 * rayleighPhase(cosine) + 0.75 * aerosolPhase(cosine));
    return 0.9 * airNearHaze * before * sum * mix(clear, airFogBeam * phaseLobe(cosine, 0.6), airFogColour.w) / max(mean, 0.3);
}

vec4 over(vec4 near, vec4 far) {
    return vec4(near.rgb + near.a * far.rgb, near.a * far.a);
}

void main() {
    vec3 ray = rayAt(uvHere);
    vec3 from = rayStart(uvHere);
    float far = distanceAt(pixelUnder(gl_FragCoord.xy, texels));
    // Interleaved gradient noise (Jimenez 2014), which a small blur takes out.
    float jitter = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))) + jitterTurn);
    // A map is no use with clouds on it.
    vec4 clouds = cloudsAlong(from, ray, airParallel.w > 0.5 ? 0.0 : far, jitter);
#ifdef CLOUDS
    vec4 cirrus = far < AIR_NOTHING_M ? vec4(0.0) : cirrusAlong(from, ray);
    clouds = over(clouds, vec4(cirrus.rgb, 1.0 - cirrus.a));
#endif
#ifdef MIST
    vec4 mists = mistAlong(from, ray, far, jitter);
#else
    vec4 mists = vec4(0.0, 0.0, 0.0, 1.0);
#endif
    bool aloft = from.y > cloud.base_m;
    vec4 both = aloft ? over(clouds, mists) : over(mists, clouds);
    float below = ray.y > 0.0 ? (cloud.base_m - from.y) / ray.y : 1e9;
    float open = min(min(far, 9000.0), aloft ? 0.0 : below);
    if (open > 0.0) both.rgb += mists.a * shaftsAlong(from, ray, open, jitter);
    gl_FragColor = vec4(min(both.rgb / airStored, 6e4), both.a);
}
