uniform sampler2D image;  // from soften.frag
uniform vec2 used;  // the share of it that was drawn

in vec2 at;
out vec4 premultiplied;

const vec3 SHADE = vec3(0.07, 0.09, 0.15);

void main() {
    vec2 nudge = 0.5 / vec2(textureSize(image, 0));
    vec2 middle = clamp(at * used, 2.0 * nudge, used - 2.0 * nudge), other = vec2(nudge.x, -nudge.y);
    float darkness = textureLod(image, middle + nudge, 0.0).r + textureLod(image, middle - nudge, 0.0).r
                   + textureLod(image, middle + other, 0.0).r + textureLod(image, middle - other, 0.0).r;
    premultiplied = vec4(SHADE, 1.0) * 0.25 * darkness;
}
