// The rings that rain makes on standing water.
#ifndef RAIN_RINGS
#define RAIN_RINGS
/** Their slope, to the east and south. Each cell of three grids gets a drop now and then. */
vec2 rainRings(vec2 xz, float time_s, float mm_h, float footprint) {
    const float WAVELENGTH_M = 0.045;
    float seen = 1.0 - smoothstep(0.25, 0.8, footprint / WAVELENGTH_M);
    vec2 slope = vec2(0.0);
    for (int grid = 0; grid < (mm_h * seen > 0.0 ? 3 : 0); grid++) {
        vec2 at = 2.0 * xz + float(grid) * vec2(0.37, 0.61);
        uvec2 cell = uvec2(ivec2(floor(at))) & 2047u;
        uint own = (cell.x * 0x9e3779b9u + cell.y * 0x85ebca6bu + uint(grid)) * 0x7feb352du;
        own = (own ^ (own >> 15)) * 0x846ca68bu;
        float age = 1.3 * time_s + float(own >> 22) / 1024.0;
        own = (own ^ (own >> 13) ^ uint(age)) * 0x7feb352du;
        own = (own ^ (own >> 15)) * 0x846ca68bu;
        vec3 drop = vec3(uvec3(own >> 8, own >> 16, own >> 24) & 255u) / 255.0;
        age = fract(age);
        vec2 off = 0.5 * (fract(at) - 0.34 - 0.32 * drop.xy);
        float radius = length(off) + 1e-5;
        float behind = (0.17 * sqrt(age) - radius) / WAVELENGTH_M;
        float train = smoothstep(0.0, 0.4, behind) * (1.0 - smoothstep(0.6, 2.2, behind));
        slope += off / radius * sin(6.2831853 * behind) * train * (1.0 - age) * (1.0 - age) *
                 step(drop.z, sqrt(mm_h / 6.0));
    }
    return 0.4 * seen * slope;
}
#endif
