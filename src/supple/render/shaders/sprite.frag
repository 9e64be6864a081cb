uniform sampler2D image;
uniform float cutoff;

in vec2 texel;
out vec4 premultiplied;

void main() {
    premultiplied = texture(image, texel);
    if (premultiplied.a < cutoff) discard;
}
