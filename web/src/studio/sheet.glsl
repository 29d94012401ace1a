#version 300 es
precision highp float;

uniform sampler2D source;   // A class, or a mark, for each pixel.
uniform sampler2D previewed; // The same, as the relief on screen knows it.
uniform sampler2D palette;
uniform vec4 mapping;       // From the canvas to texels: the origin, and the step.
uniform vec2 opacity;       // Of paint that the relief shows, and of paint that it does not show yet.
uniform float gain;
uniform ivec2 lattice;      // How many samples a screen pixel takes, and their stride.
out vec4 colour;

// Class numbers cannot be averaged into mipmaps, so their colours are averaged here, on a Fibonacci lattice.
void main() {
    ivec2 last = textureSize(source, 0) - 1;
    colour = vec4(0.0);
    for (int i = 0; i < lattice.x; i++) {
        vec2 offset = fract((vec2(i, i * lattice.y) + 0.5) / float(lattice.x)) - 0.5;
        ivec2 texel = clamp(ivec2(mapping.xy + (gl_FragCoord.xy + offset) * mapping.zw), ivec2(0), last);
        float value = texelFetch(source, texel, 0).r;
        float strength = opacity.x;
        if (opacity.x != opacity.y && texelFetch(previewed, texel, 0).r != value) strength = opacity.y;
        colour += strength * texelFetch(palette, ivec2(value * 255.0 + 0.5, 0), 0);
    }
    colour *= vec4(vec3(gain), 1.0) / float(lattice.x);
}
