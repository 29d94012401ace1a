// From exposed light to the display's levels, with their luma in alpha for smooth.glsl.

uniform sampler2D scene;
uniform sampler2D glare;
/** From 0 by day to 1 when only the rods see. */
uniform float night;
/** At 1 the curve has no toe. */
uniform float softness;

const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);

/** Film's curve, as Naka and Rushton's. */
vec3 curve(vec3 light) {
    vec3 raised = pow(light, vec3(mix(1.3, 1.0, softness)));
    return raised / (raised + mix(0.72, 0.62, softness));
}

void main() {
    vec3 light = max(textureLod(scene, uvHere, 0.0).rgb + textureLod(glare, uvHere, 0.0).rgb, 1e-7);
    light = mix(light, dot(light, LUMINANCE) * vec3(0.58, 1.04, 1.85), 0.55 * night);

    // By channel, bright colours run to white as on film. By the brightest alone they keep their hue and depth.
    float peak = max(light.r, max(light.g, light.b));
    vec3 shown = curve(light);
    float top = max(shown.r, max(shown.g, shown.b));
    vec3 kept = top * pow(light / peak, vec3(mix(1.2, 1.0, night)));
    shown = mix(kept, shown, 0.3 + 0.7 * smoothstep(0.5, 0.95, top));

    vec3 levels = sRGBTransferOETF(vec4(shown, 1.0)).rgb;
    float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    gl_FragColor = vec4(levels + dither / 255.0, dot(levels, LUMINANCE));
}
