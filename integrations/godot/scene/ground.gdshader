// Lifts a flat grid onto one tile's heights. The grid is in cells, from the tile's north-west sample.
shader_type spatial;

// In cells, with a rim of one sample from the neighbouring tiles.
uniform sampler2D heights : filter_nearest, repeat_disable;
// Of every second sample.
uniform sampler2D colours : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
// The first and last samples that hold ground. They may lie in the rim.
uniform vec2 first_sample;
uniform vec2 last_sample;

varying vec2 place;

float height_at(vec2 at) {
	return texelFetch(heights, ivec2(clamp(at, first_sample, last_sample) + 1.0), 0).r;
}

vec2 slope_at(vec2 at) {
	vec2 east = vec2(1.0, 0.0);
	vec2 south = vec2(0.0, 1.0);
	return 0.5 * vec2(height_at(at + east) - height_at(at - east), height_at(at + south) - height_at(at - south));
}

void vertex() {
	place = min(VERTEX.xz, last_sample);
	VERTEX = vec3(place.x, VERTEX.y + height_at(place), place.y);
}

// Normals come from the heights at every pixel, so that a far, coarse mesh is lit like a fine one.
void fragment() {
	vec2 corner = floor(place);
	vec2 share = place - corner;
	vec2 slope = mix(
		mix(slope_at(corner), slope_at(corner + vec2(1.0, 0.0)), share.x),
		mix(slope_at(corner + vec2(0.0, 1.0)), slope_at(corner + vec2(1.0, 1.0)), share.x),
		share.y);
	NORMAL = normalize((VIEW_MATRIX * MODEL_MATRIX * vec4(-slope.x, 1.0, -slope.y, 0.0)).xyz);
	ALBEDO = texture(colours, (0.5 * place + 0.5) / vec2(textureSize(colours, 0))).rgb;
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
