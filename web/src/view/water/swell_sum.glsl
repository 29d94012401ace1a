// Sums a spectrum's waves, first along its rows and then down its columns. It is too small to need an FFT.

uniform highp sampler2D source;
uniform int band;

vec2 times(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec2 turnBy(float turns) {
    float angle = 6.2831853 * (fract(turns + 0.5) - 0.5);
    return normalize(vec2(cos(angle), sin(angle)));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
#ifdef ROWS_FIRST
    vec2 stride = turnBy(uvHere.x);
    vec2 turn = vec2(1.0, 0.0);
    vec4 sum = vec4(texelFetch(source, ivec2(MOST, texel.y), 0).xy, 0.0, 0.0);
    for (int k = 1; k <= MOST; k++) {
        turn = times(turn, stride);
        vec2 east = times(texelFetch(source, ivec2(MOST + k, texel.y), 0).xy, turn);
        vec2 west = times(texelFetch(source, ivec2(MOST - k, texel.y), 0).xy, vec2(turn.x, -turn.y));
        sum += vec4(east + west, float(k) * (east - west));
    }
    gl_FragColor = sum;
#else
    vec2 stride = turnBy(uvHere.y);
    vec2 turn = vec2(1.0, 0.0);
    vec3 sum = vec3(0.0);
    for (int k = 0; k <= MOST; k++) {
        vec4 row = texelFetch(source, ivec2(texel.x, band * (MOST + 1) + k), 0);
        vec2 wave = times(row.xy, turn);
        sum += vec3(-times(row.zw, turn).y, -float(k) * wave.y, wave.x);
        turn = times(turn, stride);
    }
    // The height's deviation is now about 1. Crests are sharper than troughs, as in a Stokes wave.
    sum.z *= 0.45 * float(MOST);
    sum = vec3(sum.xy * (1.0 + 0.24 * sum.z), sum.z + 0.12 * (sum.z * sum.z - 1.0));
    gl_FragColor = vec4(sum, dot(sum.xy, sum.xy));
#endif
}
