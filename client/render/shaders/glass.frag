in vec2 place;
in vec3 gains;
in vec3 neon;
in vec4 tint;
out vec4 colour;

void main()
{
    float from_corner = from_whole(place.x), along = place.y;
    float across_pixel = fwidth(place.x) + 1e-5, along_pixel = fwidth(along) + 1e-5;

    float light = line_cover(from_corner, 0.006, across_pixel) * 1.05;
    light += square(square(1.0 - 2.0 * from_corner)) * gains.x;

    // Each face is a row of panes, lit from their far edge. In a build they become chevrons that point on.
    float pane = fract(along / 6.0 - from_corner * gains.y * 1.6);
    float inside = saturate((from_corner - 0.05) / across_pixel);
    inside *= saturate((0.98 - pane) * 6.0 / along_pixel) * saturate(1.5 - 0.5 * along_pixel);
    light += inside * pane * pane * (1.0 + 1.5 * square(square(pane * pane))) * gains.z;

    colour = vec4(tint.rgb + neon * light, tint.a);
}
