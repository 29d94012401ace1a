// A vertex of a rock. `position` names three texels of rock_shapes.ts. It follows things.glsl.
uniform highp sampler2D rock_shapes;
/** The share of a rock's range at which this mesh has become the next. */
uniform float rock_swap;

#ifndef CASTING
out vec3 scene_place;
/** Within the shape's cube. */
out vec3 within;
flat out mat3 normal_to_scene;
/** Its half sizes, and its shape. */
flat out vec4 build;
/** Its tone and its variation. */
flat out vec4 tone;
flat out vec2 weather;
#endif

void main() {
    ivec2 texel = thingTexel(things_span.x + gl_InstanceID);
    Thing rock = thingOf(texelFetch(things, texel, 0));
    vec4 place = texelFetch(things_places, texel, 0);
    vec4 state = texelFetch(things_states, texel, 0);
    int shape = int((float(rock.kind & 1) + rock.variation) * float(SHAPES / 2));
    ivec3 texels = ivec3(position);
    vec3 coarse = texelFetch(rock_shapes, ivec2(texels.y, shape), 0).xyz + texelFetch(rock_shapes, ivec2(texels.z, shape), 0).xyz;
    vec3 vertex = mix(texelFetch(rock_shapes, ivec2(texels.x, shape), 0).xyz, 0.5 * coarse, smoothstep(0.7, 0.97, place.w / rock_swap));

    vec3 size = vec3(1.0 - rock.rank, rock.form.yx);
    size *= 2.0 * size;
    vec2 lean = 2.0 * rock.form.zw - 1.0;
    vec3 up = vec3(lean.x, sqrt(1.0 - dot(lean, lean)), lean.y);
    vec3 across = normalize(cross(turnedBy(rock.yaw)[0], up));
    mat3 turn = mat3(cross(up, across), up, across);
    float rise = 2.0 * size.y * float(rock.kind & 254) / 255.0;
    // Its buried side goes deeper than the runtime's ellipsoid, or on a slope it would seem to be perched.
    vec3 bedded = vec3(vertex.x, min(vertex.y, 2.0 * vertex.y), vertex.z);
    vec3 at = place.xyz + state.w * (turn * (bedded * size) + vec3(0.0, rise, 0.0));
    gl_Position = projectionMatrix * (viewMatrix * vec4(at, 1.0));
#ifndef CASTING
    scene_place = at;
    within = vertex;
    normal_to_scene = turn;
    build = vec4(size, shape);
    tone = vec4(state.rgb, rock.variation);
    weather = texelFetch(things_weather, texel, 0).zw;
#endif
}
