#include "client/play/run_setup.h"

#include "client/audio/tunes.h"
#include "client/song/loaded_song.h"
#include "client/store/runs.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/level/tutorial.h"
#include "common/sim/bot.h"
#include "common/sim/replay.h"

#define SANDBOX_MODE MODE_ROAD /* its sliders shape the road */

enum { SHORTEST_LEAD_IN_MS = 500, FIRST_LOOK_MS = 2500, SAME_SONG_MS = 1000 };

static bool read_replay(const RunSetupOpts *opts, RunSetup *setup, Error *err)
{
    setup->sim = replay_load(opts->replay, strlen(opts->replay), &setup->level, err);
    if (!setup->sim) return false;
    if (!setup->bytes || abs(setup->level.duration_ms - opts->song->level->duration_ms) < SAME_SONG_MS)
        return true;
    return error_set(err, ERROR_INVALID, "the replay is of another song: one of %.0f s, not %.0f s",
                     setup->level.duration_ms / 1000.0, opts->song->level->duration_ms / 1000.0);
}

/* A lesson, or the sandbox's road, which follows the loaded song if there is one. */
static bool build_stage(const RunSetupOpts *opts, RunSetup *setup, Error *err)
{
    GameConfig settings = *opts->settings;
    LevelOpts level = {.mode = opts->tutorial_mode, .tutorial = true};
    if (opts->kind == RUN_SANDBOX)
        level = (LevelOpts){.mode = SANDBOX_MODE, .difficulty = (Difficulty)settings.game.difficulty};
    settings.game.mode = (int)level.mode;
    if (setup->bytes) {
        SongView song = *opts->song;
        song.board_course = (BoardCourse){0};
        return song_make_level(&song, &settings, &setup->level, err);
    }
    tutorial_timeline(level.mode, &setup->tutorial);
    return level_build(&setup->tutorial, &level, &settings.level, &setup->level, err);
}

static bool build_level(const RunSetupOpts *opts, RunSetup *setup, Error *err)
{
    const SongView *song = opts->song;
    bool is_stage = opts->kind == RUN_TUTORIAL || opts->kind == RUN_SANDBOX;
    if (!is_stage && !setup->bytes) return error_set(err, ERROR_INVALID, "no song is loaded");
    if (!(is_stage ? build_stage(opts, setup, err)
                   : song_make_level(song, opts->settings, &setup->level, err)))
        return false;
    if (opts->kind == RUN_SANDBOX) setup->level.objects.count = 0;
    setup->sim = sim_new(&setup->level);
    if (!is_stage) {
        RunOrigin *origin = sim_origin(setup->sim);
        if (song->ref.identified) text_copy(origin->recording, sizeof origin->recording, song->ref.recording);
        origin->fix = song->board_course.level_json ? song->board_course.fix : song_beat_fix(&song->fixes);
        origin->practice = opts->kind == RUN_PRACTICE;
    }
    if (opts->kind == RUN_AUTOPLAY) bot_play(setup->sim, &setup->level);
    return true;
}

/* A course that the composer no longer makes is played from the level in one of its replays. */
static bool read_course(const RunSetupOpts *opts, RunSetup *setup, Error *err)
{
    if (!read_replay(opts, setup, err)) return false;
    RunOrigin origin = *sim_origin(setup->sim);
    origin.autoplay = false;
    sim_free(setup->sim);
    level_set_nudge(&setup->level, opts->song->fixes.level.nudge_ms);
    if (opts->song->ready) { /* the scenery is the song's present one, as its screen shows it */
        const Look *look = &opts->song->level->look;
        setup->level.look.world = look->world;
        setup->level.look.seed = look->seed;
        setup->level.look.hue_deg = look->hue_deg;
    }
    setup->sim = sim_new(&setup->level);
    *sim_origin(setup->sim) = origin;
    return true;
}

/* NULL unless the replay is of this level's course. */
static Sim *load_ghost(const char *replay, const Level *level)
{
    Level recorded = {0};
    Sim *ghost = replay ? replay_load(replay, strlen(replay), &recorded, NULL) : NULL;
    if (!ghost) return NULL;
    char its_course[COURSE_ID_SIZE], course[COURSE_ID_SIZE];
    course_identify(&recorded, its_course);
    course_identify(level, course);
    level_release(&recorded);
    sim_set_nudge(ghost, level->nudge_ms);
    if (text_equal(its_course, course)) return ghost;
    sim_free(ghost);
    return NULL;
}

const Sim *run_setup_renew_ghost(const RunSetupOpts *opts, const char *rival_replay, RunSetup *setup)
{
    if (setup->kind != RUN_PLAYER) return setup->ghost;
    sim_free(setup->ghost);
    setup->ghost = load_ghost(rival_replay, &setup->level);
    if (setup->ghost || !opts->settings->game.ghost) return setup->ghost;
    char *best =
        runs_replay(opts->store, runs_best(opts->store, opts->song->ref.recording, &setup->level).id);
    setup->ghost = load_ghost(best, &setup->level);
    free(best);
    return setup->ghost;
}

bool run_setup_make(const RunSetupOpts *opts, RunSetup *out, Error *err)
{
    RunSetup setup = {.kind = opts->kind};
    if (opts->song->ready && opts->kind != RUN_TUTORIAL) {
        setup.bytes = song_bytes_hold(opts->song->bytes);
        setup.song_gain = song_gain(opts->song);
    }
    bool ok = opts->kind == RUN_REPLAY ? read_replay(opts, &setup, err)
              : opts->replay           ? read_course(opts, &setup, err)
                                       : build_level(opts, &setup, err);
    if (!ok) {
        run_setup_release(&setup);
        return false;
    }
    *out = setup;
    return true;
}

void run_setup_release(RunSetup *setup)
{
    sim_free(setup->sim);
    sim_free(setup->ghost);
    level_release(&setup->level);
    timeline_release(&setup->tutorial);
    song_bytes_drop(setup->bytes);
    *setup = (RunSetup){0};
}

void run_setup_follow_nudge(RunSetup *setup, const SongView *song)
{
    int nudge_ms = song->fixes.level.nudge_ms;
    bool can_follow = song->ready && (setup->kind == RUN_PLAYER || setup->kind == RUN_AUTOPLAY);
    if (!can_follow || nudge_ms == setup->level.nudge_ms) return;
    level_set_nudge(&setup->level, nudge_ms);
    sim_set_nudge(setup->sim, nudge_ms);
    if (setup->ghost) sim_set_nudge(setup->ghost, nudge_ms);
}

int64_t run_setup_start_us(const RunSetup *setup)
{
    int64_t first_ms = setup->level.objects.count ? setup->level.objects.items[0].time_ms : FIRST_LOOK_MS;
    return MIN(first_ms - FIRST_LOOK_MS, -SHORTEST_LEAD_IN_MS) * US_PER_MS;
}

MixOpts run_setup_sound(const RunSetup *setup, int64_t from_us, bool click)
{
    MixOpts sound = {
        .bytes = setup->bytes, .from_us = from_us, .song_from_us = from_us, .song_gain = setup->song_gain};
    if (setup->kind == RUN_TUTORIAL) tunes_add_timeline(&sound.tones, &setup->tutorial);
    if (click) tunes_add_click_track(&sound.tones, &setup->level);
    return sound;
}
