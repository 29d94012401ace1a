// Roads and footpaths. It follows covers.glsl, and src/view/marks_paths.hpp says what the masks hold.
uniform mediump sampler2DArray path_masks;
/** Of each mask, from the finest: its centre in the scene, its texel, and how far it serves. 0 if it is empty. */
uniform vec4 path_windows[PATH_LEVELS];

/** Earth, gravel and stone, of luminance 0.058, 0.115 and 0.150. Under a snow track lies earth. */
const mat4x3 PATH_ALBEDOS = mat4x3(0.072, 0.056, 0.037, 0.127, 0.1137, 0.093, 0.158, 0.1495, 0.133, 0.072, 0.056, 0.037);

/** `layPaths` sets it: the share of a trail's depth that the ground still has to give. */
float path_softness = 1.0;

/** How a spot lies against its path. Lengths are in half widths. */
struct Way {
    int kind;
    float half_m, rut_m;
    /** From the centre line, which ends where the path does, and the same with a sign. */
    float away, lateral;
    /** The way that `lateral` grows, and 0 where two paths meet. */
    vec2 right;
};

/** False where there is none near. */
bool wayAt(vec2 xz, float footprint, out Way way) {
    way = Way(0, 1.0, 0.0, 2.0, 2.0, vec2(0.0));
    int level = -1;
    vec4 window = vec4(0.0);
    for (int k = PATH_LEVELS - 1; k >= 0; k--) {
        vec2 off = abs(xz - path_windows[k].xy);
        if (max(off.x, off.y) < path_windows[k].w && (footprint < path_windows[k].z || level < 0)) {
            level = k;
            window = path_windows[k];
        }
    }
    if (level < 0) return false;
    float side = float(textureSize(path_masks, 0).x);
    vec3 uv = vec3((xz - window.xy) / (window.z * side) + 0.5 + 0.5 / side, level);
    vec4 mask = textureLod(path_masks, uv, 0.0);
    if (mask.r < 0.3) return false;

    ivec2 style = ivec2(255.0 * texelFetch(path_masks, ivec3(uv.xy * side, level), 0).ga + 0.5);
    float half_m = 0.125 * exp2(float(style.y) / 8.0);
    float drawn_m = max(half_m, 2.0 * window.z);
    float lateral = 4.0 * mask.b - 2.0;
    float away = 2.0 - 2.0 * mask.r;
    // The distance is creased along the centre line, and the offset is not. So a widened path goes by that.
    if (drawn_m > 1.05 * half_m) away = max(abs(lateral), away - 0.3);

    vec2 reach = vec2(0.3 * drawn_m / (window.z * side), 0.0);
    vec2 right = (vec2(textureLod(path_masks, uv + reach.xyy, 0.0).b, textureLod(path_masks, uv + reach.yxy, 0.0).b) - mask.b) / 0.075;
    float steep = length(right) + 1e-4;
    right *= (1.0 - smoothstep(0.15, 0.5, abs(steep - 1.0))) / steep;
    float widened = drawn_m / half_m;
    way = Way(style.x >> 6, half_m, 0.004 * float(style.x & 63), away * widened, lateral * widened, right);
    return true;
}

/** The runtime's coverage, averaged over a pixel that is `blur` half widths across. */
float wayCoverage(Way way, float blur) {
    vec2 ends = clamp((vec2(5.0, -5.0) / 6.0 - way.away) / max(blur, 0.25) + 0.5, 0.0, 1.0);
    return mix(smoothstep(0.0, 1.0 / 3.0, 1.0 - way.away), ends.x - ends.y, smoothstep(0.1, 0.3, blur));
}

/** Flags, chips or pebbles: `plenty` of the cells of a jittered lattice hold one. */
void layChips(inout Coat coat, vec2 place, float per_m, float plenty, float footprint) {
    float shown = groundShown(1.0 / per_m, footprint);
    vec2 at = mat2(0.75, 0.5, -0.5, 0.75) * place * per_m;
    vec2 least = vec2(9.0);
    vec4 own = vec4(0.5);
    vec2 outward = vec2(0.0);
    for (int k = ground_zero; k < 4 && shown > 0.0; k++) {
        vec2 cell = floor(at - 0.5) + vec2(k & 1, k >> 1);
        vec4 dice = groundDice(vec3(cell, 77.0));
        vec2 off = at - cell - 0.15 - 0.7 * dice.xy;
        float far = length(off);
        if (far < least.x) {
            own = dice;
            outward = off;
        }
        least = vec2(min(least.x, far), min(least.y, max(least.x, far)));
    }
    if (own.w > plenty) return;
    float inside = smoothstep(0.0, 0.12 + footprint * per_m, least.y - least.x);
    coat.albedo *= 1.0 + shown * ((0.45 + (0.63 + 0.7 * (own.z - 0.5)) * inside) * (plenty < 1.0 ? 1.5 : 1.0) - 1.0);
    coat.slope += shown * (0.3 * (fract(16.0 * own.xy) - 0.5) - 0.7 * (1.0 - inside) * outward * mat2(0.75, 0.5, -0.5, 0.75));
}

