// The patch of ground round the camera's target, beyond which it has faded away.
#include "view.glsl"
#include "corner.glsl"

uniform float radius;

out vec2 outward;  // from -1 to 1

void main() {
    outward = corner() * 2.0 - 1.0;
    gl_Position = projected(vec3(radius * outward.x, -ground_plane.w, radius * outward.y));
    gl_Position.z = 0.0;  // the clipping planes fit the things, not the ground
}
