// Users' sets of sand, soil and grass, in hex tiles (Mikkelsen 2022). It follows covers.glsl, and
// src/view/texture_pack.hpp says what the slices hold.
uniform mediump sampler2DArray texture_slices;
/** Of sand, soil and grass: the set's mean albedo, and how far that replaces the ground's own. */
uniform vec4 texture_colours[3];
/** The three entries that shear a place to its grid of triangles, and 1 / the tile's size: 0 with no set. */
uniform vec4 texture_grids[3];

/** How far a tap's height sways its weight. */
const float HEX_BETA = 0.6;
/** Heights multiply a weight by 2.5 at most, so two skipped taps carry 0.5 % at most. */
const float HEX_LEAST_WEIGHT = 0.001;

struct Weave {
    vec3 albedo;
    float height;
    vec2 slope;
    float roughness, occlusion;
};

/** `pixel` has the place's derivatives. `heights` and `relief` are how much of each shows. */
Weave weaveAt(int layer, vec2 place, mat2 pixel, float heights, float relief) {
    vec4 grid = texture_grids[layer];
    mat2 shear = mat2(grid.x, 0.0, grid.y, grid.z);
    vec2 at = shear * place;
    vec2 f = fract(at);
    float upper = step(1.0, f.x + f.y);
    vec3 weights = pow(max(abs(vec3(1.0 - f.x - f.y, mix(f, 1.0 - f.yx, upper))), 1e-4), vec3(7.0));
    weights /= dot(weights, vec3(1.0));

    vec4 colour = vec4(0.0);
    vec4 shape = vec4(0.0);
    float total = 0.0;
    int k = ground_zero;
    do {
        if (weights[k] < HEX_LEAST_WEIGHT) continue;
        vec2 corner = k == 0 ? vec2(upper) : vec2(2 - k, k - 1);
        vec4 dice = groundDice(vec3(floor(at) + corner, 90 + layer));
        // One of the square's eight orientations.
        vec2 signs = sign(fract(dice.z * vec2(1.0, 2.0)) - 0.5);
        mat2 turn = dice.w < 0.5 ? mat2(signs.x, 0.0, 0.0, signs.y) : mat2(0.0, signs.x, signs.y, 0.0);
        vec2 uv = turn * (inverse(shear) * (f - corner)) * grid.w + dice.xy;
        mat2 steps = turn * pixel * grid.w;
        vec4 own = textureGrad(texture_slices, vec3(uv, 2 * layer), steps[0], steps[1]);
        float weight = weights[k] * mix(1.0, own.a, HEX_BETA * heights);
        colour += weight * own;
        total += weight;
        if (relief > 0.0) {
            own = textureGrad(texture_slices, vec3(uv, 2 * layer + 1), steps[0], steps[1]) * (255.0 / 64.0) - vec4(2, 2, 1, 1);
            shape += weight * vec4(own.xy * turn, own.zw);
        }
    } while (++k < 3);
    colour *= 255.0 / total;
    shape *= relief / total;
    return Weave(colour.rgb / 64.0, colour.a / 256.0, shape.xy, 1.0 + shape.z, 1.0 + shape.w);
}

void layWeave(inout Coat coat, Weave weave, vec4 colour) {
    // A tilt loses light on the whole. That is given back, so that relief does not darken the ground.
    float stretch = length(vec3(coat.slope + weave.slope, 1.0)) / length(vec3(coat.slope, 1.0));
    coat.albedo = min(mix(coat.albedo, colour.rgb, colour.a) * weave.albedo * stretch, 0.95);
    coat.slope += weave.slope;
    coat.roughness = clamp(coat.roughness * weave.roughness, 0.1, 1.0);
    coat.occlusion *= weave.occlusion;
}

/** What stands higher takes more of a border. */
float claimByHeight(float claim, float higher) {
    float weight = claim * exp(8.0 * higher);
    return weight / (weight + 1.0 - claim);
}

void layTextures(vec3 position, Land land, Mottle m, float streak, inout Coat turf, inout Coat soil, inout Coat sand,
                 inout float soilClaim, inout float sandClaim) {
    mat2 pixel = mat2(dFdx(position.xz), dFdy(position.xz));
    // A plan would smear on a wall.
    float lying = smoothstep(0.45, 0.65, land.normal.y);
    float shown = lying * groundShown(0.5, m.footprint);
    float relief = lying * groundShown(0.06, m.footprint);
    float heights = lying * ground_detail * (1.0 - smoothstep(0.01, 0.03, m.footprint));
    vec3 shares = vec3(sandClaim, soilClaim * (1.0 - sandClaim), (1.0 - soilClaim) * (1.0 - sandClaim));

    Weave weaves[3];
    int layer = ground_zero;
    do {
        Weave weave = Weave(vec3(1.0), 0.5, vec2(0.0), 1.0, 1.0);
        if (texture_grids[layer].w * shares[layer] * shown > 0.0)
            weave = weaveAt(layer, groundFine(position).xz, pixel, heights, relief);
        weave.albedo = mix(vec3(1.0), weave.albedo, shown);
        weaves[layer] = weave;
    } while (++layer < 3);

    // Close to, a set takes the place of the finest noise.
    m.grain *= smoothstep(0.003, 0.009, m.footprint);
    if (texture_grids[1].w > 0.0) soil = soilAt(land, m, streak);
    if (texture_grids[2].w > 0.0) turf = turfAt(land, m, streak);
    layWeave(sand, weaves[0], texture_colours[0]);
    layWeave(soil, weaves[1], texture_colours[1]);
    layWeave(turf, weaves[2], texture_colours[2]);
    soilClaim = claimByHeight(soilClaim, heights * (weaves[1].height - weaves[2].height));
    sandClaim = claimByHeight(sandClaim, heights * (weaves[0].height - mix(weaves[2].height, weaves[1].height, soilClaim)));
}
