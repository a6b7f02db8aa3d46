// A dome, finest at the horizon ahead, so that the gradient can be left to interpolation. Below its rim the
// picture is cleared to the colour that sky_colour has there.
const int COLUMNS = 24, ROWS = 22, HORIZON_ROW = 6;
out vec3 sky;
out vec3 cloud_light;
out vec2 overhead;

void main()
{
    vec2 cell = vec2(gl_VertexID % (COLUMNS + 1) - COLUMNS / 2, gl_VertexID / (COLUMNS + 1) - HORIZON_ROW) /
                vec2(COLUMNS / 2, ROWS - HORIZON_ROW);
    vec2 angle = cell * (0.22 + 0.78 * cell * cell) * vec2(3.14159265, 1.57079633);
    vec3 bearing = sky_forward * cos(angle.x) + sky_right * sin(angle.x);
    vec3 direction = sky_up * sin(angle.y) + bearing * cos(angle.y);
    sky = sky_colour(direction) * exposure;
    // A layer overhead, seen in perspective and lit from below.
    overhead = vec2(angle.x * 0.16, 0.42) / (abs(angle.y) + 0.15) + vec2(cloud_drift, 2.0 * cloud_drift);
    cloud_light = saturate(angle.y * 14.0) * (0.4 * sky + 0.09 * sun_bottom * exposure);
    gl_Position = view_projection * vec4(eye + direction * 2400.0, 1.0);
}
