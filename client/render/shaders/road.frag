in vec4 place;
in vec3 neon;
in vec3 sheen;
in float clear;
out vec4 colour;

void main()
{
    // Across the road in half widths; the lanes part at a third.
    float side = abs(place.x) / road_half_width, along = place.y;
    float side_pixel = fwidth(place.x) / road_half_width + 1e-5, along_pixel = fwidth(along) + 1e-5;

    float dash = saturate((from_whole(along / 4.0) - 0.2) * 4.0 / along_pixel + 0.5);
    float light = line_cover(abs(side - 0.33), 0.007, side_pixel) * (0.2 + 0.4 * dash);
    light += square(square(square(side))) * (0.24 + 0.1 * pulse) * glow;

    // Slanted kerb stripes, which widen through a build and into the drop.
    float kerb = saturate((side - 0.94 + 0.06 * max(place.z, place.w)) / side_pixel);
    float slant = from_whole(along / 2.0 + side * 3.0);
    light += kerb * mix(saturate((slant - 0.25) * 2.0 / along_pixel + 0.5), 0.5, saturate(along_pixel - 0.4)) * 0.3;

    colour = vec4(finish(sheen + neon * light * clear), 1.0);
}
