// The frame's list of plants and rocks, which seats.ts keeps. src/view/scatter_tiles.cpp packs them.
uniform highp usampler2D things;
/** What seats.glsl found for each. */
uniform highp sampler2D things_places;
uniform sampler2D things_weather;
uniform sampler2D things_states;
/** Where this draw's things start in the list, and where they end. */
uniform ivec2 things_span;

struct Thing {
    float yaw;
    float variation;
    int kind;
    /** These are bytes, from 0 to 1. */
    float rank;
    vec4 form;
};

ivec2 thingTexel(int number) {
    return ivec2(number & 1023, number >> 10);
}

Thing thingOf(uvec4 words) {
    return Thing(float(words.x >> 24) * (6.2831853 / 256.0), (float(words.y >> 24) + 0.5) / 256.0, int(words.z >> 16 & 255u),
                 float(words.z >> 24) / 255.0, vec4(words.wwww >> uvec4(0, 8, 16, 24) & 255u) / 255.0);
}

/** Clockwise from east, as seen from above. */
mat3 turnedBy(float yaw) {
    return mat3(cos(yaw), 0.0, sin(yaw), 0.0, 1.0, 0.0, -sin(yaw), 0.0, cos(yaw));
}

/** Towards the camera that is drawing, which may be the sun's. */
vec3 towardCamera(vec3 place) {
    return isOrthographic ? vec3(viewMatrix[0].z, viewMatrix[1].z, viewMatrix[2].z) : normalize(cameraPosition - place);
}
