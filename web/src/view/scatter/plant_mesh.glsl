// A vertex of a plant's mesh, as timber.ts builds it. `position` is the point that its piece shrinks to.
attribute vec3 offset;
/** A card's own normal, or 0 on wood. `normal` is that of the whole mass of leaves. */
attribute vec3 facing;
/** Its place on a spray or a bark, that one's layer, and the share of the sky that reaches it. */
attribute vec4 dress;
/** The piece's rank, its own random number, how far along it this is, and how it grows as others go. */
attribute vec4 life;
/** The height and width that the shape was built at. */
uniform vec2 shape_size;

out vec3 spot;
flat out vec4 showing;
#ifndef CASTING
out vec4 lie;
out vec2 height;
flat out vec3 leaf;
flat out vec3 bark;
flat out vec2 weather;
#endif

void main() {
    Plant plant = plantAt(things_span.x + gl_InstanceID);
    float detail = min(FULL_DETAIL / plant.away, 1.0);
#ifdef CASTING
    detail = min(detail, CAST_DETAIL);
    float fade = (CASTS_TO - plant.away) / 0.07;
#else
    float fade = (1.0 - plant.away) / 0.1;
#endif
    float size = clamp(6.0 - 5.0 * life.x / detail, 0.0, 1.0) * pow(detail, -life.w);
    vec3 scale = (plant.size / shape_size).yxy;
    mat3 turn = turnedBy(plant.thing.yaw);
    vec3 local = scale * (position + size * offset);
    float up = (position.y + size * offset.y) / shape_size.x;

    // Boughs nod in their own time, and sprays flutter at their tips.
    float stir = min(length(plant.wind), 18.0);
    float phase = dot(position, vec3(0.5, 0.7, 0.4)) + 40.0 * plant.thing.variation;
    local += stir * (0.003 * length(local.xz) * sin(seconds * vec3(2.3, 3.1, 2.7) + phase) +
                     0.007 * life.z * min(scale.y * shape_size.x / 6.0, 1.0) * sin(9.0 * seconds + 60.0 * life.y) * facing);
    vec3 place = plant.foot + turn * local + swayAt(plant, max(up, 0.0));
    gl_Position = projectionMatrix * (viewMatrix * vec4(place, 1.0));

    bool card = facing != vec3(0.0);
    spot = vec3(dress.xy, card && life.y > plant.leafy ? TWIGS : dress.z);
    // A card that is seen edge on would be a streak, so it thins away.
    float square = dot(turn * facing, towardCamera(plant.foot + turn * (scale * position)));
    showing = vec4(fade, card ? smoothstep(-0.05, 0.22, abs(square)) : 1.0, card, 0.0);
#ifndef CASTING
    lie = vec4(turn * (normal + 0.4 * sign(square) * facing), mix(dress.w, 1.0, 0.65 * (1.0 - plant.leafy)));
    height = vec2(up, plant.thing.form.z * (0.35 + 0.65 * plant.leafy));
    leaf = leafColour(plant, fract(13.0 * life.y)) * (0.75 + 0.5 * fract(31.0 * life.y));
    bark = card ? twigColour(plant) : mix(barkColour(plant), twigColour(plant), step(length(offset), 0.035));
    weather = plant.weather;
#endif
}
