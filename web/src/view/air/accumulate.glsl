// Blends this frame's volumes with those of the frames before.

uniform sampler2D fresh;
uniform sampler2D history;
/** The share that is this frame's. */
uniform float weight;
/** From the scene to the history's texture coordinates. A capture, in which nothing has moved, uses none of it. */
uniform mat4 toHistory;
uniform bool moving;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(fresh, 0));
    vec4 now = textureLod(fresh, uvHere, 0.0);
    vec2 then = uvHere;
    vec4 least = vec4(-6e4);
    vec4 most = vec4(6e4);
    if (moving) {
        vec4 screen = toHistory * vec4(rayStart(uvHere) + rayAt(uvHere) * min(distanceAt(uvHere), 6000.0), 1.0);
        then = screen.w > 0.0 ? screen.xy / screen.w : vec2(-1.0);
        // What is unlike all of its neighbours is a ghost.
        least = most = now;
        for (int i = 0; i < 9; i++) {
            vec4 near = textureLod(fresh, uvHere + texel * vec2(i % 3 - 1, i / 3 - 1), 0.0);
            least = min(least, near);
            most = max(most, near);
        }
    }
    bool known = weight < 1.0 && then == clamp(then, 0.0, 1.0);
    gl_FragColor = known ? mix(clamp(textureLod(history, then, 0.0), least, most), now, weight) : now;
}
