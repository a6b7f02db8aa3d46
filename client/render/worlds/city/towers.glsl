// The rows are the foot, a ledge's two edges, the eaves and the tip. The bass turns on more windows, and each
// kick sends a band of light up the walls.
VARYING vec4 facade; // the side, metres above the road, the row, and the depth in the street's glow
VARYING vec3 air;
flat VARYING vec4 windows; // how many a side, their share of the width and of the height, and the share lit
flat VARYING vec3 wall, lamp, neon;
flat VARYING vec4 marks; // the tower's number, the height and strength of the kick's band, and the fog

#ifdef VERTEX
void main()
{
    Tower built = tower(copy());
    vec4 style = random(built.id, 3);
    float top = mix(-30.0, built.top, built.shown), ledge = mix(-25.0, top, 0.6 + 0.36 * style.x);
    float tip = top + (style.y > 0.75 ? 0.25 * (top + 30.0) : 0.0);
    float height = row() == 0 ? -75.0 : row() < 3 ? min(ledge, top - 2.0) : row() == 3 ? top : tip;
    float width = row() < 2 ? 1.0 : row() < 4 ? 0.5 + 0.35 * style.z : 0.0;
    vec3 position =
        lathe(1.414 * width, height, 0.125) * vec3(built.half_size.x, 1.0, built.half_size.y) + built.foot;

    vec4 fog = fog_at(built.foot, 330.0);
    float clear = (1.0 - fog.a) * built.shown,
          lights = sqrt(clear) * passing(-built.foot.z - 12.0) * exposure;
    facade = vec4(column(), height, row(), (6.0 - height) / 75.0);
    air = air_colour(sky_place(position - eye)) * exposure;
    wall = (ground + horizon * 0.1) * clear * exposure;
    windows = vec4(floor(6.0 + 6.0 * style.w), built.roll.x < 0.3 ? 0.5 : 0.3,
                   built.roll.x > 0.85 ? 0.44 : 0.24, 0.1 + 0.25 * built.roll.y + 0.16 * bass + 0.1 * heat);
    lamp = mix(sun_top, secondary, built.roll.z < 0.55 ? 0.05 : 0.8) * lights * 0.85;
    neon = (built.roll.w < 0.6 ? secondary : sun_bottom) * lights * (built.roll.y > 0.55 ? 1.2 : 0.35);
    // On a near tower the band is as large as a flash, so it is fainter there.
    float band = kick.strength * ease(0.34, 0.1, kick.age) * mix(0.3, 1.0, ease(50.0, 130.0, -built.foot.z));
    marks = vec4(built.id & 1023, -15.0 + 230.0 * kick.age, band, 1.0 - clear);
    put(position);
}
#else
out vec4 colour;

void main()
{
    vec2 cell = vec2(facade.x * windows.x, facade.y / 2.3 + 40.0), pixel = fwidth(cell) + 1e-4,
         pixels = 1.0 / pixel;
    float upright = step(fract(facade.z * 0.5), 0.5), sharp = saturate(1.6 - 1.8 * max(pixel.x, pixel.y));

    // Offices are lit in runs along a floor. Too far off to tell apart, windows blend to their mean.
    int floor_id = int(cell.y) + int(marks.x) * 128;
    vec4 roll = dice(int(cell.x), floor_id);
    float lit =
        step(0.5 * roll.x + 0.5 * dice(int(cell.x * 0.25), floor_id).y, windows.w) * (0.4 + 0.6 * roll.z);
    vec2 inside = clamp((windows.yz - abs(fract(cell) - 0.5)) * pixels + 0.5, 0.0, 1.0);
    float band = marks.z * saturate(1.0 - abs(facade.y - marks.y) * 0.12);
    float glass = mix(windows.y * windows.z * 4.0, inside.x * inside.y, sharp) * upright;
    lit = mix(windows.w * 0.5, lit, saturate(1.5 - 0.8 * pixel.y));

    // Neon runs up the corners and round the ledges, and floodlights wash the top storeys.
    float corner = line_cover(from_whole(facade.x), 0.012, pixels.x * windows.x);
    float rim = saturate(1.3 - from_whole(facade.z) / (fwidth(facade.z) + 1e-5) * 0.8) * step(0.5, facade.z);
    float crown = step(2.0, facade.z) * square(saturate(facade.z - 2.0)) * 0.22 * upright;
    float facing = 0.55 + 0.9 * step(fract(facade.x * 0.5), 0.5);
    vec3 light = wall * facing * (0.8 + 0.7 * glass) + lamp * glass * lit +
                 neon * (max(0.7 * corner, rim) + crown + band * (0.08 + 0.5 * glass));
    colour = opaque(mix(light + air * marks.w, air, square(saturate(facade.w))));
}
#endif
