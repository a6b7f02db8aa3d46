#include "client/play/stage.h"

#include "client/audio/tunes.h"
#include "client/song/song.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/level/tutorial.h"
#include "common/sim/bot.h"
#include "common/sim/replay.h"

enum { SHORTEST_LEAD_IN_MS = 500, FIRST_LOOK_MS = 2500, SAME_SONG_MS = 1000 };

static bool read_replay(const StageOpts *opts, Stage *stage, Error *err)
{
    stage->sim = replay_load(opts->replay, strlen(opts->replay), &stage->level, err);
    if (!stage->sim) return false;
    if (!stage->bytes || abs(stage->level.duration_ms - opts->song->level->duration_ms) < SAME_SONG_MS)
        return true;
    return error_set(err, ERROR_INVALID, "the replay is of another song: one of %.0f s, not %.0f s",
                     stage->level.duration_ms / 1000.0, opts->song->level->duration_ms / 1000.0);
}

static bool build_level(const StageOpts *opts, Stage *stage, Error *err)
{
    const GameSettings *game = &opts->settings->game;
    LevelOpts *level = &stage->level_opts;
    *level = (LevelOpts){.mode = (LevelMode)game->mode, .difficulty = (Difficulty)game->difficulty};
    if (opts->kind == RUN_TUTORIAL) *level = (LevelOpts){.mode = opts->tutorial_mode, .tutorial = true};
    if (opts->kind == RUN_SANDBOX) level->mode = MODE_ROAD;
    if (stage->bytes)
        level->fixes = opts->song->fixes.level;
    else if (opts->kind == RUN_TUTORIAL || opts->kind == RUN_SANDBOX)
        tutorial_timeline(level->mode, &stage->tutorial);
    else
        return error_set(err, ERROR_INVALID, "no song is loaded");
    stage->tuning = opts->settings->level;
    if (!level_build(stage->bytes ? opts->song->timeline : &stage->tutorial, level, &stage->tuning,
                     &stage->level, err))
        return false;
    if (opts->kind == RUN_SANDBOX) stage->level.objects.count = 0;
    stage->sim = sim_new(&stage->level);
    if (opts->kind == RUN_AUTOPLAY) bot_play(stage->sim, &stage->level);
    return true;
}

static bool has_same_course(const Level *a, const Level *b)
{
    if (a->objects.count != b->objects.count) return false;
    for (size_t i = 0; i < a->objects.count; i++) {
        const LevelObject *left = &a->objects.items[i], *right = &b->objects.items[i];
        if (left->time_ms - a->nudge_ms != right->time_ms - b->nudge_ms || left->face != right->face ||
            left->lane != right->lane)
            return false;
    }
    return true;
}

/* A best run on a course that a fix or a newer analyser has since changed can be watched, but not raced. */
static void summon_ghost(const StageOpts *opts, Stage *stage)
{
    char *replay = player_store_replay(opts->store, opts->song->best.id);
    Level level = {0};
    Sim *ghost = replay ? replay_load(replay, strlen(replay), &level, NULL) : NULL;
    if (ghost && has_same_course(&level, &stage->level)) {
        stage->ghost = ghost;
        sim_set_nudge(ghost, stage->level.nudge_ms);
    } else {
        sim_free(ghost);
    }
    level_release(&level);
    free(replay);
}

bool stage_make(const StageOpts *opts, Stage *out, Error *err)
{
    Stage stage = {.kind = opts->kind};
    if (opts->song->ready && opts->kind != RUN_TUTORIAL) {
        stage.bytes = song_bytes_hold(opts->song->bytes);
        stage.song_gain = song_gain(opts->song);
    }
    if (!(opts->kind == RUN_REPLAY ? read_replay(opts, &stage, err) : build_level(opts, &stage, err))) {
        stage_release(&stage);
        return false;
    }
    if (opts->kind == RUN_PLAYER && opts->settings->game.ghost) summon_ghost(opts, &stage);
    *out = stage;
    return true;
}

void stage_release(Stage *stage)
{
    sim_free(stage->sim);
    sim_free(stage->ghost);
    level_release(&stage->level);
    timeline_release(&stage->tutorial);
    song_bytes_drop(stage->bytes);
    *stage = (Stage){0};
}

void stage_follow_nudge(Stage *stage, const SongView *song)
{
    int nudge_ms = song->fixes.level.nudge_ms;
    bool can_follow = song->ready && (stage->kind == RUN_PLAYER || stage->kind == RUN_AUTOPLAY);
    if (!can_follow || nudge_ms == stage->level.nudge_ms) return;
    stage->level_opts.fixes.nudge_ms = nudge_ms;
    Level level;
    if (!level_build(song->timeline, &stage->level_opts, &stage->tuning, &level, NULL)) return;
    level_release(&stage->level);
    stage->level = level;
    sim_set_nudge(stage->sim, nudge_ms);
    if (stage->ghost) sim_set_nudge(stage->ghost, nudge_ms);
}

int64_t stage_start_us(const Stage *stage)
{
    int64_t first_ms = stage->level.objects.count ? stage->level.objects.items[0].time_ms : FIRST_LOOK_MS;
    return MIN(first_ms - FIRST_LOOK_MS, -SHORTEST_LEAD_IN_MS) * US_PER_MS;
}

MixOpts stage_sound(const Stage *stage, int64_t from_us, bool click)
{
    MixOpts sound = {
        .bytes = stage->bytes, .from_us = from_us, .song_from_us = from_us, .song_gain = stage->song_gain};
    if (stage->kind == RUN_TUTORIAL) tunes_add_timeline(&sound.tones, &stage->tutorial);
    if (click) tunes_add_click_track(&sound.tones, &stage->level);
    return sound;
}
