// How dark the ground is. Whatever blocks the light spreads its shadow over a disc that grows with its height, so that
// it is sharp at a foot and soft at a head.
#include "view.glsl"

uniform sampler2D shadow_depths;

in vec2 across;
out vec4 darkness;

const int TAPS = 20;
const float GOLDEN_ANGLE = 2.39996323;

void main() {
    // Each texel of a square of four turns its taps another way, and ground_shadow.frag averages them.
    vec2 odd = mod(floor(gl_FragCoord.xy), 2.0), way = vec2(odd.x + odd.y - 1.0, odd.x - odd.y);
    mat2 turn = mat2(way.x, way.y, -way.y, way.x);
    vec2 at = 0.5 + 0.5 * across, widest = penumbra.y / shadow_size.xy;
    float growth = penumbra.x * shadow_size.z / penumbra.y, cover = 0.0, strength = 0.0;
    for (int i = 0; i < TAPS; i++) {
        // The taps crowd toward the middle, where small discs need them; each stands for a ring.
        float radius = (float(i) + 0.5) / float(TAPS), angle = float(i) * GOLDEN_ANGLE;
        float depth = textureLod(shadow_depths, at + turn * (radius * vec2(cos(angle), sin(angle))) * widest, 0.0).r;
        float disc = clamp(growth * (ground_depth - depth) + 0.1, 0.2, 1.0), sharpness = 1.0 / (disc * disc);
        float share = depth < 1.0 ? radius * sharpness * max(1.0 - radius * radius * sharpness, 0.0) : 0.0;
        cover += share * 4.0 / float(TAPS);
        strength += share * 4.0 / float(TAPS) * mix(0.62, 0.34, disc);
    }
    darkness = vec4(strength / max(cover, 1.0));
}
