// A neon tube: a sharp core in a soft halo. A flat face is all middle.
in vec4 stroke;
in vec4 paint;
out vec4 colour;

void main()
{
    float out_from_middle = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y));
    float core = saturate((0.25 - out_from_middle) / (fwidth(out_from_middle) + 1e-4) + 0.5);
    float halo = square(saturate(1.0 - out_from_middle));
    float amount = mix(halo, core, stroke.w);
    colour = vec4(finish(paint.rgb * amount), paint.a * amount);
}
