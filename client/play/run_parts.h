/* run_parts.h: what the files behind run.h share. */
#pragma once

#include "client/input/controls.h"
#include "client/play/practice.h"
#include "client/play/run.h"
#include "client/play/run_setup.h"
#include "common/base/clock.h"
#include "common/sim/lesson.h"
#include "common/sim/seek.h"

struct Run {
    RunOpts parts;
    GameView *game;
    RunView *view;
    RunSetupOpts request;
    char *replay;
    RunSetup setup;
    Controls controls;
    LessonProgress lesson;
    Practice practice;
    int practice_speed_percent; /* kept from one passage and song to the next */
    SimSeeker *seeker;
    Music *music;
    int64_t song_us;                  /* what has been heard, and played up to */
    int64_t input_us, input_delay_us; /* the last press, and how late presses have been arriving */
    int64_t refilled_bytes;
    int64_t updated_us; /* by clock_now_us */
    bool has_started_again;
};

static inline bool is_live(const Run *run)
{
    return run->view->phase == PHASE_PLAYING || run->view->phase == PHASE_COUNT_IN;
}

static inline bool takes_input(const Run *run)
{
    return run->setup.kind == RUN_PLAYER || run->setup.kind == RUN_TUTORIAL ||
           run->setup.kind == RUN_PRACTICE;
}

/* How much of the song goes by in that much real time. */
static inline int64_t at_speed_us(const Run *run, int64_t real_us)
{
    return real_us * run->view->speed_percent / 100;
}

static inline int64_t audio_offset_us(const Run *run)
{
    return at_speed_us(run, run->parts.settings->game.audio_offset_ms * US_PER_MS);
}

/* run.c */
void run_play(Run *run, int64_t song_us, int64_t drawn_us);
void run_resume(Run *run);
void run_pause(Run *run, PauseCause cause);
bool run_set_up(Run *run);
void run_make_request(Run *run, RunKind kind, LevelMode mode, char *replay);
void run_drop_helpers(Run *run);
void run_move_to(Run *run, int64_t song_us);
void run_play_from(Run *run, int64_t song_us);

/* run_music.c */
void run_start_music(Run *run, bool count_in);

/* run_input.c */
void run_catch_up_controls(Run *run);
void run_take_input(Run *run, const DeviceInput *input);

/* run_practice.c */
void run_start_lap(Run *run);
void run_practise(Run *run, Passage passage);
void run_restart_lap(Run *run);
void run_seek(Run *run, int64_t song_ms, bool hold_still);
void run_change_speed(Run *run, int percent);
