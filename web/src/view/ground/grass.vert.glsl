// One corner of a blade. `position` is its tuft's column and row in a plot, and the corner's number in the tuft.

/** The plot's north-west corner in the scene, and its rank. */
attribute vec3 grass_plot;
uniform sampler2D grass_survey;
/** The survey's centre, 1 / its side, and how many plots away a rank ends. */
uniform vec4 grass_square;
uniform vec2 grass_wind;
uniform vec3 lod_centre;
uniform float seconds;

varying vec3 scene_place;
varying vec3 blade_normal;
/** In w, from 0 at the root to 1 at the tip. */
varying vec4 blade_colour;

/** Of the finest triangles. */
float rootHeight(vec2 xz) {
    vec2 at = groundTexel(0, xz);
    vec2 within = fract(at);
    vec3 shares = vec3(1.0 - max(within.x, within.y), abs(within.x - within.y), min(within.x, within.y));
    float height = 0.0;
    for (int k = 0; k < 3; k++) {
        ivec2 corner = k != 1 ? ivec2(k / 2) : within.x > within.y ? ivec2(1, 0) : ivec2(0, 1);
        ivec2 texel = (ivec2(floor(at)) + corner + 4 * int(ground_shape.x)) % int(ground_shape.x);
        height += shares[k] * texelFetch(ground_heights, ivec3(texel, 0), 0).x;
    }
    return height;
}

void main() {
    float wide = exp2(grass_plot.z);
    float corner = mod(position.z, 3.0);
    vec2 cell = (grass_plot.xy + ground_origin.zw) * 16.0 / wide + position.xy;
    vec4 tuft = groundDice(vec3(cell, 16.0 * grass_plot.z + 15.0));
    vec4 blade = groundDice(vec3(cell, 16.0 * grass_plot.z + floor(position.z / 3.0)));
    vec2 outward = 2.0 * blade.xy - 1.0;
    vec2 xz = grass_plot.xy + (position.xy + 1.4 * tuft.xy - 0.2 + 0.3 * outward) * wide / 16.0;
    vec4 sward = textureLod(grass_survey, 0.5 + (xz - grass_square.xy) * vec2(1.0, -1.0) * grass_square.z, 0.0);
    vec2 top = voxelTop(xz, rootHeight(xz));
    sward.a *= max(1.0 - 1.5 * top.y, 0.0);
    vec3 root = vec3(xz.x, top.x - 0.01, xz.y);

    float through = distance(root, lod_centre) / (grass_square.w * wide);
    float grown = smoothstep(0.0, 0.3, 1.0 - through - 0.3 * tuft.w) * smoothstep(0.0, 0.15, sward.a - 0.05 - 0.45 * tuft.z) *
                  max(1.0 - 4.0 * groundDataLevel(xz), 0.0);
    float tall = grown * sward.a * (0.1 + 0.04 * grass_plot.z + 0.22 * pow(tuft.z * blade.z, 1.5) + 0.06 * blade.w);
    float gust = 0.6 + 0.4 * sin(2.6 * seconds + 6.0 * blade.z - 0.785398 * dot(groundFine(root).xz, sign(grass_wind)));
    vec2 lean = 0.75 * outward + gust * grass_wind / (9.0 + length(grass_wind));
    vec2 across = normalize(fract(16.0 * blade.zw) - 0.499);
    // A coarse blade is wide only where it is far enough to need it.
    float width = grown * (0.003 + 0.0035 * wide * through);
    scene_place = root + (corner == 2.0 ? tall * vec3(lean.x, 1.0, lean.y) : (2.0 * corner - 1.0) * width * vec3(across.x, 0.0, across.y));
    blade_normal = vec3(across.y + lean.x, 0.0, lean.y - across.x);

    vec3 tone = mix(vec3(0.85, 0.95, 0.85), vec3(1.25, 1.12, 1.1), blade.z) * (0.75 + 0.5 * tuft.w);
    blade_colour = vec4(sward.rgb * (blade.w > 0.93 ? vec3(2.1, 1.5, 1.9) : tone), corner == 2.0 ? 1.0 : 0.0);
    gl_Position = projectionMatrix * (viewMatrix * vec4(scene_place, 1.0));
}
