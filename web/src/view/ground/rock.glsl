// Bedded and jointed rock, and granite (Bai & Pollard 2000). It follows noise.glsl.
#ifndef GROUND_ROCK
#define GROUND_ROCK
const vec3 ROCK_ALBEDO = vec3(0.072, 0.069, 0.067);
const float ROCK_BED_M = 4.5;
/** Basalt, sandstone, limestone and varnish. Their mean is 1. */
const mat4x3 ROCK_TONES = mat4x3(0.85, 0.87, 0.91, 1.12, 1.06, 0.99, 1.25, 1.27, 1.27, 0.78, 0.8, 0.83);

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

/** Every four beds have the four tones, in some order, so that their mean is exact. */
vec3 rockTone(float bed, int rank) {
    vec4 dice = groundDice(vec3(floor(bed / 4.0), rank, 2.0));
    return ROCK_TONES[(int(bed) ^ int(4.0 * dice.z) ^ (dice.w < 0.5 ? int(bed) >> 1 & 1 : int(bed) << 1)) & 3];
}

/** The palette at a level among the beds: half is the bed's own, and half its formation's. */
vec3 rockBedTone(float level, float footprint) {
    vec3 tone = vec3(1.0);
    for (int k = ground_zero; k < 2; k++) {
        float thick = k == 0 ? ROCK_BED_M : 6.0 * ROCK_BED_M;
        vec3 bed = rockLayer(level / thick, 0.2 + 0.2 * float(k), vec2(k, 1.0));
        float next = bed.x + (bed.y < bed.z ? -1.0 : 1.0);
        float own = 0.5 + min(min(bed.y, bed.z) * thick / (footprint + 0.04 * thick), 0.5);
        vec3 both = mix(rockTone(next, k), rockTone(bed.x, k), own);
        tone += 0.5 * groundShown(thick, footprint) * (both - 1.0);
    }
    return tone;
}

/** Multiplies `ROCK_ALBEDO` for a region: granite is paler, and in dry country all is stained by iron. */
vec3 rockCountry(float hardness, float dryness) {
    vec3 tone = mix(vec3(1.25, 1.28, 1.22), vec3(1.5, 1.5, 1.45), smoothstep(0.64, 0.72, hardness));
    return tone * mix(vec3(1.0), vec3(1.4, 0.95, 0.64), smoothstep(0.55, 0.95, dryness));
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
    const mat3 lattice = mat3(3.0, -1.0, -2.0, 2.9, 2.0, 2.6, -1.0, 3.0, -2.0);
    Crags crags = Crags(vec3(0.0), vec4(0.0));
    vec3 fray = vec3(0.0);
    for (int k = max(int(ceil(log2(footprint * 75.0) / 1.585)), 0); k < 9; k++) {
        float scale = 15.0 * exp2(-1.585 * float(k));
        float shown = groundShown(0.2 / scale, footprint);
        if (k < 6) scale = round(16.0 * scale) / 16.0;
        // Large crags are taller than they are wide.
        vec3 squash = vec3(1.0, k < 6 ? 1.7 : 1.0, 1.0);
        vec3 place = k < 6 ? groundFine(position) : groundWide(position);
        vec4 facet = shown * groundFacets(lattice * (place * squash) * scale + fray + 17.3 * float(k));
        fray = 0.035 * facet.w * vec3(1.0, -0.8, 0.6) + 0.33 * fray.yzx;
        // Some facets are smooth, and others broken.
        crags.slope *= 0.92 + 0.3 * clamp(facet.x, -1.0, 1.0);
        crags.slope += (k < 4 ? 0.06 : k < 6 ? 0.045 : k < 8 ? 0.075 : 0.055) * (facet.xyz * lattice) * squash *
                       (1.0 - 2.5 * footprint * scale);
        crags.heights += facet.w * vec4(equal(ivec4(max(k - 1, 0) / 2), ivec4(0, 1, 2, 3)));
    }
    crags.heights *= 0.7;
    return crags;
}

/**
 * Partings divide beds into layers, main joints cross one layer, and cross joints run between two main ones.
 * Gives the slope of blocks and bevels, and in w the multiplier of cracks and blocks, whose mean is 1.
 */
