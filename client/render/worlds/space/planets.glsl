// The planet and two moons, each a fan that its fragments round into a globe.
VARYING vec2 disc; // with y along its axis
flat VARYING vec3 light_way, pale, deep, atmosphere;
flat VARYING vec3 look; // how far it has spun, 1 for a moon, and where in the tile its bands are

#ifdef VERTEX
void main()
{
    vec4 roll = random(copy(), 5);
    vec3 body = copy() == 0
                    ? landmark
                    : vec3(landmark.x * (copy() == 1 ? -1.5 : 0.3) + 0.1 * roll.x,
                           copy() == 1 ? -0.22 * roll.y : 0.3, (copy() == 1 ? 0.05 : 0.015) + 0.03 * roll.z);
    disc = circle(grid_share().x) * 1.16 * float(row());
    light_way = vec3(turned(to_star().xy, -planet_tilt()), to_star().z);
    // From the tunnel it is seen through a stream of dark things, and at full brightness it would flash.
    pale = sun_top * exposure * mix(0.95, 0.66, enclosed);
    deep = mix(sun_bottom, horizon, copy() == 0 ? 0.0 : 0.7) * exposure * mix(0.8, 0.62, enclosed);
    atmosphere = mix(sun_bottom, secondary, 0.5) * exposure * (copy() == 0 ? 1.0 : 0.3);
    look = vec3(fract(clock / 256.0) + roll.w, min(copy(), 1), roll.y);
    put(sky_point(body.xy + turned(disc, planet_tilt()) * body.z, 1400.0));
}
#else
out vec4 colour;

void main()
{
    float from_middle = length(disc), cover = saturate((1.0 - from_middle) / fwidth(disc.y) * 1.2);
    vec3 normal = vec3(disc, sqrt(saturate(1.0 - from_middle * from_middle)));
    vec4 marks = texture(tile, vec2(normal.x / (1.0 + normal.z) * 0.45 + look.x,
                                    (normal.y + 0.22 * normal.z) * 0.36 + look.z));
    float facing = dot(normal, light_way), day = ease(-0.18, 0.75, facing + look.y * (marks.a - 0.5));
    vec3 surface = mix(deep, pale, mix(marks.r * 0.85, marks.b, look.y)) * (0.7 + 0.3 * marks.r) * day +
                   deep * 0.06 * (0.5 + marks.r);
    float limb = square(saturate(1.0 - abs(from_middle - 0.995) * (from_middle < 0.995 ? 3.5 : 9.0)));
    colour = vec4(surface * cover + atmosphere * limb * limb * (0.15 + 0.8 * saturate(facing + 0.3)), cover);
}
#endif
