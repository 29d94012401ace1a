// Bedded and jointed rock, and granite (Bai & Pollard 2000). It follows noise.glsl.
#ifndef GROUND_ROCK
#define GROUND_ROCK
const vec3 ROCK_ALBEDO = vec3(0.072, 0.069, 0.067);
const float ROCK_BED_M = 4.5;
/** Basalt, sandstone, limestone and varnish. Their mean is 1. */
const mat4x3 ROCK_TONES = mat4x3(0.84, 0.88, 0.95, 1.16, 1.04, 0.91, 1.22, 1.27, 1.28, 0.78, 0.81, 0.86);

struct Rock {
    vec3 albedo;
    vec3 normal;
    float occlusion;
    /** How far it stands out, with a deviation of about 1. */
    float proud;
};

/** A place's height among the folded beds. */
float rockLevel(vec3 position) {
    vec2 turns = groundFine(position).xz * (6.2831853 / 4096.0);
    return position.y + 70.0 * sin(turns.x + turns.y) + 16.0 * sin(2.0 * turns.x - 3.0 * turns.y);
}

/** Of layers whose boundary i lies within `warp` of i: the one at `at`, and the distances to its two ends. */
vec3 rockLayer(float at, float warp, vec2 family) {
    int first = int(floor(at)) - 1;
    uvec4 bits = groundHashes(first + ivec4(0, 1, 2, 3), ivec4(family.x), ivec4(family.y));
    vec4 ends = float(first) + vec4(0, 1, 2, 3) + warp * (vec4(bits >> 24) / 127.5 - 1.0) - at;
    if (ends.y > 0.0) return vec3(first, -ends.x, ends.y);
    return ends.z > 0.0 ? vec3(first + 1, -ends.y, ends.z) : vec3(first + 2, -ends.z, ends.w);
}

vec3 rockTone(float dice) {
    return ROCK_TONES[int(4.0 * fract(dice))];
}

/** The palette at a level among the beds: half is the bed's own, and half its formation's. */
vec3 rockBedTone(float level, float footprint) {
    vec3 tone = vec3(1.0);
    for (int k = ground_zero; k < 2; k++) {
        float thick = k == 0 ? ROCK_BED_M : 6.0 * ROCK_BED_M;
        vec3 bed = rockLayer(level / thick, 0.2 + 0.2 * float(k), vec2(k, 1.0));
        float next = bed.x + (bed.y < bed.z ? -1.0 : 1.0);
        float own = 0.5 + min(min(bed.y, bed.z) * thick / (footprint + 0.04 * thick), 0.5);
        vec3 both = mix(rockTone(groundDice(vec3(next, k, 2.0)).x), rockTone(groundDice(vec3(bed.x, k, 2.0)).x), own);
        tone += 0.5 * groundShown(thick, footprint) * (both - 1.0);
    }
    return tone;
}

/** Multiplies `ROCK_ALBEDO` for a region: granite is paler, and in dry country all is stained by iron. */
vec3 rockCountry(float hardness, float dryness) {
    vec3 tone = mix(vec3(1.25, 1.24, 1.2), vec3(1.5, 1.46, 1.42), smoothstep(0.64, 0.72, hardness));
    return tone * mix(vec3(1.0), vec3(1.75, 1.15, 0.76), smoothstep(0.55, 0.95, dryness));
}

/** The palette's multiplier at a place of the scene. */
vec3 rockPalette(vec3 position) {
    return rockBedTone(rockLevel(position), 0.0);
}

/** The share of a pixel that a line covers, `away` from its middle. Its sum is the same at any footprint. */
float rockLine(float away, float width, float footprint) {
    return max(min(away + 0.5 * footprint, 0.5 * width) - max(away - 0.5 * footprint, -0.5 * width), 0.0) / footprint;
}

/** Facets from 2 cm to 140 m. Each size frays the edges of the next. */
struct Crags {
    vec3 slope;
    /** Of under 0.3 m, of under 3 m, of under 30 m, and the rest. */
    vec4 heights;
};

Crags cragsAt(vec3 position, float footprint) {
    // Crags are taller than they are wide.
    const mat3 lattice = mat3(2.0, 2.0, -1.0, -0.5, 1.1, 1.3, 2.0, -1.0, 2.0);
    vec3 fine = lattice * groundFine(position);
    vec3 wide = lattice * groundWide(position);
    Crags crags = Crags(vec3(0.0), vec4(0.0));
    vec3 fray = vec3(0.0);
    float scale = 1.0 / 432.0 * 6561.0;
    for (int k = ground_zero; k < 9; k++, scale /= 3.0) {
        float shown = groundShown(0.2 / scale, footprint);
        if (shown == 0.0) continue;
        vec4 facet = shown * groundFacets((k < 6 ? fine : wide) * scale + fray + 17.3 * float(k));
        fray = 0.07 * facet.w * vec3(1.0, -0.8, 0.6) + 0.33 * fray.yzx;
        crags.slope += (k < 3 ? 0.17 : k < 8 ? 0.26 : 0.15) * facet.xyz;
        crags.heights += facet.w * vec4(equal(ivec4(max(k - 1, 0) / 2), ivec4(0, 1, 2, 3)));
    }
    crags.slope = crags.slope * lattice / 3.0;
    crags.heights *= 0.7;
    return crags;
}

