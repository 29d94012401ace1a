// The loose covers: turf, soil, sand, scree and far woods. It follows maps.glsl, rock.glsl and weather.glsl.

/** Where the painted woods begin and are whole, by distance; the broadleaves' share of leaf, and of autumn. */
uniform vec4 ground_woods;

/** One cover at one spot. */
struct Coat {
    vec3 albedo;
    /** The rise of its small relief, to the east and to the south. */
    vec2 slope;
    float roughness;
    float occlusion;
    /** How far the spot stands out, with a deviation of about 1. */
    float proud;
};

Coat mixCoats(Coat a, Coat b, float share) {
    return Coat(mix(a.albedo, b.albedo, share), mix(a.slope, b.slope, share), mix(a.roughness, b.roughness, share),
                mix(a.occlusion, b.occlusion, share), mix(a.proud, b.proud, share));
}

/** The noise that all covers share. Each band is as `groundNoise`, and is 0 where it is too small to see. */
struct Mottle {
    /** Of 400 to 80 m, of 36 to 7 m, of 3 to 0.3 m, and of 13 to 1 cm. */
    vec4 region, patches, tufts, grain;
    /** Of 7 and 3 m alone: the size of trees. */
    vec4 crowns;
    /** Of the sizes that the tiles lack: for `landAt`, and two noises that fray borders. */
    vec2 astray, fray;
    float footprint;
};

Mottle mottleAt(vec3 position, float footprint) {
    const mat2 next = mat2(2.0, -1.0, 1.0, 2.0);
    float cell = exp2(groundDataLevel(position.xz));
    vec2 at = groundWide(position).xz / 400.0;
    mat2 turn = mat2(1.0);
    mat4 bands = mat4(0.0);
    vec4 crowns = vec4(0.0);
    vec4 small = vec4(0.0);
    float size = 400.0;
    for (int k = ground_zero; k < 14 && footprint < size; k++, size /= 2.236068) {
        if (k == 4) {
            at = groundFine(position).xz / 16.0;
            turn = mat2(1.0);
        }
        vec4 noise = groundShown(size, footprint) * groundNoise(at + 0.37 * float(k));
        noise.yz = noise.yz * turn;
        int band = k < 6 ? k / 3 : k < 10 ? 2 : 3;
        bands += outerProduct(noise, vec4(equal(ivec4(band), ivec4(0, 1, 2, 3))) * vec4(0.58, 0.58, 0.5, 0.55));
        if (k == 5 || k == 6) crowns += 0.7 * noise;
        float cells = size / cell;
        small += (1.0 - smoothstep(1.5, 4.0, cells)) * vec4(0.16 * cells * noise.yz, 0.52 * pow(cells, 0.15) * noise.xw);
        at = next * at;
        turn = next * turn / 2.236068;
    }
    return Mottle(bands[0], bands[1], bands[2], bands[3], crowns, small.xy, small.zw, footprint);
}

/** Streaks down the fall line, as of rills and slides: a noise, and its slope in yz. */
vec3 streaksAt(vec3 position, vec3 normal, float arid, float footprint) {
    // In a desert, floods streak even the gentle fans.
    float steep = max(smoothstep(0.2, 0.55, length(normal.xz)), arid * smoothstep(0.004, 0.02, length(normal.xz)));
    if (steep == 0.0) return vec3(0.0);
    // A noise that turned with the ground would swirl, so two of eight fixed directions are blended.
    float way = atan(normal.z, normal.x) * (8.0 / 3.14159265) + 8.0;
    vec2 place = groundWide(position).xz;
    vec3 sum = vec3(0.0);
    for (int k = ground_zero; k < 6; k++) {
        float size = k < 2 ? 30.0 : k < 4 ? 9.0 : 2.6;
        if (footprint >= size) break;
        float angle = mod(floor(way) + float(k & 1), 8.0) * (3.14159265 / 8.0);
        vec2 side = vec2(-sin(angle), cos(angle));
        vec4 noise = groundNoise(vec2(dot(place, side), dot(place, vec2(side.y, -side.x)) / 6.0) / size + 9.0 * angle);
        float share = sin(1.5708 * ((k & 1) == 0 ? 1.0 - fract(way) : fract(way)));
        sum += share * groundShown(size, footprint) * vec3(noise.x, noise.y * side);
    }
    return 0.58 * steep * sum;
}