vec4 rockJoints(vec3 place, float level, vec3 normal, float spacing, vec3 noise, float footprint) {
    const float mean = 0.955;
    vec4 result = vec4(0.0, 0.0, 0.0, 1.0 / mean);
    vec2 family = vec2(0.0, ceil(spacing) + 3.0);
    vec3 way = vec3(0.0, 1.0 / spacing, 0.0);
    float at = level / spacing;
    for (int k = ground_zero; k < 3; k++) {
        float pitch = length(way);
        vec3 across = way / pitch;
        vec3 layer = rockLayer(at + noise.x * pitch, 0.42, family);
        bool upper = layer.z < layer.y;
        vec4 crack = groundDice(vec3(layer.x + float(upper), family + 7.0));
        // Few cracks are wide, many are shut, and each comes and goes along its length.
        float open = clamp(2.0 * crack.x - 0.5 + noise.y * (crack.y < 0.5 ? 0.5 : -0.5), 0.0, 1.0);
        float width = open * spacing * (0.016 + 0.09 * pow(crack.z, 4.0)) * 2.0 * groundEven(0.8 * noise.z);
        float cut = sqrt(max(1.0 - dot(across, normal) * dot(across, normal), 0.0));
        float away = min(layer.y, layer.z) / (pitch * max(cut, 0.25));
        float bevel = away / (3.0 * width + footprint);
        float near = exp(-bevel * bevel) * width / (width + 0.33 * footprint) * smoothstep(0.15, 0.4, cut);
        result.w *= (1.0 - 0.88 * rockLine(away, width / (1.0 + 14.0 * width), footprint)) * (1.0 - (upper ? 0.2 : 0.45) * near);
        result.xyz += across * (upper ? -2.0 : 2.0) * bevel * near;

        vec4 block = groundDice(vec3(layer.x, family));
        result.xyz += (k == 0 ? 0.15 : 0.42) * (block.xyz - 0.5);
        result.w *= 0.95 + 0.1 * block.w;
        float gap = (layer.y + layer.z) / pitch;
        float sixteenths = 16.0 / 2.236 / ((k == 0 ? 1.7 : 1.2) * gap);
        if (spacing < 1.0) sixteenths = max(round(sixteenths), 1.0);
        way = (k == 0 ? vec3(2.0, 1.2 * block.x - 0.3, 1.0) : vec3(-1.0, 1.2 * block.y - 0.8, 2.0)) * sixteenths / 16.0;
        at = dot(place, way) + block.z;
        family = vec2(layer.x, family.x + 40.0);
    }
    return result;
}

/** Bedrock. `hardness` and `dryness` are as in `Land`. */
Rock rockAt(vec3 position, vec3 normal, float hardness, float dryness, float footprint) {
    Crags crags = cragsAt(position, footprint);
    vec4 heights = crags.heights;
    bool massive = hardness + 0.01 * heights.z > 0.68;
    float bedded = 1.0 - 0.8 * smoothstep(0.64, 0.72, hardness);
    float level = rockLevel(position) + 0.06 * heights.z + 1.2 * heights.w;
    vec3 slope = crags.slope;
    float broken = 1.0;
    // Granite has only the two wider sets, whose sheets are steep.
    float sheet = massive ? dot(groundWide(position), vec3(0.5, 0.7, -0.5)) + 1.2 * heights.w : level;
    for (int k = footprint > 1.82 ? 2 : int(massive || footprint > 0.455); k < 3 && footprint < 7.7; k++) {
        float spacing = k == 0 ? 0.65 : k == 1 ? 2.6 : 11.0;
        float shown = groundShown(0.7 * spacing, footprint);
        float rough = dot(heights.xyz, vec3(0.006, 0.02 * min(spacing, 4.0), 0.05 * (spacing - 0.65)));
        vec3 place = k == 0 ? groundFine(position) : groundWide(position);
        vec4 joints = rockJoints(place, sheet, normal, spacing, vec3(rough, heights[min(k + 1, 2)], heights[min(k, 1)]), footprint);
        slope += shown * joints.xyz;
        broken *= mix(1.0, joints.w, shown);
    }

    // A hard bed stands out as a wall, with a ledge on top.
    vec3 bed = rockLayer((level + 0.1 * heights.y + 0.4 * heights.z) / ROCK_BED_M, 0.2, vec2(0.0, 1.0));
    float hard = bedded * groundShown(0.6 * ROCK_BED_M, footprint) *
                 clamp(1.6 * groundDice(vec3(bed.x, 0.0, 2.0)).y - 0.7 + 0.35 * heights.z + 0.3 * heights.w, 0.0, 1.0);
    slope.y -= 0.9 * hard * (smoothstep(0.6, 0.85, bed.y / (bed.y + bed.z)) - 0.275);
    vec3 tilted = groundTilted(normal, slope);

    vec3 albedo = ROCK_ALBEDO * rockCountry(hardness, dryness) * mix(vec3(1.0), rockBedTone(level, footprint), bedded);
    // Ledges are dusty and overhangs dark.
    albedo *= broken * max(1.0 + dot(heights, vec4(0.08, 0.07, 0.06, 0.06)) + 0.6 * (tilted.y - 0.93 * normal.y), 0.3);
    // A rind of iron in patches, and spots of pale and dark lichen.
    albedo *= 1.0 + vec3(0.03, 0.0, -0.04) * clamp(0.6 * heights.z - 0.6 * heights.y - 0.5 * heights.w, -1.5, 1.5);
    float lichen = heights.x + 0.45 * heights.y;
    albedo *= 1.0 + vec3(0.3, 0.36, 0.22) * smoothstep(1.7, 2.2, lichen) - 0.45 * smoothstep(1.1, 2.6, -lichen);
    float occlusion = min(0.4 + 0.6 * broken, 1.0) * clamp(1.0 + 0.06 * (heights.y + heights.z), 0.6, 1.0);
    return Rock(albedo, tilted, occlusion, dot(heights, vec4(0.3, 0.55, 0.6, 0.45)) + 2.0 * (min(broken, 1.0) - 0.96));
}
#endif
