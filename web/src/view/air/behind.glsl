// The opaque scene, for water to refract and mirror. It follows the light's chunk.

uniform sampler2D airBehindColour;
uniform highp sampler2D airBehindDepth;
/** From the scene to texture coordinates and stored depth, and back. */
uniform mat4 airToScreen;
uniform mat4 airFromScreen;
/** The depth of a pixel in which nothing was drawn. */
uniform float airEmptyDepth;

vec2 screenPlace(vec3 position) {
    vec4 screen = airToScreen * vec4(position, 1.0);
    return screen.xy / screen.w;
}

/** As the eye gets it: it has been through the air already. Empty pixels hold a cloudless sky. */
vec3 colourBehind(vec2 uv) {
    return textureLod(airBehindColour, uv, 0.0).rgb;
}

/** Where the opaque surface of a pixel lies; w is 0 where there is none, and xyz is then on the far plane. */
vec4 positionBehind(vec2 uv) {
    float depth = textureLod(airBehindDepth, uv, 0.0).r;
    vec4 place = airFromScreen * vec4(uv, depth, 1.0);
    return vec4(place.xyz / place.w, depth == airEmptyDepth ? 0.0 : 1.0);
}
