// Reads the maps of live_map.ts. LIVE_MAP(ground) declares the uniforms of the map "ground", and
//   vec4 ground_at(vec2 xz)        its filtered value at a place of the scene
//   float ground_within(vec2 xz)   1 at its centre, 0 at its edge, and negative outside or while it has no data
// A texel is ground_window.w metres wide.
#ifndef LIVE_MAP
#define LIVE_MAP(name) \
    uniform sampler2D name##_map; \
    uniform vec4 name##_window; \
    uniform vec3 name##_uv; \
    vec4 name##_at(vec2 xz) { \
        return textureLod(name##_map, (xz - name##_window.xy) * name##_uv.z + name##_uv.xy, 0.0); \
    } \
    float name##_within(vec2 xz) { \
        vec2 off = abs(xz - name##_window.xy); \
        return name##_window.z > 0.0 ? 1.0 - max(off.x, off.y) / name##_window.z : -1.0; \
    }
#endif