/** Fresh, dry yellow, straw and worn earth (Papavasiliou 2015). */
const mat4x3 TURF_TONES = mat4x3(0.04, 0.062, 0.021, 0.072, 0.079, 0.03, 0.135, 0.115, 0.06, 0.075, 0.06, 0.034);

Coat turfAt(Land land, Mottle m, float streak) {
    float dry = land.dryness + 0.04 * m.region.x + 0.04 * m.patches.x + 0.06 * m.tufts.w + 0.03 * streak -
                0.5 * (1.0 - land.openness);
    // Grass withers while the trees are bare.
    dry += 0.3 * (1.0 - ground_woods.z);
    vec4 scores = vec4(1.0 - smoothstep(-0.1, 0.8, dry), 0.3 + 0.6 * smoothstep(0.05, 0.5, dry) - 0.6 * smoothstep(0.5, 0.9, dry),
                       0.12 + smoothstep(0.3, 0.85, dry), 0.2 + 0.25 * smoothstep(0.4, 0.9, dry));
    scores *= exp(0.2 * vec4(-m.grain.w, m.patches.w, 1.5 * m.grain.w, m.region.w - m.tufts.x));
    scores *= scores;
    vec3 albedo = TURF_TONES * scores / dot(scores, vec4(1.0));
    // Stray straws would otherwise brighten a green meadow as it came nearer.
    albedo *= 1.0 - 0.017 * m.grain.w * m.grain.w * (1.0 - smoothstep(0.5, 0.7, land.dryness));

    // Heath is dwarf shrubs, brown and olive, with grass between them.
    float bush = groundClaim(0.8 * land.heath, -0.75 * m.tufts.x - 0.5 * m.patches.w - 0.3 * m.grain.x, 0.7);
    vec3 heath = mix(vec3(0.036, 0.044, 0.018), vec3(0.066, 0.048, 0.03), groundEven(0.5 * (m.region.w + m.patches.x + m.tufts.w)));
    albedo = mix(albedo, heath, bush);

    float rough = 1.0 + 0.6 * bush + 0.4 * smoothstep(0.3, 0.7, dry);
    albedo *= (1.0 + 0.04 * m.region.w + 0.06 * m.patches.w + 0.12 * rough * m.tufts.x) * (0.3 + 1.4 * groundEven(m.grain.x));
    vec2 slope = 0.02 * m.patches.yz + 0.07 * rough * m.tufts.yz + 0.2 * m.grain.yz;
    return Coat(albedo, slope, 0.95, 1.0, 0.6 * m.tufts.x + 0.8 * m.grain.x);
}

Coat soilAt(Land land, Mottle m, float streak) {
    vec3 albedo = mix(vec3(0.07, 0.052, 0.034), vec3(0.2, 0.135, 0.08), smoothstep(0.35, 0.95, land.dryness));
    albedo *= 1.0 + vec3(0.04, 0.05, 0.06) * (m.region.x + m.patches.w + streak) + 0.06 * m.tufts.w + 0.13 * m.grain.w;
    return Coat(albedo, 0.04 * m.tufts.yz + 0.13 * m.grain.yz, 0.92, 1.0, 0.6 * m.tufts.x + 0.8 * m.grain.x);
}

Coat sandAt(vec3 position, Land land, Mottle m) {
    vec3 albedo = mix(vec3(0.27, 0.225, 0.15), vec3(0.3, 0.195, 0.1), smoothstep(0.55, 0.95, land.dryness));
    albedo *= 1.0 + vec3(0.02, 0.03, 0.04) * (m.region.w + 0.7 * m.patches.x) + 0.015 * m.tufts.w + 0.025 * m.grain.w;
    vec2 slope = 0.008 * m.patches.yz + 0.012 * m.tufts.yz + 0.02 * m.grain.yz;
    // Ripples of 11 and 70 cm, gentle to windward and steep in the lee. A slip face has none.
    vec2 place = groundFine(position).xz;
    float settled = smoothstep(0.85, 0.93, land.normal.y);
    for (int k = ground_zero; k < 2; k++) {
        float waves = k == 0 ? 4.0 : 24.0;
        float shown = settled * groundShown(1.2 / waves, m.footprint);
        if (shown == 0.0) break;
        vec2 at = mat2(ground_wind.x, -ground_wind.y, ground_wind.y, ground_wind.x) * place * waves;
        vec4 bend = groundNoise(at / 4.0);
        float phase = 6.2831853 * fract(at.x + 0.3 * bend.x + 0.08 * m.tufts.w);
        float strength = shown * (k == 0 ? 0.1 : 0.26) * groundEven(0.6 * bend.w + m.patches.w + 0.5);
        slope += normalize(ground_wind) * strength * (cos(phase) - 0.4 * cos(2.0 * phase));
        albedo *= 1.0 - 0.25 * strength * sin(phase);
    }
    return Coat(albedo, slope, 0.9, 1.0, 0.5 * m.tufts.x);
}

