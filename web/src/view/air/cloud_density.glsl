// `cloud_density` of src/sky/cloud_density.cpp, whose header explains the uniforms.

uniform sampler2D cloudMap;
uniform highp sampler3D cloudBillows;
uniform highp sampler3D cloudDetail;
/** Added to a place of the scene, it gives the place in the tiles. */
uniform vec3 cloudShift;
/** 1 / the width of the map, of the billows and of the detail. */
uniform vec3 cloudScales;
/** The focus's x and z, how far the eye is above the clouds, and the strength of `cloudBanks`. */
uniform vec4 cloudFocus;

struct CloudShape {
    float base_m;
    float thickness_m;
    float lift;
    float cells;
    float towers;
    float taper;
    float anvil;
    float billow;
    float detail;
    float detail_zero;
    float base_fade;
    float ragged;
    float extinction;
    /** No cloud is higher. */
    float top_m;
};
uniform CloudShape cloud;

/** About how far one must go for the envelope to change by 1. */
const float CLOUD_SLOPE_M = 190.0;

struct CloudPoint {
    float density;
    /** In clear air, about how far it is to the nearest cloud. */
    float clearance;
    /** The envelope at the foot of this column. */
    float column;
    /** From 0 in a crease between billows to 1 on a head. */
    float proud;
};

/** Far from the focus, where the runtime has no shadows to agree with, heaps gather into banks with gaps between. */
float cloudBanks(vec3 position) {
    vec2 map = textureLod(cloudMap, (position + cloudShift).xz * (0.2 * cloudScales.x), 0.0).rg;
    float far = smoothstep(8000.0, 20000.0, length(vec3(position.xz - cloudFocus.xy, cloudFocus.z)));
    return cloudFocus.w * far * (min(2.4 * map.r + 2.0 * map.g, 2.2) - 1.9 - min(cloudFocus.z / 60000.0, 0.4));
}

/** `banks` is that of any point nearby. */
CloudPoint cloudAt(vec3 position, float banks, float sharpness) {
    float h = (position.y - cloud.base_m) / cloud.thickness_m;
    vec3 at = (position + cloudShift).xzy;
    vec2 map = textureLod(cloudMap, at.xy * cloudScales.x, 0.0).rg;
    float column = cloud.lift + banks + cloud.cells * map.r + cloud.towers * map.g;
    float reach = column - cloud.taper * h + cloud.anvil * smoothstep(0.62, 0.85, h);
    float envelope = clamp(reach, 0.0, 1.0) * (1.0 - smoothstep(0.8, 1.0, h));
    if (envelope <= 0.0 || h <= 0.0) return CloudPoint(0.0, CLOUD_SLOPE_M * (0.3 - min(reach, 0.0)), column, 0.0);

    float base = textureLod(cloudBillows, at * cloudScales.y, 0.0).r;
    float inside = envelope - cloud.billow * (1.0 - base) + cloud.detail * (0.5 - cloud.detail_zero);
    float aboveBase = h - cloud.ragged * (1.0 - base);
    float proud = base;
    if (sharpness > 0.0 && inside > -0.6 * cloud.detail) {
        vec3 fine = at * cloudScales.z;
        float detail = textureLod(cloudDetail, fine, 0.0).r + 0.4 * textureLod(cloudDetail, 3.0 * fine.yzx, 0.0).r - 0.7;
        inside += cloud.detail * sharpness * (detail + 0.12);
        proud += 0.8 * sharpness * detail;
        aboveBase += 0.03 * cloud.detail * sharpness * detail;
    }
    float density = sqrt(clamp(inside / envelope, 0.0, 1.0)) * smoothstep(0.0, cloud.base_fade, aboveBase);
    // Rims and shreds are thin, and the lowest most of all.
    density *= mix(1.0, smoothstep(0.0, 0.1 + 0.2 * exp(-12.0 * h), inside), sharpness);
    return CloudPoint(density, max(-CLOUD_SLOPE_M * inside, -0.5 * aboveBase * cloud.thickness_m), column, smoothstep(0.1, 0.9, proud));
}
