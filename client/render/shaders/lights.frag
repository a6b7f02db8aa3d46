// A neon tube: a sharp core in a soft halo. A flat face is all middle, with no core.
in vec3 stroke;
in vec4 halo_paint;
in vec3 core_light;
out vec4 colour;

void main()
{
    float from_middle = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y));
    float core = saturate((0.25 - from_middle) / (fwidth(stroke.y) + 1e-4) + 0.5);
    colour = halo_paint * square(saturate(1.0 - from_middle)) + vec4(core_light * core, 0.0);
}
