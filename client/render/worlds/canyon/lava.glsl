// The bass melts more of the crust, and each kick sends a surge of heat down the river.
VARYING vec2 flow;
VARYING vec3 haze;
VARYING vec3 state; // its warmth, how clearly it is seen, and how much its pattern shows
flat VARYING vec3 deep, pale;

#ifdef VERTEX
void main()
{
    Station here = station(row() - 2, 8.0);
    Stretch stretch = stretch_at(here.ahead);
    float across = grid_share().x * 2.0 - 1.0, along = here.ahead + mod(travel, 512.0);
    vec3 position =
        stretch.centre + vec3(across * (bank_at(stretch, here.id, sign(across)) + 8.0), -LAVA_DEPTH, 0.0);
    flow = vec2((position.x - stretch.centre.x) / 44.0, along / 64.0 + fract(clock / 32.0));
    vec4 fog = fog_at(position, CANYON_FOG_METRES * 1.2);
    float clear = (1.0 - fog.a) * ease(330.0, 260.0, here.ahead);
    float surge =
        kick.strength * bell((here.ahead - 30.0 - 260.0 * kick.age) / 20.0) * ease(0.34, 0.15, kick.age);
    // Close by, its bright pools would rush past as flashes, so there they are evened out.
    state = vec3(0.1 * bass + 0.03 * stretch.release + 0.1 * surge + 0.22 * ease(20.0, 160.0, here.ahead) +
                     0.08 * across * across,
                 clear * passing(here.ahead), mix(0.3, 1.0, ease(12.0, 50.0, here.ahead)));
    haze = mix(fog.rgb, ground, clear) * exposure;
    deep = sun_bottom * exposure;
    pale = sun_top * exposure * 1.15;
    put(position);
}
#else
out vec4 colour;

void main()
{
    vec2 crust = texture(tile, flow).rg;
    float crack = 1.0 - crust.x, melted = crust.y + state.x - 0.56;
    float warmth = crack * crack * (0.6 + 0.9 * melted) + max(melted, 0.0) * 1.0 + 0.04;
    colour = opaque(haze + molten(mix(0.22, warmth, state.z), deep, pale) * state.y);
}
#endif
