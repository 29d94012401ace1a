// The clear sky by azimuth and altitude, which `clearSky` reads. It is `march` of atmosphere.ts.

uniform float viewerHeight;
uniform vec2 tableSize;
/** The sun and the moon, as they light the air. */
uniform vec3 bodyDirections[2];
uniform vec3 bodyColours[2];
uniform vec3 nightColour;
/** The whole sky is this colour where w is 1. */
uniform vec4 plainSky;

vec3 scattered(vec3 ray, vec3 body) {
    // The world is flat, so the sky is turned up by the dip of the horizon to meet its edge.
    float up = ray.y + (horizonAt(viewerHeight) + 1e-4) * (1.0 - ray.y);
    float cosine = dot(ray, body);
    float bentCosine = up * body.y + dot(ray.xz, body.xz) * sqrt((1.0 - up * up) / max(1.0 - ray.y * ray.y, 1e-6));
    float r = AIR_RADIUS_M + viewerHeight;
    float reach = sqrt(r * r * up * up + (AIR_TOP_M - viewerHeight) * (r + AIR_RADIUS_M + AIR_TOP_M)) - r * up;

    vec3 light = vec3(0.0);
    vec3 through = vec3(1.0);
    for (int i = airZero; i < AIR_STEPS; i++) {
        vec3 cuts = (float(i) + vec3(0.0, 0.5, 1.0)) / float(AIR_STEPS);
        cuts *= cuts * cuts * reach;
        float rise = cuts.y * (cuts.y + 2.0 * r * up);
        float here = max(viewerHeight + rise / (r + sqrt(r * r + rise)), 0.0);
        float bodyUp = (r * body.y + cuts.y * bentCosine) / (AIR_RADIUS_M + here);
        vec3 rayleigh = AIR_RAYLEIGH * exp(-here / AIR_RAYLEIGH_HEIGHT_M);
        vec3 aerosol = AIR_AEROSOL * exp(-here / AIR_AEROSOL_HEIGHT_M);
        vec3 extinction = rayleigh + aerosol + AIR_OZONE * max(0.0, 1.0 - abs(here - 25000.0) / 15000.0);
        aerosol *= AIR_AEROSOL_ALBEDO;
        vec3 source = beamAt(here, bodyUp) * (rayleigh * rayleighPhase(cosine) + aerosol * aerosolPhase(cosine)) +
                      glowAt(here, bodyUp) * (rayleigh + aerosol);
        vec3 left = exp(-extinction * (cuts.z - cuts.x));
        light += through * (1.0 - left) * source / extinction;
        through *= left;
    }
    return light;
}

void main() {
    float azimuth = 2.0 * AIR_PI * (uvHere.x - 0.5);
    float root = (gl_FragCoord.y - 0.5) / (tableSize.y - 1.0);
    float up = root * root;
    vec3 ray = vec3(cos(azimuth), 0.0, sin(azimuth)) * sqrt(max(1.0 - up * up, 0.0)) + vec3(0.0, up, 0.0);
    // Airglow is a thin shell, and so brighter towards the horizon.
    vec3 light = nightColour * (1.0 + 0.9 * pow(max(1.0 - up, 0.0), 4.0));
    for (int i = airZero; i < 2; i++) {
        if (bodyColours[i].g > 0.0) light += bodyColours[i] * scattered(ray, bodyDirections[i]);
    }
    gl_FragColor = vec4(mix(light, plainSky.rgb, plainSky.w), 1.0);
}
