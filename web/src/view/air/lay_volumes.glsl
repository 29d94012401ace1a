// Lays the volumes over the scene. A texel counts only if it saw about as far as the pixel does.

uniform sampler2D volumes;

void main() {
    vec2 size = vec2(textureSize(volumes, 0));
    vec2 at = uvHere * size;
    float far = distanceAt(uvHere) + 1.0;
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 texel = floor(at - 0.5) + vec2(i & 1, i >> 1) + 0.5;
        vec2 held = clamp(texel, vec2(0.5), size - 0.5);
        vec2 near = 1.01 - abs(texel - at);
        float unlike = log((distanceAt(pixelUnder(held, size)) + 1.0) / far);
        float weight = near.x * near.y / (0.002 + unlike * unlike);
        sum += weight * textureLod(volumes, held / size, 0.0);
        weights += weight;
    }
    sum /= weights;
    vec3 behind = colourBehind(uvHere) * sum.a;
    // Shafts take light away, but never all of it.
    gl_FragColor = vec4(max(behind + sum.rgb * airStored, 0.25 * behind), 1.0);
}
