layout(location = 0) in vec3 position;
layout(location = 1) in vec4 stroke_in; // along, across, half length, the core's share
layout(location = 2) in vec4 paint;
out vec3 stroke;
out vec4 halo_paint;
out vec3 core_light;

void main()
{
    stroke = stroke_in.xyz;
    float core = stroke_in.w, burn = max(max(paint.r, max(paint.g, paint.b)) - 1.0, 0.0);
    halo_paint = vec4(paint.rgb * exposure, paint.a) * (core > 0.0 ? (1.0 - core) * glow * 1.2 : 1.0);
    core_light = (paint.rgb + burn) * core * exposure;
    gl_Position = view_projection * vec4(position, 1.0);
}
