in vec4 place;
in vec3 neon;
in vec4 tint;
out vec4 colour;

void main()
{
    float from_corner = from_whole(place.x), along = place.y;
    float across_pixel = fwidth(place.x) + 1e-5, along_pixel = fwidth(along) + 1e-5;

    float light = line_cover(from_corner, 0.008, across_pixel) * (1.1 + 0.5 * pulse);
    light += square(square(1.0 - 2.0 * from_corner)) * 0.17 * glow;

    // A build lines the walls with chevrons that point on.
    float chevron = from_whole(along / 3.0 - from_corner * 0.9) * 3.0;
    light += line_cover(chevron, 0.05, along_pixel + across_pixel * 2.7) * place.z * 0.42;

    // A drop runs dashes of light beside each corner.
    float dash = fract(along / 12.0 + floor(place.x + 0.5) * 0.375 + flow);
    light += line_cover(abs(from_corner - 0.075), 0.016, across_pixel) * square(1.0 - dash) * place.w * 1.2;

    colour = vec4(finish(tint.rgb + neon * light), tint.a);
}
