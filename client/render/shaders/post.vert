// The uniforms pass through here for the reason given in scene.glsl.
uniform vec2 pixel_size;
uniform float strength;
out vec2 place;
flat out vec2 pixel;
flat out ivec2 last_pixel;
flat out float amount;

void main()
{
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    pixel = pixel_size;
    last_pixel = ivec2(1.0 / pixel_size - 0.5);
    amount = strength;
    gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
}
