// Blends across the steps of an edge, after Lottes's FXAA (2009): it walks along the edge to the step's two ends.

uniform sampler2D picture;

float lumaAt(vec2 uv) {
    return textureLod(picture, uv, 0.0).a;
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    vec4 here = textureLod(picture, uvHere, 0.0);
    gl_FragColor = vec4(here.rgb, 1.0);
    vec2 row = vec2(lumaAt(uvHere - vec2(texel.x, 0.0)), lumaAt(uvHere + vec2(texel.x, 0.0))) - here.a;
    vec2 column = vec2(lumaAt(uvHere - vec2(0.0, texel.y)), lumaAt(uvHere + vec2(0.0, texel.y))) - here.a;
    vec2 steepest = max(abs(vec2(row.x, column.x)), abs(vec2(row.y, column.y)));
    if (max(steepest.x, steepest.y) < 0.07) return;

    vec4 corners = vec4(lumaAt(uvHere - texel), lumaAt(uvHere + vec2(texel.x, -texel.y)),
                        lumaAt(uvHere + vec2(-texel.x, texel.y)), lumaAt(uvHere + texel)) - here.a;
    vec2 upright = abs(corners.xz + corners.yw - 2.0 * column);
    vec2 level = abs(corners.xy + corners.zw - 2.0 * row);
    bool lies = level.x + level.y + 2.0 * abs(column.x + column.y) >= upright.x + upright.y + 2.0 * abs(row.x + row.y);
    vec2 sides = lies ? column : row;
    float side = abs(sides.x) > abs(sides.y) ? -1.0 : 1.0;
    float jump = side < 0.0 ? sides.x : sides.y;
    vec2 across = side * (lies ? vec2(0.0, texel.y) : vec2(texel.x, 0.0));
    vec2 along = lies ? vec2(texel.x, 0.0) : vec2(0.0, texel.y);

    vec2 reach = vec2(0.0);
    vec2 change = vec2(0.0);
    for (int i = 0; i < 6; i++) {
        vec2 going = step(abs(change), vec2(0.25 * abs(jump)));
        reach += going * (i < 2 ? 1.0 : float(i));
        vec2 edge = uvHere + 0.5 * across;
        change = vec2(lumaAt(edge - along * reach.x), lumaAt(edge + along * reach.y)) - here.a - 0.5 * jump;
    }
    float nearer = reach.x < reach.y ? change.x : change.y;
    float blend = nearer * jump > 0.0 ? 0.5 - (min(reach.x, reach.y) - 0.5) / (reach.x + reach.y - 1.0) : 0.0;
    // A diagonal has steps of one pixel, which only its neighbours can tell of.
    float unlike = abs(dot(vec4(row, column), vec4(2.0)) + dot(corners, vec4(1.0))) / (12.0 * abs(jump));
    gl_FragColor = vec4(textureLod(picture, uvHere + across * max(blend, min(0.55 * unlike, 0.3)), 0.0).rgb, 1.0);
}