/**
 * Partings divide beds into layers, main joints cross one layer, and cross joints run between two main ones.
 * Gives the slope of blocks and bevels, and in w the multiplier of cracks and blocks.
 */
vec4 rockJoints(vec3 position, float level, vec3 normal, Crags crags, bool massive, float footprint) {
    vec3 place = groundFine(position);
    float spacing = massive ? 2.6 : 0.75;
    float shown = groundShown(spacing, footprint);
    if (shown == 0.0) return vec4(0.0, 0.0, 0.0, 1.0);
    float rough = 0.012 * crags.heights.x + 0.045 * crags.heights.y;
    vec4 result = vec4(0.0, 0.0, 0.0, 1.0);
    vec2 family = vec2(0.0, 3.0);
    vec3 way = vec3(0.0, 1.0 / spacing, 0.0);
    float at = level / spacing;
    for (int k = ground_zero; k < 3; k++) {
        float pitch = length(way);
        vec3 across = way / pitch;
        vec3 layer = rockLayer(at + rough * pitch, 0.42, family);
        bool upper = layer.z < layer.y;
        vec4 crack = groundDice(vec3(layer.x + float(upper), family + 7.0));
        // Few cracks are wide, many are shut, and each comes and goes along its length.
        float open = clamp(2.2 * crack.x - 0.7 + 0.45 * crags.heights.z * (crack.y < 0.5 ? 1.0 : -1.0), 0.0, 1.0);
        float width = open * (0.012 + 0.07 * pow(crack.z, 4.0)) * (massive ? 1.6 : 1.0);
        float cut = sqrt(max(1.0 - dot(across, normal) * dot(across, normal), 0.0));
        float away = min(layer.y, layer.z) / (pitch * max(cut, 0.25));
        result.w *= 1.0 - 0.8 * smoothstep(0.15, 0.4, cut) * rockLine(away, width, footprint);
        float bevel = away / (3.0 * width + footprint);
        result.xyz += across * (upper ? -2.4 : 2.4) * bevel * exp(-bevel * bevel) * width / (width + 0.5 * footprint);

        vec4 block = groundDice(vec3(layer.x, family));
        result.xyz += 0.2 * (block.xyz - 0.5);
        result.w *= 0.95 + 0.1 * block.w;
        float gap = (layer.y + layer.z) / pitch;
        float sixteenths = max(round(16.0 / 2.236 / ((k == 0 ? 1.7 : 1.3) * gap)), 1.0);
        way = (k == 0 ? vec3(2.0, 0.6 * block.x - 0.1, 1.0) : vec3(-1.0, 0.6 * block.y - 0.4, 2.0)) * sixteenths / 16.0;
        at = dot(place, way) + block.z;
        family = vec2(layer.x, family.x + 40.0);
    }
    return mix(vec4(0.0, 0.0, 0.0, 0.975), result, shown) / vec4(1.0, 1.0, 1.0, 0.975);
}

/** Bedrock. `hardness` and `dryness` are as in `Land`. */
Rock rockAt(vec3 position, vec3 normal, float hardness, float dryness, float footprint) {
    Crags crags = cragsAt(position, footprint);
    vec4 heights = crags.heights;
    bool massive = hardness + 0.01 * heights.z > 0.68;
    float bedded = 1.0 - 0.8 * smoothstep(0.64, 0.72, hardness);
    float level = rockLevel(position) + 0.25 * heights.z + 1.5 * heights.w;
    vec4 joints = rockJoints(position, level, normal, crags, massive, footprint);

    // A hard bed stands out as a wall, with a ledge on top.
    vec3 bed = rockLayer((level + 0.15 * heights.y) / ROCK_BED_M, 0.2, vec2(0.0, 1.0));
    float through = bed.y / (bed.y + bed.z);
    float hard = bedded * groundShown(0.6 * ROCK_BED_M, footprint) *
                 clamp(1.6 * groundDice(vec3(bed.x, 0.0, 2.0)).y - 0.4 + 0.3 * heights.z, 0.0, 1.0);
    float ledge = hard * (smoothstep(0.6, 0.85, through) - 0.275);
    vec3 slope = crags.slope + joints.xyz - vec3(0.0, 1.1 * ledge, 0.0);

    vec3 albedo = ROCK_ALBEDO * rockCountry(hardness, dryness) * mix(vec3(1.0), rockBedTone(level, footprint), bedded);
    albedo *= joints.w * max(1.0 + dot(heights, vec4(0.1, 0.08, 0.08, 0.06)), 0.3);
    // A rind of iron in patches, and grey lichen on what stands proud.
    albedo *= 1.0 + vec3(0.09, 0.0, -0.1) * clamp(heights.z - 0.6 * heights.y - 0.5 * heights.w, -1.5, 1.5);
    float occlusion = min(joints.w, 1.0) * clamp(0.92 + 0.08 * (heights.y + heights.z), 0.5, 1.0);
    return Rock(albedo, groundTilted(normal, slope), occlusion, dot(heights, vec4(0.25, 0.5, 0.65, 0.4)));
}
#endif
