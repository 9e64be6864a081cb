// A plain backdrop, and a ground that fades into it. The grid is found by a ray from each pixel.
#include "view.glsl"

uniform float span;  // of the picture's height at the target
uniform float cell;
uniform vec2 phase;  // of the grid at the target, in cells

in vec2 across;
out vec4 color;

const vec3 BACKDROP = vec3(0.337, 0.388, 0.471), GROUND = vec3(0.545, 0.592, 0.663), LINE = vec3(0.76, 0.80, 0.86);
const float LINE_WIDTH = 0.022;  // in cells

// The share of a pixel that lines cover, by the difference of their running total across it.
float lines(vec2 at) {
    vec2 pixel = fwidth(at) + 1e-6;
    vec2 from = at + 0.5 * (LINE_WIDTH - pixel), to = from + pixel;
    vec2 total = (floor(to) - floor(from)) * LINE_WIDTH + min(fract(to), LINE_WIDTH) - min(fract(from), LINE_WIDTH);
    vec2 cover = total / pixel;
    return cover.x + cover.y - cover.x * cover.y;
}

void main() {
    vec3 through = camera_axes * vec3(0.5 * span * across * vec2(picture_size.x / picture_size.y, -1.0), 0.0);
    vec3 ray = through * eye.w - eye.xyz;
    vec2 hit = through.xz + ray.xz * dot(ground_plane, vec4(through, 1.0)) / max(-ray.y, 1e-6 * span);

    float near = 1.0 / (1.0 + dot(hit, hit) / (4.0 * span * span));
    float shown = ray.y < 0.0 ? ground_plane.y * smoothstep(0.2, 1.0, near) : 0.0;
    color = vec4(mix(BACKDROP, mix(GROUND, LINE, 0.7 * clamp(lines(hit / cell + phase), 0.0, 1.0)), shown), 1.0);
}
