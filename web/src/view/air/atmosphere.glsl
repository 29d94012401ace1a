// Reads the tables of atmosphere.ts. Heights are above the sea.

uniform sampler2D airDepths;
uniform sampler2D airGlows;

vec3 readTable(sampler2D table, float x, float height) {
    vec2 at = clamp(vec2(x, sqrt(height / AIR_TOP_M)), 0.0, 1.0);
    return exp(-textureLod(table, (at * (AIR_TABLE - 1.0) + 0.5) / AIR_TABLE, 0.0).rgb);
}

float horizonAt(float height) {
    return -sqrt(height * (2.0 * AIR_RADIUS_M + height)) / (AIR_RADIUS_M + height);
}

/** The share of a light's beam that reaches a height. `up` is the sine of its altitude there. */
vec3 beamAt(float height, float up) {
    float horizon = horizonAt(height);
    float risen = clamp(0.5 + (up - horizon) / 0.01, 0.0, 1.0);
    return risen * readTable(airDepths, sqrt(max((up - horizon) / (1.0 - horizon), 0.0)), height);
}

vec3 glowAt(float height, float up) {
    return readTable(airGlows, (asinh(up / AIR_DUSK_SCALE) - AIR_DUSK_FIRST) / (AIR_DUSK_LAST - AIR_DUSK_FIRST), height);
}
