// Stands each thing of the list on the drawn ground, and works out all else that its vertices share.

/** The foot's place in the scene, and the distance as a share of that at which its meshes end. */
layout(location = 0) out highp vec4 place;
/** The wind, the depth of snow and the wetness. */
layout(location = 1) out vec4 weather;
/** Of a plant: height, width, share of leaf and how far that has turned. Of a rock: its country's tone and its scale. */
layout(location = 2) out vec4 state;

/** The centre of detail in whole metres: in the scene, and in the things' own 1024ths. */
uniform vec2 seats_centre;
uniform ivec2 seats_anchor;
/** The list holds this many rocks, and then plants. */
uniform int seats_rocks;
uniform vec3 lod_centre;
/** As in ranges.ts. */
uniform vec4 plant_ranges;
uniform vec3 rock_ranges;

uniform sampler2D season;
uniform float season_sea;
uniform sampler2D wind_map;
uniform vec4 wind_window;
uniform vec3 wind_uv;
uniform vec2 wind_mean;

void seatRock(Thing rock) {
    float length_m = 4.0 * (1.0 - rock.rank) * (1.0 - rock.rank);
    float away = distance(place.xz, lod_centre.xz);
    place.w = (rock_ranges.y > 0.0 ? rock_ranges.y : distance(place.xyz, lod_centre)) / (rock_ranges.x * length_m);
    float scale = 1.0 - smoothstep(0.8, 1.0, rock_ranges.y > 0.0 ? away / rock_ranges.z : place.w);
    Land land = landAt(place.xz, vec2(0.0));
    state = vec4(rockCountry(land.hardness, land.dryness) * mix(vec3(1.0), rockPalette(place.xyz), 0.6), scale);
}

void seatPlant(Thing plant) {
    vec2 size = 48.0 * plant.form.xy * plant.form.xy;
    float bulk = 1.5 + sqrt(size.x * size.y);
    place.w = length(vec4(place.xyz + vec3(0.0, 0.6 * size.x, 0.0) - lod_centre, plant_ranges.w)) / (plant_ranges.x * bulk);

    // Far off there are fewer and broader trees, which at last sink one by one into the ground's own woods.
    float away = groundDistance(place.xz);
    float range = plant_ranges.z * (plant.kind < FIRST_SHRUB ? 1.0 : SHRUB_RANGE);
    float kept = pow(plant_ranges.y * range / away, 1.5);
    size.y *= pow(min(kept, 1.0), -0.3 * plant.form.z);
    size *= clamp(5.0 - 4.0 * plant.rank / kept, 0.0, 1.0) * (1.0 - plant.form.w) *
            clamp((1.0 - 0.15 * fract(16.0 * plant.variation) - away / range) / 0.2, 0.0, 1.0);

    vec2 at = vec2((place.y - season_sea) / SEASON_LEVEL_M, plant.kind);
    vec2 leaf = textureLod(season, (at + 0.5) / vec2(textureSize(season, 0)), 0.0).xy;
    // Some trees are a week or two ahead of others.
    float early = fract(7.0 * plant.variation);
    state = vec4(size, clamp(1.6 * leaf - 0.6 * vec2(early, 1.0 - early), 0.0, 1.0));
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    uvec4 words = texelFetch(things, texel, 0);
    vec2 xz = seats_centre + vec2((ivec2(words.xy) - seats_anchor) << 8 >> 8) / 1024.0;
    vec2 top = voxelTop(xz, groundHeights(xz).x);
    place = vec4(xz.x, top.x, xz.y, 0.0);

    vec2 off = xz - wind_window.xy;
    vec2 gusts = textureLod(wind_map, off * wind_uv.z + wind_uv.xy, 0.0).xy;
    Weather here = weatherAt(place.xyz, 1.0);
    weather = vec4(mix(gusts, wind_mean, smoothstep(0.7, 0.95, (length(off) + 1.0) / (wind_window.z + 1.0))), here.snow_m, here.wetness);
    if (texel.y * 1024 + texel.x < seats_rocks)
        seatRock(thingOf(words));
    else
        seatPlant(thingOf(words));
    // No plant stays where the ground has been dug, scoured or buried.
    if (texel.y * 1024 + texel.x >= seats_rocks) state.xy *= 1.0 - smoothstep(0.6, 0.8, top.y);
}
