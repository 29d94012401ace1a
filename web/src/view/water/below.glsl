// The view from under water: murk, and overhead the whole sky in a cone of 97°, with a mirror round it.

/** The surface's height over the eye. */
uniform float water_overhead;

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec3 ray = rayAt(uvHere);
    float far = distanceAt(uvHere);
    float up = ray.y > 0.0 ? (water_overhead - airEye.y) / ray.y : 1e9;
    float t = min(min(far, up), 300.0);
    vec3 place = airEye + ray * t;
    float depth = max(water_overhead - place.y, 0.0);
    Pool pool = poolAt(airEye.xz);
    Murk murk = murkOf(pool.sea, 0.0);
    Footprint footprint = footprintAt(ray, t);
    weighBands(place.xz, pool.sea, pool.level - pool.bed, footprint.width);

    vec3 above = vec3(airEye.x, water_overhead, airEye.z);
    vec3 beam = beamOn(above) * reliefLight(above).x;
    vec3 sun = beam * max(airLightDirection.y, 0.0);
    vec3 daylight = sun + skyLight(UP);
    vec3 glow = 2.5 * murk.albedo / AIR_PI * daylight * exp(-murk.extinction * (water_overhead - airEye.y));
    vec3 seen = colourBehind(uvHere) * exp(-1.15 * murk.extinction * depth) *
                mix(1.0, caustics(place, depth, footprint.width), sun.g / (daylight.g + 1e-9));
    if (up < far) {
        Ripples ripples = Ripples(vec2(0.0), 0.0, 0.0, 0.0, 0.0);
        addRipples(place.xz, vec2(0.0), footprint, ripples);
        vec3 normal = normalize(vec3(-ripples.slope.x, 1.0, -ripples.slope.y));
        float mirrored = fresnel(clamp(dot(normal, ray), 0.0, 1.0), 1.0 / WATER_INDEX);
        vec3 beyond = normalize(refract(ray, -normal, WATER_INDEX) + 1e-3 * UP);
        vec3 sky = skyRadiance(vec3(beyond.x, abs(beyond.y), beyond.z), 0.1) + beam * phaseLobe(dot(beyond, airLightDirection), 0.96);
        seen = mix(sky, glow * (1.0 + 4.0 * abs(dot(ripples.slope, ray.xz))), mirrored);
    }
    vec3 clear = exp(-murk.extinction * t);
    gl_FragColor = vec4(min(seen * clear + glow * exp(0.9 * ray.y) * (1.0 - clear), 6e4), 1.0);
    // No cloud, mist or rain lies in front of this.
    setDepth(airEye + 0.4 * ray);
}
