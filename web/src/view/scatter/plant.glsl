// What a plant's mesh and its impostor share in their vertex shaders. It follows things.glsl.
uniform float seconds;
/** For each kind: its leaves, its bark and its two autumn colours. The first w is its first bare impostor. */
uniform vec4 plant_colours[4 * KINDS];

struct Plant {
    Thing thing;
    vec3 foot;
    /** Its meshes end where this is 1. */
    float away;
    /** Height and width. */
    vec2 size;
    float leafy;
    float turned;
    vec2 wind;
    /** How laden with snow it is, and how wet. */
    vec2 weather;
};

Plant plantAt(int number) {
    ivec2 texel = thingTexel(number);
    vec4 place = texelFetch(things_places, texel, 0);
    vec4 weather = texelFetch(things_weather, texel, 0);
    vec4 state = texelFetch(things_states, texel, 0);
    return Plant(thingOf(texelFetch(things, texel, 0)), place.xyz, place.w, state.xy, state.z, state.w, weather.xy,
                 vec2(sqrt(smoothstep(0.002, 0.14, weather.z)), weather.w));
}

/** How far the wind bends the stem at this share of its height. A tall tree swings slowly. */
vec3 swayAt(Plant plant, float up) {
    float phase = seconds * (2.6 - 0.4 * floor(min(plant.thing.form.x * 6.0, 4.0))) + 40.0 * plant.thing.variation;
    vec2 lean = 0.0008 * (plant.size.x + 3.0) * sqrt(length(plant.wind)) * plant.wind;
    lean = lean * (0.8 + 0.35 * sin(phase)) + vec2(-lean.y, lean.x) * 0.25 * sin(0.83 * phase + 1.0);
    return vec3(lean.x, 0.0, lean.y) * up * up;
}

/** `own`, from 0 to 1, tells one spray from another. */
vec3 leafColour(Plant plant, float own) {
    int first = 4 * plant.thing.kind;
    vec3 dice = fract(plant.thing.variation * vec3(37.0, 91.0, 53.0));
    vec3 green = plant_colours[first].rgb * (0.75 + 0.5 * dice.x) * (1.0 + vec3(0.45, 0.1, -0.2) * (dice.y + 0.4 * own - 0.7));
    vec3 autumn = mix(plant_colours[first + 2].rgb, plant_colours[first + 3].rgb, 0.8 * dice.z + 0.2 * own);
    return mix(green, autumn * (0.7 + 0.5 * dice.x), clamp(1.5 * plant.turned - 0.5 * own, 0.0, 1.0));
}

vec3 barkColour(Plant plant) {
    return plant_colours[4 * plant.thing.kind + 1].rgb;
}

/** Twigs are dark even where the trunk is white. */
vec3 twigColour(Plant plant) {
    return min(barkColour(plant), vec3(0.075, 0.052, 0.042));
}

/** As `variantOf` in plants.ts. */
float plantVariant(Thing thing) {
    int dice = int(256.0 * thing.variation);
    return float(int(255.5 * thing.form.z) < 70 + dice / 2 && dice % 8 != 0 ? VARIANTS - 1 : dice % (VARIANTS - 1));
}