/** On a finished surface, of which `snow` and `sandy` are shares. Gives the path's own share. */
float layPaths(inout Surface s, Land land, Mottle m, Weather weather, float sandy, inout float snow, inout float grassy) {
    mat2 pixel = mat2(dFdx(s.position.xz), dFdy(s.position.xz));
    Way way;
    if (!wayAt(s.position.xz, m.footprint, way)) return 0.0;
    float whole = length(way.right);
    float blur = mix(m.footprint, length(way.right * pixel), whole) / way.half_m;
    bool paved = way.kind == 2;

    // The verge frays, and wheels wander.
    float fray = 0.75 * m.tufts.x + 0.65 * m.grain.x;
    float covered = wayCoverage(way, blur);
    float claim = mix(covered, groundClaim(covered, fray, 0.45), ground_detail * (1.0 - smoothstep(0.15, 0.6, blur)));
    float lateral = way.lateral + 0.025 * m.patches.w + 0.008 * m.tufts.w;
    float width = sqrt(0.01 + 0.17 * blur * blur);
    float fromRut = (abs(lateral) - 0.5) / width;
    float rut = whole * covered * exp(-fromRut * fromRut) * 0.1 / width;
    float rut_m = way.rut_m * (0.6 + 0.8 * groundEven(m.patches.x + 0.5 * m.tufts.w));
    float worn = rut * min(way.rut_m / 0.03, 1.0);

    // The section: a dish, two ruts, a bank of snow at the verge, and the streaks that traffic draws.
    float dish_m = mix(0.03, 0.018, smoothstep(0.5, 2.0, way.half_m));
    float cleared = way.kind == 3 ? 0.35 : 0.9;
    float verge = clamp(3.0 * (1.0 - way.away), 0.0, 1.0);
    float bank_m = snow * cleared * min(weather.snow_m + 0.1 * land.snow, 0.3 * way.half_m);
    float rise = (2.0 * dish_m * way.away * covered + 18.0 * bank_m * verge * (1.0 - verge)) / (1.0 + 9.0 * blur * blur) +
                 2.0 * rut_m * rut * fromRut / width;
    vec2 place = groundFine(s.position).xz;
    vec4 streak = groundNoise(vec2(7.0 * lateral * way.half_m + 0.15 * m.tufts.x, 0.3 * m.patches.x + 0.1 * m.tufts.w));
    streak *= paved ? 0.0 : whole * groundShown(0.2, blur * way.half_m);
    vec2 section = way.right * (sign(lateral) * rise / way.half_m + 0.04 * covered * streak.y);

    vec3 albedo = PATH_ALBEDOS[way.kind];
    // Earth is as pale as the country is dry.
    if (way.kind == 0) albedo *= 1.0 + 1.2 * smoothstep(0.35, 0.95, land.dryness);
    albedo *= 1.0 + 0.07 * m.patches.w + 0.08 * m.tufts.w + 0.06 * streak.x + 0.11 * m.grain.w;
    Coat coat = Coat(albedo, 0.025 * m.tufts.yz + 0.09 * m.grain.yz, 0.9, 1.0, 0.0);
    layChips(coat, place, paved ? 4.0 : way.kind == 1 ? 48.0 : 32.0, paved || way.kind == 1 ? 1.0 : 0.14 * (1.0 - worn), m.footprint);

    Surface road = surfaceAt(s.position, land.normal, graded(coat.albedo));
    wetSurface(road, max(weather.wetness, snow), 0.0);
    // Traffic leaves slush, and the bank. On sand and on snow that stays, a path is only that ground, packed.
    float left = (1.0 - cleared) * (1.0 - worn) + (1.0 - verge * verge) * (1.0 - smoothstep(0.15, 0.6, blur));
    float slush = mix(left, groundClaim(left, 0.7 * (fray + streak.x), 0.6), 0.6 * groundShown(0.5, m.footprint));
    float white = snow * (way.kind == 3 ? 1.0 : clamp(slush, land.snow, 1.0));
    float kept = max(white, paved ? 0.0 : sandy * (1.0 - snow));
    vec3 trodden = mix(vec3(0.88), vec3(0.84, 0.87, 0.91), snow) * (1.0 + 0.025 * streak.x);
    road.albedo = mix(road.albedo, s.albedo * trodden, kept) * (1.0 - mix(0.38, 0.2, white) * worn);
    road.roughness *= 1.0 - 0.28 * worn;
    vec2 slope = coat.slope * (1.0 - 0.6 * kept);
    road.normal = groundTilted(land.normal, vec3(slope.x, 0.0, slope.y));

    s.albedo = mix(s.albedo, road.albedo, claim);
    s.normal = groundTilted(normalize(mix(s.normal, road.normal, claim)), vec3(section.x, 0.0, section.y));
    s.roughness = mix(s.roughness, mix(road.roughness, 0.8, kept), claim);
    s.specular = mix(s.specular, 0.6, claim);
    s.occlusion = mix(s.occlusion, 1.0 - 0.2 * worn, claim);

    // Rain stands on the floors of level ruts.
    float water = smoothstep(0.045, 0.055, rut * rut_m) * smoothstep(0.6, 0.9, weather.wetness) *
                  smoothstep(0.99, 0.998, land.normal.y) * (1.0 - kept);
    s.normal = normalize(mix(s.normal, vec3(0.0, 1.0, 0.0), water));
    s.roughness = mix(s.roughness, 0.08, water);
    s.specular = mix(s.specular, 1.0, water);

    path_softness = 1.0 - cleared * snow * covered;
    snow = mix(snow, white, claim);
    grassy *= 1.0 - min(1.5 * covered, 1.0);
    return covered;
}
