// The light that every surface takes. Positions and directions are the scene's (metres, y up);
// radiance is linear and already exposed.

uniform vec3 airEye;
/** The way that an orthographic camera looks, and w = 1; all 0 in perspective. */
uniform vec4 airParallel;
/** Toward the sun, or the moon at night. */
uniform vec3 airLightDirection;
uniform vec3 airLightColour;
uniform vec3 airSkyColour;

const float AIR_PI = 3.14159265;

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

vec3 towardEye(vec3 position) {
    return airParallel.w > 0.5 ? -airParallel.xyz : normalize(airEye - position);
}

/** Illuminance from the sun or moon on a plane that faces it, after every shadow. */
vec3 directLight(vec3 position, vec3 normal) {
    return airLightColour;
}

/** Illuminance from the sky, and from the ground's bounce, on a plane with this normal. */
vec3 skyLight(vec3 normal) {
    return AIR_PI * airSkyColour * (0.6 + 0.4 * normal.y);
}

/** The sky with its clouds as a mirror of this roughness shows it, without the sun's disc. */
vec3 skyRadiance(vec3 direction, float roughness) {
    return airSkyColour * mix(2.0, 0.8, sqrt(max(direction.y, 0.0)));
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

/** The radiance that leaves a surface for the eye. Pass it on to throughAir. */
vec3 shadeSurface(Surface s) {
    vec3 direct = directLight(s.position, s.normal) * s.sunlit;
    float facing = dot(s.normal, airLightDirection);
    vec3 lit = direct * (max(facing, 0.0) + s.translucency * max(-facing, 0.0));
    return s.albedo / AIR_PI * (lit + skyLight(s.normal) * s.occlusion) +
           direct * s.specular * glint(s.normal, towardEye(s.position), s.roughness, 0.04);
}

/** What the air between the eye and a point lets through, and what it adds. */
void airBetween(vec3 position, out vec3 transmittance, out vec3 inscatter) {
    transmittance = vec3(exp(-distance(airEye, position) / 40000.0));
    inscatter = 2.0 * airSkyColour * (1.0 - transmittance);
}

/** Radiance that left `position`, as it reaches the eye: what a fragment shader writes. */
vec3 throughAir(vec3 radiance, vec3 position) {
    vec3 transmittance, inscatter;
    airBetween(position, transmittance, inscatter);
    return min(radiance * transmittance + inscatter, 6e4);
}
