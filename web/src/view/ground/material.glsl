// The ground's whole material. It follows covers.glsl, and any chunk that `Ground.extend` adds.

/** In mm an hour, and the time in seconds. */
uniform vec2 ground_rain;

/** `groundSurface` sets it: from 0 to 1, how tall the grass stands there. */
float ground_sward;

/** A cover's share of what is left when those that lie over it are taken away. */
float shareOf(float cover, float left) {
    return clamp(cover / max(left, 0.004), 0.0, 1.0);
}

/** `land` may be altered first, as for ground that was dug. `shore_m` is the height above the nearest water. */
Surface groundSurface(vec3 position, Land land, Mottle m, Weather weather, float shore_m) {
    float footprint = m.footprint;
    float arid = smoothstep(0.7, 0.95, land.dryness);
    vec3 streaks = streaksAt(position, land.normal, arid, footprint);
    float soft = 0.3 + 0.5 * smoothstep(0.02, 0.3, footprint / land.cell);

    // Stones lie under lasting snow, and nothing loose stays on a wall.
    float rocky = mix(land.rock + 0.4 * land.snow, 1.0, 1.0 - smoothstep(0.48, 0.62, land.normal.y - 0.13 * land.scree));
    float stony = shareOf(land.scree + 0.6 * land.snow, 1.0 - land.rock - 0.4 * land.snow);
    float left = 1.0 - land.rock - land.scree - land.snow;
    float sandy = shareOf(land.sand, left);
    float worn = 0.1 * smoothstep(0.8, 2.2, m.region.w + 0.6 * m.patches.x) + 0.6 * smoothstep(0.55, 1.0, land.dryness);
    // On level desert the wind leaves a pavement of stones.
    float paved = arid * smoothstep(0.985, 0.997, land.normal.y) * smoothstep(0.5, 1.5, shore_m) *
                  smoothstep(-1.2, 2.2, 0.8 * m.region.x + 0.35 * m.patches.x + 0.7 * streaks.x + 0.3 * m.tufts.w);
    stony = mix(stony, 1.0, 0.45 * paved);
    float earthy = mix(shareOf(land.soil, left - land.sand), 1.0, worn);

    Coat turf = turfAt(land, m, streaks.x);
    Coat soil = soilAt(land, m, streaks.x);
    Coat sand = soil;
    if (sandy > 0.0) sand = sandAt(position, land, m);
    float soilClaim = groundClaim(earthy, 0.6 * m.fray.x + 0.7 * turf.proud, soft + 0.2);
    float sandClaim = groundClaim(sandy, 0.7 * m.fray.y + 0.6 * turf.proud, soft + 0.3);
#ifdef GROUND_TEXTURES
    layTextures(position, land, m, streaks.x, turf, soil, sand, soilClaim, sandClaim);
#endif
    Coat coat = mixCoats(mixCoats(turf, soil, soilClaim), sand, sandClaim);

    float painted = smoothstep(ground_woods.x, ground_woods.y, groundDistance(position.xz));
    float woods = land.canopy * painted;
    float litter = 0.75 * smoothstep(0.3, 0.9, land.canopy) * groundEven(1.0 + m.tufts.w + m.patches.x);
    coat.albedo = mix(coat.albedo, vec3(0.04, 0.032, 0.017) * (0.4 + 1.2 * groundEven(m.grain.x)), litter);

    vec3 stone = ROCK_ALBEDO * rockCountry(land.hardness, land.dryness) *
                 (1.25 + vec3(0.12, 0.13, 0.14) * streaks.x + 0.04 * (m.patches.w + m.region.x));
    float screeClaim = groundClaim(stony, 0.7 * m.fray.x - 0.75 * streaks.x, 0.7 * soft + 0.15 + 4.0 * paved);
    Coat grit = Coat(stone * (1.0 + 0.1 * m.tufts.x), 0.03 * m.patches.yz + 0.06 * m.tufts.yz, 0.9, 1.0, m.tufts.x);
    coat = mixCoats(coat, grit, screeClaim);
    float plenty = max(screeClaim, 0.3 * sqrt(stony) + 0.1 * soilClaim * (1.0 - sandClaim));
    plenty *= smoothstep(0.55, 0.72, land.normal.y);
    if (plenty > 0.01) {
        float coarse = groundEven(m.patches.x - streaks.x) * (0.4 + 1.2 * smoothstep(0.1, 0.45, length(land.normal.xz)));
        layStones(coat, position, stone, plenty, coarse, footprint);
        coat.albedo *= 1.0 + 0.13 * screeClaim * m.grain.w;
    }
    streaks.yz *= smoothstep(0.05, 0.4, length(land.normal.xz));
    coat.slope += 0.05 * (1.0 - sandClaim) * streaks.yz;

    Surface s = surfaceAt(position, groundTilted(land.normal, vec3(coat.slope.x, 0.0, coat.slope.y)), coat.albedo);
    s.roughness = coat.roughness;
    s.occlusion = coat.occlusion;
    float grassy = (1.0 - soilClaim) * (1.0 - sandClaim) * (1.0 - screeClaim);
    float proud = coat.proud + 0.5 * m.patches.x;
    vec3 under = groundTilted(land.normal, vec3(0.055 * streaks.yz + 0.025 * m.patches.yz + 0.02 * m.region.yz, 0.0).xzy);
    float holds = land.normal.y;
    float drift = 0.8 * m.fray.y + 0.7 * streaks.x;
    if (rocky > 0.004) {
        Rock rock = rockAt(position, land.normal, land.hardness, land.dryness, footprint);
        // What stands out or is steep is bare, and the ledges and clefts hold the rest.
        float bare = 0.5 * rock.proud + 3.2 * (0.93 * land.normal.y - rock.normal.y);
        float claim = groundClaim(rocky, 0.3 * m.fray.y - 1.15 * bare - 0.35 * streaks.x, 0.45 * soft);
        s.albedo = mix(s.albedo, rock.albedo * (0.72 + 0.56 * groundEven(0.7 * streaks.x + 0.3 * m.region.w)), claim);
        // Even what covers it takes some of its shape, and is darker in its clefts.
        float thin = smoothstep(0.0, 0.3, rocky);
        s.normal = normalize(mix(s.normal, rock.normal, max(claim, 0.4 * thin)));
        s.albedo *= 1.0 + thin * (1.0 - claim) * 0.5 * (groundEven(rock.proud) - 0.55);
        s.roughness = mix(s.roughness, 0.85, claim);
        s.occlusion = mix(s.occlusion, rock.occlusion, claim);
        grassy *= 1.0 - claim;
        proud = mix(proud, 0.45 * bare + 0.7 * (streaks.x + m.fray.x), claim);
        holds = mix(holds, rock.normal.y, claim * mix(0.9, 0.3, smoothstep(0.1, 2.0, footprint))) - 0.05 * claim;
        float craggy = smoothstep(0.0, 0.3, land.rock + 0.5 * (0.8 - land.normal.y));
        drift = mix(drift, bare + 0.8 * streaks.x, craggy);
        under = normalize(mix(under, rock.normal, 0.4 * craggy));
    }
    s.specular = 1.0 - 0.8 * grassy;

    s.albedo = graded(s.albedo);
    float splashed = 1.0 - smoothstep(0.05, 0.3, shore_m + 0.03 * m.tufts.x);
    wetSurface(s, max(weather.wetness, splashed), grassy);
    s.specular *= step(0.0, shore_m);

    // Water fills the hollows first.
    float puddle = groundClaim(0.8 * weather.puddle * smoothstep(0.985, 0.998, land.normal.y),
                               0.9 * m.tufts.x + 0.4 * m.patches.x + grassy * (0.7 + 0.5 * m.grain.x), 0.12 + min(footprint, 0.6));
    s.albedo *= 1.0 - 0.45 * puddle;
    vec2 rings = rainRings(position.xz, ground_rain.y, puddle > 0.0 ? ground_rain.x : 0.0, footprint);
    s.normal = normalize(mix(s.normal, vec3(-rings.x, 1.0, -rings.y), puddle));
    s.roughness = mix(s.roughness, 0.08, puddle);
    s.specular = mix(s.specular, 1.0, puddle);

    float fallen = snowShare(weather.snow_m, vec3(0.0, holds, 0.0), proud, footprint) * step(0.0, shore_m);
    float snow = max(fallen, groundClaim(land.snow, drift, 0.5 * soft));
    // Snow that has lasted the summer is dull, and streaked with dust.
    vec3 firn = vec3(0.56, 0.58, 0.61) * (1.0 + 0.04 * streaks.x + 0.03 * m.patches.x);
    snowSurface(s, snow, under, footprint, mix(firn, SNOW_ALBEDO, smoothstep(0.0, 0.03, weather.snow_m)));

#ifdef GROUND_PATHS
    woods *= 1.0 - layPaths(s, land, m, weather, sandClaim, snow, grassy);
#endif
#ifdef GROUND_TRAILS
    layTrails(s, land, m, weather, soil.albedo, snow, grassy);
#endif

    ground_sward = grassy * (1.0 - snow) * (1.0 - splashed) * (1.0 - puddle) * (1.0 - 1.1 * litter) *
                   (1.0 - smoothstep(0.0, 0.15, weather.snow_m)) * (0.4 + 0.7 * groundEven(1.2 * m.tufts.x + 0.7 * m.patches.w));

    if (painted > 0.0) {
        vec2 sunward = 11.0 * airLightDirection.xz / max(airLightDirection.y, 0.3);
        float shading = groundPlane(2, groundDataLevel(position.xz), position.xz + sunward + m.astray * land.cell).w;
        s.sunlit *= 1.0 - painted * min(1.2 * shading, 0.9);
    }
    if (woods > 0.0) {
        // Seen from the side, trees hide more than the ground under them.
        float slant = clamp(dot(land.normal, towardEye(position)), 0.25, 1.0);
        Coat crowns = woodsAt(land, m);
        float claim = groundClaim(1.0 - pow(1.0 - min(woods, 0.999), 1.3 / slant), -0.7 * m.crowns.x - 0.5 * m.fray.x, soft + 0.3);
        float laden = 0.12 * smoothstep(0.01, 0.2, weather.snow_m) * groundEven(crowns.proud);
        s.albedo = mix(s.albedo, mix(graded(crowns.albedo), SNOW_ALBEDO, laden), claim);
        s.normal = normalize(mix(s.normal, groundTilted(land.normal, vec3(crowns.slope, 0.0).xzy), claim));
        s.occlusion = mix(s.occlusion, crowns.occlusion, claim);
        s.specular *= 1.0 - claim;
        s.sunlit = mix(s.sunlit, 1.0, claim);
    }
    s.occlusion *= land.openness;
    return s;
}
