/* levels TIMELINE.json: builds and plays the song's eight levels, and prints a line of JSON for each.
 * bench_levels.py runs it. */
#include <math.h>
#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/settings.h"
#include "common/level/level_json.h"
#include "common/level/road_frame.h"
#include "common/sim/bot.h"

enum { BUILDS = 3, SIGHT_MS = 1200, SIGHT_STEPS = 16 };
static const float EYE_BEHIND_METRES = 5, EYE_METRES = 2.5F, OBJECT_METRES = 0.5F;

typedef enum { PLAYER_BOT, PLAYER_IDLE, PLAYER_MASHER } Player;

static SimStatus play(const Level *level, Player player)
{
    Sim *sim = sim_new(level);
    if (player == PLAYER_BOT) bot_play(sim, level);
    if (player == PLAYER_MASHER) bot_mash(sim, level, 1);
    sim_finish(sim);
    SimStatus status = sim_status(sim);
    sim_free(sim);
    return status;
}

static bool is_in_the_open(const Level *level, const double point[3])
{
    RoadFrame frame = road_frame_at(level, -point[2]);
    double x = 0, y = 0;
    for (int axis = 0; axis < 3; axis++) {
        x += (point[axis] - frame.centre[axis]) * frame.right[axis];
        y += (point[axis] - frame.centre[axis]) * frame.up[axis];
    }
    if (level->mode == MODE_TUNNEL) return hypot(x, y) < level->tunnel.radius;
    return y >= 0 || fabs(x) * 1000 > level->rules.half_width_mm;
}

/* Whether a camera behind the player has a clear line to the object in time to answer it. */
static bool is_in_sight(const Level *level, const LevelObject *object)
{
    RoadFrame near =
        road_frame_at(level, level_distance_at(level, object->time_ms - SIGHT_MS) - EYE_BEHIND_METRES);
    RoadFrame far = road_frame_at(level, level_distance_at(level, object->time_ms));
    double eye[3], target[3];
    TunnelPoint on_face = tunnel_face_point(&level->tunnel, object->face, OBJECT_METRES);
    bool in_tunnel = level->mode == MODE_TUNNEL;
    road_frame_point(&near, 0, in_tunnel ? 0 : EYE_METRES, eye);
    road_frame_point(&far, in_tunnel ? on_face.x : road_lane_x(level, object->lane),
                     in_tunnel ? on_face.y : OBJECT_METRES, target);
    for (int step = 1; step < SIGHT_STEPS; step++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = eye[axis] + (target[axis] - eye[axis]) * step / SIGHT_STEPS;
        if (!is_in_the_open(level, point)) return false;
    }
    return true;
}

static bool report(const Timeline *timeline, LevelOpts opts, const LevelSettings *settings, Error *err)
{
    Level level = {0};
    int64_t build_us = INT64_MAX;
    for (int i = 0; i < BUILDS; i++) {
        level_release(&level);
        int64_t start_us = clock_thread_cpu_us();
        if (!level_build(timeline, &opts, settings, &level, err)) return false;
        int64_t took_us = clock_thread_cpu_us() - start_us;
        build_us = MIN(build_us, took_us);
    }
    int hidden = 0;
    LIST_EACH(object, &level.objects) hidden += !is_in_sight(&level, object);
    SimStatus bot = play(&level, PLAYER_BOT);
    char *json = level_to_json(&level);
    printf("{\"build_us\":%lld,\"hidden\":%d,\"bot_misses\":%d,\"bot\":%lld,\"idle\":%lld,\"mash\":%lld,"
           "\"level\":%s}\n",
           (long long)build_us, hidden, bot.misses, (long long)bot.score,
           (long long)play(&level, PLAYER_IDLE).score, (long long)play(&level, PLAYER_MASHER).score, json);
    free(json);
    level_release(&level);
    return true;
}

int main(int argc, char **argv)
{
    static Settings settings;
    settings_defaults(&settings);
    /* Failing would end an idle or mashed run early, and so flatter the scoring. */
    settings.level.no_fail = true;
    Error err = {ERROR_USAGE, "give one timeline, as JSON"};
    size_t size = 0;
    char *text = argc == 2 ? files_read(argv[1], 1U << 30, &size, &err) : NULL;
    Timeline timeline = {0};
    bool ok = text && timeline_from_json(text, size, &timeline, &err);
    for (unsigned i = 0; ok && i < MODE_COUNT * DIFFICULTY_COUNT; i++)
        ok = report(&timeline, (LevelOpts){.mode = i / DIFFICULTY_COUNT, .difficulty = i % DIFFICULTY_COUNT},
                    &settings.level, &err);
    timeline_release(&timeline);
    free(text);
    return ok ? 0 : error_report(&err);
}