/** Angular stones from 1 m down to 5 cm, the larger over the smaller, on `coat`. */
void layStones(inout Coat coat, vec3 position, vec3 albedo, float plenty, float coarse, float footprint) {
    vec2 place = groundFine(position).xz;
    for (int k = max(int(ceil(log2(footprint / 0.05) / 1.25)), 0); k < 4; k++) {
        float size = 0.072 * exp2(1.25 * float(k));
        vec2 way = round(16.0 / size * vec2(cos(float(k)), sin(float(k)))) / 16.0;
        mat2 frame = mat2(way.x, -way.y, way.y, way.x);
        float shown = groundShown(0.69 * size, footprint);
        vec2 at = frame * place;
        float share = plenty * (k < 2 ? 0.95 : coarse * (k == 2 ? 0.8 : 0.25));
        float best = 1.5;
        vec4 stone = vec4(0.5);
        vec2 face = vec2(0.0);
        for (int corner = ground_zero; corner < 4; corner++) {
            vec2 cell = floor(at - 0.5) + vec2(corner & 1, corner >> 1);
            vec4 dice = groundDice(vec3(cell, k));
            vec2 off = at - cell - 0.2 - 0.6 * dice.xy;
            vec2 a = normalize(fract(16.0 * dice.xy) - 0.499);
            mat3x2 sides = mat3x2(a, 0.45 * a + 1.1 * vec2(-a.y, a.x), -0.7 * a + 0.8 * vec2(-a.y, a.x));
            vec3 along = off * sides / (0.2 + 0.26 * dice.z) + 0.5 * (dice.wxy - 0.5);
            vec3 apart = abs(along);
            float reach = max(apart.x, max(apart.y, apart.z));
            if (dice.w > share || reach >= best) continue;
            best = reach;
            stone = fract(dice * 8.0 + dice.wzyx);
            face = sides * (sign(along) * step(reach, apart));
        }
        float blur = 0.03 + 1.5 * footprint / size;
        float on = shown * (1.0 - smoothstep(1.0 - blur, 1.0 + blur, best));
        float beside = shown * (1.0 - smoothstep(1.0, 1.45, best));
        coat.albedo *= (1.0 - 0.6 * beside) * (1.0 + 0.18 * shown * share);
        vec2 slope = (0.7 * (stone.xy - 0.5) - 0.75 * face * smoothstep(0.35, 0.6, best + 0.4 * stone.z - 0.2)) * frame * size;
        vec3 tone = (0.7 + 0.7 * stone.w) * (1.0 + vec3(0.1, 0.0, -0.1) * (stone.z - 0.5));
        coat = mixCoats(coat, Coat(albedo * tone, slope, 0.85, 1.0, 1.0), on);
    }
}

Coat woodsAt(Land land, Mottle m) {
    vec3 leaves = mix(vec3(0.022, 0.036, 0.013), vec3(0.085, 0.05, 0.013), ground_woods.w * groundEven(1.0 + m.patches.w));
    leaves = mix(vec3(0.036, 0.03, 0.025), leaves, ground_woods.z);
    leaves = mix(leaves, vec3(0.036, 0.04, 0.018), smoothstep(0.45, 0.9, land.dryness));
    vec3 albedo = mix(leaves, vec3(0.012, 0.021, 0.011), groundClaim(land.needles, 0.8 * m.crowns.w + 0.4 * m.patches.w, 2.0));
    float crowns = m.crowns.x + 0.3 * m.patches.x;
    albedo *= (0.3 + 1.4 * groundEven(crowns)) * (1.0 + 0.07 * m.region.x);
    return Coat(albedo, 0.03 * m.region.yz + 0.12 * m.patches.yz + 0.5 * m.crowns.yz, 1.0, 0.85, crowns);
}
