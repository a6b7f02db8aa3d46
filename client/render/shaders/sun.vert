out vec2 disc;
out vec3 light;
out float stripes;
out float above_haze;

void main()
{
    disc = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * 1.02;
    vec3 direction = sun + sun_radius * (disc.x * sky_right + disc.y * cross(sky_right, sun));
    light = mix(sun_bottom, sun_top, disc.y * 0.62 + 0.36) * exposure * 1.08;
    stripes = disc.y * 6.0 + stripe_drift;
    above_haze = dot(direction, sky_up) * 45.0;
    gl_Position = view_projection * vec4(eye + direction * 2000.0, 1.0);
}
