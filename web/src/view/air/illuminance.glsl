// The dome's illuminance on a plane, for `skyLight`.

uniform samplerCube dome;
/** x is its last level. */
uniform vec2 facts;
uniform float fill;
uniform int samples;
uniform float side;

void main() {
    vec2 at = 2.0 * (gl_FragCoord.xy - 0.5) / (side - 1.0) - 1.0;
    float up = 1.0 - abs(at.x) - abs(at.y);
    if (up < 0.0) at = (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0);
    vec3 normal = normalize(vec3(at.x, up, at.y));

    // Every normal takes the same spiral of directions, so neighbours cannot disagree by chance.
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++) {
        float y = 1.0 - 2.0 * (float(i) + 0.5) / float(samples);
        float turn = 2.399963 * float(i);
        vec3 way = vec3(cos(turn), 0.0, sin(turn)) * sqrt(1.0 - y * y) + vec3(0.0, y, 0.0);
        sum += max(dot(way, normal), 0.0) * vec4(textureLod(dome, way, facts.x - 3.0).rgb, 1.0);
    }
    gl_FragColor = vec4(3.14159265 * fill * sum.rgb / sum.a, 1.0);
}
