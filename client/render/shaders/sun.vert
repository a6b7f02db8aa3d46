out vec2 disc;
out float elevation;

void main()
{
    disc = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * 1.02;
    vec3 direction = sun + sun_radius * (disc.x * sky_right + disc.y * cross(sky_right, sun));
    elevation = dot(direction, sky_up);
    gl_Position = view_projection * vec4(eye + direction * 2000.0, 1.0);
}
