// The map that `cloudLight` reads.

void main() {
    vec2 at = (2.0 * uvHere - 1.0) * AIR_SHADOW_EDGE;
    vec2 place = airCloudShadowFrame.xy + AIR_SHADOW_KNEE_M * at / (1.0 - abs(at));
    vec3 from = vec3(place.x, cloud.base_m, place.y);
    vec3 ray = normalize(vec3(airCloudShadowFrame.z, 1.0, airCloudShadowFrame.w));
    float end = (cloud.top_m - cloud.base_m) / ray.y;
    float stride = min(40.0 / sqrt(ray.y), 0.1 * end);
    float banks = cloudBanks(from);
    float depth = 0.0;
    float t = 0.5 * stride;
    int steps = 96;
    do {
        CloudPoint here = cloudAt(from + ray * t, banks, 0.0);
        depth += here.density * cloud.extinction * stride;
        // Whole strides keep neighbouring texels in step, and so the edges smooth.
        t += stride * max(floor(1.3 * here.clearance / stride), 1.0);
    } while (--steps > 0 && t < end && depth < 9.0);
    gl_FragColor = vec4(depth < 9.0 ? exp(-depth) : 0.0);
}
