in vec2 disc;
in float elevation;
out vec4 colour;

void main()
{
    float pixel = length(fwidth(disc)) * 0.75;
    float cover = saturate((1.0 - length(disc)) / pixel);
    // Gaps slide down and widen as they go.
    const float STRIPES = 6.5;
    float gap = (0.5 - disc.y) * 0.2;
    cover *= saturate((from_whole(disc.y * STRIPES + stripe_drift) - gap) / (pixel * STRIPES) + 0.5);
    cover *= saturate(elevation * 30.0 + 0.3);
    vec3 light = mix(sun_bottom, sun_top, smoothstep(-0.5, 0.85, disc.y));
    colour = vec4(light * exposure * cover, cover);
}
