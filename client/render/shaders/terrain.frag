in vec2 cell;
in vec3 sight;
in vec3 shade;
in vec3 sunlight;
in vec4 neon;
out vec4 colour;

void main()
{
    // Facets that face the valley catch the sunset.
    vec3 normal = cross(dFdx(sight), dFdy(sight));
    float lit = saturate((abs(normal.x) - 0.8 * normal.z) * 1.3 / (dot(abs(normal), vec3(1.0)) + 1e-12));

    vec2 pixels = 1.0 / (fwidth(cell) + 1e-5), from_line = abs(fract(cell + 0.5) - 0.5);
    float grid = max(line_cover(from_line.x, 0.011, pixels.x), line_cover(from_line.y, 0.011, pixels.y));
    float halo = square(saturate(1.0 - 8.0 * min(from_line.x, from_line.y)));
    colour = opaque(shade + sunlight * lit + neon.rgb * (grid + halo * neon.a));
}
