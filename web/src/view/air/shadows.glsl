// The shadows of mountains (relief.ts), of clouds (clouds.ts) and of things nearby (cascades.ts). Each gives the
// share of the beam that gets through.

/** Height, how far the shadow's top stands above that, the distance to what casts it, and the open share of sky. */
uniform highp sampler2DArray airRelief;
/** Of each level: its centre, 1 / its width, and its cell. The cell is 0 while there is no such level. */
uniform vec4 airReliefLevels[3];

uniform sampler2D airCloudShadow;
/** The map's centre on the clouds' base, and the way that a ray to the light runs for each metre that it rises. */
uniform vec4 airCloudShadowFrame;
/** The heights of the clouds' base and top, and what gets through beyond the map. */
uniform vec3 airCloudLayer;

uniform highp sampler2DShadow airCascadeAtlas;
uniform mat4 airCascades[3];
/** Their texels, in metres. */
uniform vec3 airCascadeTexels;
uniform int airCascadeCount;

/** The cloud shadow's texels grow with the distance: this far from its centre they are four times as wide. */
const float AIR_SHADOW_KNEE_M = 6000.0;
const float AIR_SHADOW_EDGE = 0.88;

/** x is the share of the beam, and y of the sky. */
vec2 reliefLight(vec3 position) {
    vec2 light = vec2(0.0);
    float left = 1.0;
    int i = airZero;
    do {
        vec4 level = airReliefLevels[i];
        vec2 at = (position.xz - level.xy) * level.z;
        float weight = level.w > 0.0 ? left * clamp(16.0 * (0.49 - max(abs(at.x), abs(at.y))), 0.0, 1.0) : 0.0;
        if (weight <= 0.0) continue;
        vec4 relief = textureLod(airRelief, vec3(at + 0.5, float(i)), 0.0);
        float above = max(position.y - relief.x, 0.0);
        float penumbra = 0.006 * relief.z + 0.06 * level.w;
        float beam = smoothstep(-penumbra, penumbra, above - relief.y + 0.06 * level.w);
        light += weight * vec2(beam, mix(relief.w, 1.0, min(above / 200.0, 1.0)));
        left -= weight;
    } while (++i < 3 && left > 0.0);
    return light + left;
}

float cloudLight(vec3 position) {
    vec2 off = position.xz + airCloudShadowFrame.zw * (airCloudLayer.x - position.y) - airCloudShadowFrame.xy;
    vec2 at = off / (abs(off) + AIR_SHADOW_KNEE_M) / AIR_SHADOW_EDGE;
    float through = textureLod(airCloudShadow, 0.5 + 0.5 * at, 0.0).r;
    through = mix(through, airCloudLayer.z, smoothstep(0.93, 1.0, max(abs(at.x), abs(at.y))));
    return mix(through, 1.0, smoothstep(0.5, 1.0, (position.y - airCloudLayer.x) / (airCloudLayer.y - airCloudLayer.x)));
}

float cascadeLight(vec3 position, vec3 normal) {
    float light = 0.0;
    float left = 1.0;
    float facing = dot(normal, airLightDirection);
    vec3 outward = facing < 0.0 ? -normal : normal;
    for (int i = airZero; i < airCascadeCount && left > 0.0; i++) {
        vec3 lifted = position + airCascadeTexels[i] * (outward * (2.0 - 1.2 * abs(facing)) + airLightDirection);
        vec3 at = (airCascades[i] * vec4(lifted, 1.0)).xyz;
        vec3 off = abs(at - 0.5);
        float weight = left * clamp(12.0 * (0.495 - max(max(off.x, off.y), off.z)), 0.0, 1.0);
        if (weight <= 0.0) continue;
        vec2 size = vec2(textureSize(airCascadeAtlas, 0));
        at.x = (at.x + float(i)) * size.y / size.x;
        vec3 one = vec3(vec2(0.7, 0.3) / size, 0.0);
        vec3 other = vec3(vec2(-0.3, 0.7) / size, 0.0);
        light += 0.25 * weight *
                 (textureLod(airCascadeAtlas, at + one, 0.0) + textureLod(airCascadeAtlas, at - one, 0.0) +
                  textureLod(airCascadeAtlas, at + other, 0.0) + textureLod(airCascadeAtlas, at - other, 0.0));
        left -= weight;
    }
    return light + left;
}
