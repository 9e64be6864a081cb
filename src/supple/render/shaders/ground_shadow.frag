// Whatever blocks the light spreads its shadow over a disc that grows with its height: sharp at a foot, soft at a head.
#include "view.glsl"

uniform sampler2D shadow_depths;

in vec2 at;
out vec4 premultiplied;

const int TAPS = 24;
const float GOLDEN_ANGLE = 2.39996323;
const vec3 SHADE = vec3(0.07, 0.09, 0.15);

void main() {
    float texel = max(shadow_size.x, shadow_size.y) / float(textureSize(shadow_depths, 0).x);
    float widest = max(penumbra.y, texel), cover = 0.0, strength = 0.0;
    for (int i = 0; i < TAPS; i++) {
        // The taps crowd toward the middle, where small discs need them; each stands for a ring.
        float radius = (float(i) + 0.5) / float(TAPS), angle = float(i) * GOLDEN_ANGLE;
        vec2 offset = radius * vec2(cos(angle), sin(angle));
        float depth = textureLod(shadow_depths, at + offset * widest / shadow_size.xy, 0.0).r;
        float disc = clamp(penumbra.x * (ground_depth - depth) * shadow_size.z / widest + 0.1, 0.2, 1.0);
        float sharpness = 1.0 / (disc * disc);
        float share = depth < 1.0 ? radius * sharpness * max(1.0 - radius * radius * sharpness, 0.0) : 0.0;
        cover += share * 4.0 / float(TAPS);
        strength += share * 4.0 / float(TAPS) * mix(0.62, 0.34, disc);
    }
    premultiplied = vec4(SHADE, 1.0) * strength / max(cover, 1.0);
}
