in vec2 disc;
in vec3 light;
in float stripes;
in float above_haze;
out vec4 colour;

void main()
{
    float pixels = 1.0 / length(vec2(dFdx(disc.y), dFdy(disc.y)));
    float cover = saturate((1.0 - length(disc)) * pixels) * saturate(above_haze);
    // Gaps slide down and widen as they go.
    float lit = 1.0 - line_cover(from_whole(stripes), (0.52 - disc.y) * 0.22, pixels / 6.0);
    colour = vec4(light * lit, 0.45 + 0.55 * lit) * cover;
}
