// A corner of a plant's impostor. It turns to the camera, and has the two pictures of impostors.ts that were
// taken from just below and just above it.
out vec4 spots;
/** The lower picture's number, the upper one's share, the share of leaf, and how far it has faded in. */
flat out vec4 showing;
/** Its leafy and bare layers. */
flat out vec2 layers;
#ifdef CASTING
/** Whether meshes cast into this shadow map. */
uniform bool meshes_cast;
#else
out vec2 height;
flat out vec3 leaf;
flat out vec3 bark;
flat out vec2 weather;
/** The way to the camera, and the crown's radius. */
flat out vec4 toward;
/** The scene's x and z of the lower and of the upper picture's right. */
flat out vec4 rights;
#endif

const float VIEW_STEP = 1.5707963 / float(VIEWS - 1);

void main() {
    int number = things_span.x + QUADS * gl_InstanceID + int(position.z);
    Plant plant = plantAt(min(number, things_span.y - 1));
#ifdef CASTING
    float fade = meshes_cast ? (plant.away - CASTS_TO + 0.14) / 0.07 : 1.0;
#else
    float fade = (plant.away - 0.8) / 0.1;
#endif
    float radius = REACH * plant.size.y;
    float tall = 0.5 * TALL * plant.size.x;
    vec3 middle = plant.foot + vec3(0.0, tall, 0.0);
    vec3 eye = towardCamera(middle);
    vec2 level = normalize(eye.xz + vec2(0.0, 1e-5));
    float rise = clamp(eye.y, 0.0, 1.0);
    float run = sqrt(1.0 - rise * rise);
    vec3 right = vec3(level.y, 0.0, -level.x);
    vec3 up = vec3(-rise * level.x, run, -rise * level.y);
    // Deep in a far wood the lower part of a tree is hidden, and is not worth its pixels.
    float hidden = smoothstep(0.6, 0.78, plant.thing.form.z) * smoothstep(2.0, 6.0, plant.away) * run * run;
    vec2 corner = vec2(position.x, max(position.y, 0.7 * hidden - 1.0)) * vec2(radius, tall * run + radius * rise);
    float share = 0.5 + 0.5 * corner.y * run / tall;
    vec3 place = middle + corner.x * right + corner.y * up + 0.8 * share * swayAt(plant, 1.0);
    gl_Position = projectionMatrix * (viewMatrix * vec4(place, 1.0));
    if (number >= things_span.y || fade <= 0.0 || tall <= 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);

    float view = asin(rise) / VIEW_STEP;
    float lower = min(floor(view), float(VIEWS - 2));
    vec2 angles = (lower + vec2(0.0, 1.0)) * VIEW_STEP;
    float mirror = plant.thing.yaw < 3.1416 ? -1.0 : 1.0;
    // Stretched so that the foot stays about where it is.
    vec2 ups = corner.y * (cos(angles) + 0.35) / (run + 0.35) / (tall * cos(angles) + radius * sin(angles));
    spots = vec4(mirror * position.x, ups.x, mirror * position.x, ups.y);
    vec4 sides = mirror * right.xzxz;
    if (lower == float(VIEWS - 2)) {
        // The picture from above keeps the plant's own yaw, or it would spin as the camera passes over.
        sides.zw = vec2(cos(plant.thing.yaw), sin(plant.thing.yaw));
        vec2 off = corner.x * right.xz - corner.y * level;
        spots.zw = vec2(dot(off, sides.zw), dot(off, vec2(sides.w, -sides.z))) / radius;
    }
    float turning = view - lower + 0.3 * (fract(29.0 * plant.thing.variation) - 0.5);
    showing = vec4(lower, smoothstep(0.3, 0.7, turning), plant.leafy, fade);
    float variant = plantVariant(plant.thing);
    layers = variant + vec2(plant.thing.kind * VARIANTS, plant_colours[4 * plant.thing.kind].w);
#ifndef CASTING
    height = vec2(mix(share * TALL, 0.8, rise * rise), plant.thing.form.z * (0.35 + 0.65 * plant.leafy));
    leaf = leafColour(plant, 0.5);
    bark = barkColour(plant);
    weather = plant.weather;
    toward = vec4(rise * vec3(0.0, 1.0, 0.0) + run * vec3(level.x, 0.0, level.y), 0.5 * plant.size.y);
    rights = sides;
#endif
}
