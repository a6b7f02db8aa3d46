// The rock all round, and the pool on its floor. Each kick sends a ring of light down the veins in the rock.
VARYING vec3 sight, shade, lamplight;
VARYING vec4 on_rock;   // its place in the tile, how much it is pool, and the light in its veins
flat VARYING vec4 vein; // its colour, and the drift of the caustics

#ifdef VERTEX
void main()
{
    Station here = station(row() - 2, 8.0);
    float turn = float(column() % COLUMNS) / float(COLUMNS);
    vec3 position = wall_at(here.ahead, turn), centre = stretch_at(here.ahead).centre;
    float above_pool = position.y - centre.y + POOL_DEPTH;
    position += (random(here.id, column() % COLUMNS).xyz - 0.5) * vec3(9.0, 8.0, 10.0) * roughness *
                saturate(above_pool * 0.4);

    sight = position - eye;
    vec4 fog = fog_at(position, CAVE_FOG_METRES);
    float clear = (1.0 - fog.a) * ease(248.0, 200.0, here.ahead);
    shade = mix(fog.rgb, ground, clear) * exposure;
    lamplight = (crystal_light(here.ahead, turn) * 1.1 * passing(here.ahead + 8.0) + horizon * 0.16) * clear *
                exposure;
    float ring =
        kick.strength * bell((here.ahead - 20.0 - 240.0 * kick.age) / 14.0) * ease(0.34, 0.15, kick.age);
    on_rock = vec4(grid_share().x * 4.0, (mod(travel, 512.0) - position.z) / 64.0, 1.0 - saturate(above_pool),
                   (0.1 + 0.2 * tension + ring * ease(10.0, 45.0, here.ahead)) * clear);
    vein = vec4(secondary * exposure, fract(clock / 8.0));
    put(position);
}
#else
out vec4 colour;

void main()
{
    vec4 marks = texture(tile, on_rock.xy);
    vec3 normal = facet_normal(sight);
    float lit = saturate(0.72 - 0.7 * normal.z + 0.25 * normal.y + (marks.a - 0.5) * 0.8);
    vec3 rock = lamplight * (0.12 + lit * lit * 0.8) +
                vein.rgb * on_rock.w * saturate(1.0 - abs(marks.g - 0.5) * 55.0);
    float shimmer = marks.r * (0.25 + 1.5 * from_whole(marks.g * 4.0 + vein.a * 3.0));
    vec3 pool = (lamplight * 0.7 + vein.rgb * 0.12) * (0.4 + shimmer) + vein.rgb * on_rock.w * (0.4 + shimmer);
    colour = opaque(shade + mix(rock, pool, saturate(on_rock.z * 8.0 - 6.5)));
}
#endif
