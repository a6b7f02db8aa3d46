in vec2 cell;
in vec3 sight;
in vec4 fog;
in float altitude;
out vec4 colour;

void main()
{
    vec3 normal = normalize(cross(dFdx(sight), dFdy(sight)));
    // Facets that face the valley catch the sunset.
    float lit = saturate(abs(normal.x) * 0.9 - normal.z * 0.9);
    vec3 surface = ground + horizon * lit * (0.07 + 0.26 * altitude);
    surface += sun_bottom * sun_streak(sight) * saturate(fog.a * 5.0 + 0.1) * 0.3 * square(square(normal.y));

    vec2 pixel = fwidth(cell) + 1e-5, from_line = abs(fract(cell + 0.5) - 0.5);
    float grid = max(line_cover(from_line.x, 0.014, pixel.x), line_cover(from_line.y, 0.014, pixel.y));
    float halo = square(saturate(1.0 - 7.0 * min(from_line.x, from_line.y)));
    vec3 neon = mix(secondary, sun_top, saturate(altitude - 0.45));
    surface += neon * (grid * (0.85 + 0.5 * pulse * bass) + halo * 0.12 * glow);
    colour = vec4(mix(surface, fog.rgb, fog.a) * exposure, 1.0);
}
