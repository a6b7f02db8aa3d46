uniform sampler2D clouds;
in vec3 sight;
out vec4 colour;

void main()
{
    float elevation = dot(sight, sky_up);
    vec3 sky = sky_colour(sight, elevation);
    // A layer overhead, seen in perspective and lit from below.
    vec2 overhead = vec2(dot(sight, sky_right) * 0.13, 0.42) / (abs(elevation) + 0.16);
    float cloud = textureLod(clouds, overhead + vec2(cloud_drift, 2.0 * cloud_drift), 0.0).r;
    sky += cloud * saturate(elevation * 14.0) * (0.42 * sky + 0.05 * sun_bottom);
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    colour = vec4(sky * exposure + grain / 255.0, 1.0);
}
