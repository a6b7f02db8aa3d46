#include "client/render/tunnel/parts.h"
#include "client/render/tunnel/tunnel.h"

enum { ROWS = 48, ROW_METRES = 3 };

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
        shapes_polygon(&cut.frame, tunnel_corner_radius(scene), TUNNEL_FACES, corners);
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
    size_t end = level_beat_from(level, level_time_at(level, scene->distance + SCENE_SIGHT_METRES));
    for (size_t i = level_beat_from(level, scene->now_ms - 400); i < end; i++) {
        const LevelBeat *beat = &level->beats.items[i];
        double distance = level_distance_at(level, beat->time_ms);
        Atmosphere air = atmosphere_at(level, beat->time_ms, scene->video);
        bool bar = beat->bar_position == 1;
        /* Far ribs crowd together, and would drown the platforms. */
        float gain = (bar ? 1.2f : 0.7f) * mix(1, 0.16f, ease(5, 55, (float)(distance - scene->distance)));
        Rgb colour =
            bar ? rgb_mix(air.palette.primary, air.palette.sun_top, 0.5f * air.release) : air.palette.primary;
        tunnel_add_rib(scene, distance, neon(colour, gain, bar ? 0.04f : 0.02f));
    }
}

/* Brackets in the corners of the player's own plane: a platform's rib meets them on its beat. */
static void add_sights(const Scene *scene)
{
    Basis frame = scene_frame(scene, scene->distance);
    vec3s corners[TUNNEL_FACES];
    shapes_polygon(&frame, tunnel_corner_radius(scene), TUNNEL_FACES, corners);
    for (int i = 0; i < TUNNEL_FACES; i++) {
        vec3s before = corners[(i + TUNNEL_FACES - 1) % TUNNEL_FACES],
              after = corners[(i + 1) % TUNNEL_FACES];
        vec3s bracket[] = {glms_vec3_lerp(corners[i], before, 0.13f), corners[i],
                           glms_vec3_lerp(corners[i], after, 0.13f)};
        shapes_path(scene->lights, bracket, COUNT_OF(bracket), neon(WHITE, 0.8f, 0.018f));
    }
}

void tunnel_add(const Scene *scene, Surface *surface)
{
    mesh_glass(scene, surface);
    add_beat_ribs(scene);
    add_sights(scene);
    platforms_add(scene);
    runner_add(scene);
}
