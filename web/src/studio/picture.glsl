#version 300 es
precision highp float;

uniform sampler2D source;
uniform vec4 mapping; // From the canvas to texels: the origin, and the step.
out vec4 colour;

void main() {
    colour = texture(source, (mapping.xy + gl_FragCoord.xy * mapping.zw) / vec2(textureSize(source, 0)));
}
