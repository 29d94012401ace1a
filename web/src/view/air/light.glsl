// The light that every surface takes. It follows haze.glsl and shadows.glsl.

/** The beam at the sea and at the world's summit, whose height is in w. A low sun is much redder below. */
uniform vec3 airBeamLow;
uniform vec4 airBeamHigh;
/** The sky with its clouds, and its illuminance on a plane by that plane's normal, folded as an octahedron. */
uniform samplerCube airDome;
uniform sampler2D airIlluminance;
/** The dome's last level, and the share of the beam that the clouds stop. */
uniform vec2 airDomeFacts;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    /** Perceptual: GGX's alpha is its square. */
    float roughness;
    /** The share of the sky that small relief leaves open; it does not dim the sun. */
    float occlusion;
    /** The share of the sun that the surface's own small relief lets by (a footprint's wall). */
    float sunlit;
    /** The share of light that comes through from behind, as in a leaf. */
    float translucency;
    /** Scales both gloss and mirrored sky: 1 for a dielectric, 0 for none. */
    float specular;
};

/** A rough, open, opaque surface; set the other fields afterwards. */
Surface surfaceAt(vec3 position, vec3 normal, vec3 albedo) {
    return Surface(position, normal, albedo, 0.9, 1.0, 1.0, 0.0, 1.0);
}

vec3 beamOn(vec3 position) {
    float up = clamp((position.y - airSeaLevel) / (airBeamHigh.w - airSeaLevel), 0.0, 1.0);
    return mix(airBeamLow, airBeamHigh.rgb, up) * cloudLight(position);
}

/** Illuminance from the sun or moon on a plane that faces it, after every shadow. */
vec3 directLight(vec3 position, vec3 normal) {
    return beamOn(position) * reliefLight(position).x * cascadeLight(position, normal);
}

/** Illuminance from the sky, and from the ground's bounce, on a plane with this normal. */
vec3 skyLight(vec3 normal) {
    vec2 at = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    if (normal.y < 0.0) at = (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0);
    float side = float(textureSize(airIlluminance, 0).x);
    return airStored * textureLod(airIlluminance, 0.5 + 0.5 * at * (side - 1.0) / side, 0.0).rgb;
}

/** The sky with its clouds as a mirror of this roughness shows it, without the sun's disc. */
vec3 skyRadiance(vec3 direction, float roughness) {
    return airStored * textureLod(airDome, direction, (airDomeFacts.x - 1.0) * roughness).rgb;
}

/** GGX with Fresnel, times the cosine: multiply by directLight for the glint of the sun or moon. */
float glint(vec3 normal, vec3 view, float roughness, float f0) {
    vec3 between = normalize(view + airLightDirection);
    float nl = max(dot(normal, airLightDirection), 0.0);
    float nv = max(dot(normal, view), 1e-3);
    float nh = max(dot(normal, between), 0.0);
    float alpha = max(roughness * roughness, 0.006);
    float d = nh * nh * (alpha * alpha - 1.0) + 1.0;
    float visible = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    float fresnel = f0 + (1.0 - f0) * pow(1.0 - clamp(dot(view, between), 0.0, 1.0), 5.0);
    return alpha * alpha / (AIR_PI * d * d) * visible * fresnel * nl;
}

/** Under a deck, slopes are shaded more than the dome alone shades them, or snowy hills would have no shape. */
float reliefCue(vec3 normal) {
    float wanted = 1.0 - 0.35 * pow(max(1.0 - normal.y, 1e-6), 0.3);
    return mix(1.0, min(wanted / (0.66 + 0.34 * normal.y), 1.0), airDomeFacts.y);
}

/** The radiance that leaves a surface for the eye. Pass it on to throughAir. */
vec3 shadeSurface(Surface s) {
    vec2 relief = reliefLight(s.position);
    vec3 direct = beamOn(s.position) * (relief.x * s.sunlit);
    if (direct.r > 0.0) direct *= cascadeLight(s.position, s.normal);
    float facing = dot(s.normal, airLightDirection);
    float open = s.occlusion * relief.y;
    vec3 toFlash = airFlash.xyz - s.position;
    float flash = airFlash.w / (dot(toFlash, toFlash) + 3e5) * max(0.25 + 0.75 * dot(s.normal, normalize(toFlash)), 0.1);
    vec3 lit = direct * (max(facing, 0.0) + s.translucency * max(-facing, 0.0)) +
               open * (skyLight(s.normal) * reliefCue(s.normal) + flash * AIR_FLASH_COLOUR);

    // Rough ground hides most of its own gloss. Without that, dark turf turns silver against the light.
    vec3 view = towardEye(s.position);
    float smoothness = 1.0 - s.roughness;
    float gloss = s.specular * mix(0.12, 1.0, smoothstep(0.05, 0.5, smoothness));
    float grazing = pow(1.0 - clamp(dot(s.normal, view), 0.0, 1.0), 5.0);
    float mirrored = gloss * (0.04 + 0.96 * grazing * smoothness * smoothness);
    vec3 bounce = reflect(-view, s.normal);
    return s.albedo / AIR_PI * lit * (1.0 - mirrored) + direct * gloss * glint(s.normal, view, s.roughness, 0.04) +
           mirrored * open * open * skyRadiance(bounce, s.roughness);
}
