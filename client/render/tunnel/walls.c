#include "client/render/tunnel/parts.h"
#include "client/render/tunnel/tunnel.h"

enum { ROWS = 40, ROW_METRES = 3, RIB_METRES = 80 };

float tunnel_corner_radius(const Scene *scene)
{
    return hypotf(scene->level->tunnel.radius, scene->level->tunnel.face_width / 2);
}

void tunnel_add_rib(const Scene *scene, double distance, Pen pen)
{
    Basis frame = scene_frame(scene, distance);
    pen.light = rgb_scale(pen.light, scene_presence(scene, distance));
    shapes_ring(scene->lights, &frame, tunnel_corner_radius(scene), TUNNEL_FACES, pen);
}

/* Rows run from far to near, since through a bend one wall is seen behind another. */
static void mesh_glass(const Scene *scene, Surface *surface)
{
    surface->row_count = ROWS;
    for (int row = 0; row <= ROWS; row++) {
        SurfaceRow cut = surface_row(scene, ROWS - row, ROW_METRES);
        vec3s corners[TUNNEL_FACES];
        /* The far end is closed, or a bright world would show through behind the notes. */
        shapes_polygon(&cut.frame, row ? tunnel_corner_radius(scene) : 0, TUNNEL_FACES, corners);
        for (int column = 0; column <= TUNNEL_FACES; column++) {
            SurfaceVertex *vertex = &surface->rows[row][column];
            *vertex = cut.vertex;
            vertex->across = (float)column;
            vertex->position = corners[column % TUNNEL_FACES];
        }
    }
}

static void add_beat_ribs(const Scene *scene)
{
    const Level *level = scene->level;
    size_t end = level_beat_from(level, level_time_at(level, scene->distance + RIB_METRES));
    for (size_t i = level_beat_from(level, scene->now_ms - 400); i < end; i++) {
        const LevelBeat *beat = &level->beats.items[i];
        double distance = level_distance_at(level, beat->time_ms);
        Atmosphere air = scene_air_at(scene, beat->time_ms);
        float ahead = (float)(distance - scene->distance);
        bool bar = beat->bar_position == 1;
        /* Far ribs crowd together, and would drown the platforms. */
        float gain = (bar ? 0.62f : 0.45f) * mix(1, 0.16f, ease(5, 55, ahead)) * ease(RIB_METRES, 55, ahead);
        /* A near one sweeps much of the screen, which in a fast song would add up to flashing. */
        gain *= mix(0.4f, 1, ease(-1, 6, ahead));
        Rgb colour =
            bar ? rgb_mix(air.palette.primary, air.palette.sun_top, 0.5f * air.release) : air.palette.primary;
        tunnel_add_rib(scene, distance, neon(colour, gain, bar ? 0.04f : 0.02f));
    }
}

/* Through a drop, comets run down the corners toward the player. */
static void add_comets(const Scene *scene)
{
    enum { LAP_METRES = 48, COMETS = 2 * TUNNEL_FACES };
    Rgb colour = scene->air.palette.sun_top;
    for (int i = 0; i < COMETS; i++) {
        float ahead = LAP_METRES * (1 - cycle(scene->distance * 1.7 + i * 21, LAP_METRES)) - 8;
        float angle = TURN * ((float)i + 0.5f) / TUNNEL_FACES,
              gain = scene->air.release * ease(36, 14, ahead);
        vec3s ends[2];
        for (int end = 0; end < 2; end++) {
            Basis corner = basis_rolled(scene_frame(scene, scene->distance + ahead + 7 * end + 3), angle);
            ends[end] = basis_point(&corner, 0, -tunnel_corner_radius(scene), 0);
        }
        shapes_line(scene->lights, ends[0], ends[1],
                    tailed(neon(colour, 0.7f * gain * ease(-8, -3, ahead), 0.035f)));
    }
}

void tunnel_add(const Scene *scene, Surface *surface)
{
    mesh_glass(scene, surface);
    add_beat_ribs(scene);
    add_comets(scene);
    /* The player's own plane: a platform's rib meets this one on its beat. */
    tunnel_add_rib(scene, scene->distance, neon(WHITE, 0.3f, 0.012f));
    platforms_add(scene);
    runner_add(scene);
    if (scene->ghost) {
        Scene haunted = scene_of_ghost(scene);
        runner_add(&haunted);
    }
    cues_add(scene); /* last, so that nothing covers them */
}
