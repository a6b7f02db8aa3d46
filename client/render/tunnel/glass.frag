in vec2 place;
in vec3 gains;
in vec3 neon;
in vec4 tint;
out vec4 colour;

void main()
{
    float from_corner = from_whole(place.x), along = place.y;
    vec2 pixel = fwidth(place) + 1e-5, pixels = 1.0 / pixel;

    float light = line_cover(from_corner, 0.006, pixels.x) * 1.05;
    light += square(square(1.0 - 2.0 * from_corner)) * gains.x;

    // Each face is a row of panes, lit from their far edge. In a build they become chevrons that point on.
    float pane = fract(along / 6.0 - from_corner * gains.y * 1.6);
    float inside = saturate((from_corner - 0.05) * pixels.x);
    inside *= saturate((0.98 - pane) * 6.0 * pixels.y) * saturate(1.5 - 0.5 * pixel.y);
    light += inside * pane * pane * (1.0 + 1.5 * square(square(pane * pane))) * gains.z;

    // The light also hides what is behind it. Added to a bright sky, it would flash as it sweeps past.
    colour = vec4(tint.rgb + neon * light, mix(tint.a, 1.0, saturate(light)));
}
