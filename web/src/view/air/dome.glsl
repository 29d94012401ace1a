// One face of the cube that lights every surface: the sky and clouds, put together as they are on the screen.

uniform mat3 face;
uniform vec3 groundColour;
/** The whole dome is this colour where w is 1. */
uniform vec4 plainDome;

void main() {
    vec3 ray = normalize(face * vec3(2.0 * uvHere - 1.0, 1.0));
    vec3 light = foggedSky(airEye, ray, vec3(0.0));
    if (ray.y > 0.0) {
        vec4 cloud = cloudsAlong(airEye, ray, 1e6, 0.5);
        light = light * cloud.a + cloud.rgb;
    } else {
        light = mix(light, groundColour, smoothstep(0.0, 0.2, -ray.y));
    }
    gl_FragColor = vec4(min(mix(light, plainDome.rgb, plainDome.w) / airStored, 6e4), 1.0);
}
