/* Runs that jump about in the song or change its speed: practice laps and replays. */
#include "client/play/run_parts.h"

#include "common/base/maths.h"

enum { FASTEST_PERCENT = 200 };

static void prepare_lap(Run *run)
{
    practice_start_lap(&run->practice, run->setup.sim, run->view->speed_percent);
    run_move_to(run, run->practice.start_ms * US_PER_MS);
}

void run_start_lap(Run *run)
{
    prepare_lap(run);
    run->practice.has_started = true;
    run_play_from(run, run->song_us);
}

/* A run that is there gives its level, which may be of an old course or a friend's, and is not stored. */
static bool begin_practice(Run *run)
{
    RunSetup *setup = &run->setup;
    if (run->view->phase == PHASE_NONE || setup->kind == RUN_TUTORIAL || setup->kind == RUN_SANDBOX) {
        run_make_request(run, RUN_PRACTICE, 0, NULL);
        if (!run_set_up(run)) return false;
    }
    music_stop(&run->music);
    run_drop_helpers(run);
    sim_free(setup->ghost);
    setup->ghost = NULL;
    setup->kind = RUN_PRACTICE;
    if (setup->bytes) level_set_nudge(&setup->level, run->game->song.fixes.level.nudge_ms);
    run->practice = practice_begin(&setup->level, setup->sim);
    *run->view = (RunView){.phase = PHASE_PAUSED,
                           .kind = RUN_PRACTICE,
                           .level = &run->practice.level,
                           .speed_percent = run->practice_speed_percent,
                           .practice = &run->practice};
    HUB_POST(run->parts.hub, NEWS_RUN_STARTED);
    HUB_POST(run->parts.hub, NEWS_RUN_PAUSED);
    return true;
}

void run_practise(Run *run, Passage passage)
{
    if (!run->view->practice && !begin_practice(run)) return;
    sim_free(run->setup.sim);
    run->view->sim = run->setup.sim = practice_choose(&run->practice, passage);
    (is_live(run) ? run_start_lap : prepare_lap)(run);
}

void run_restart_lap(Run *run)
{
    (is_live(run) ? run_start_lap : run_resume)(run);
}

void run_seek(Run *run, int64_t song_ms, bool hold_still)
{
    if (!run->seeker || run->view->phase == PHASE_OVER) return;
    int64_t last_us = (sim_seeker_end_ms(run->seeker) - 1) * US_PER_MS;
    run_move_to(run, MIN(MAX(song_ms * US_PER_MS, run_setup_start_us(&run->setup)), last_us));
    sim_seek(run->seeker, run->song_us);
    if (!is_live(run)) return;
    if (hold_still) {
        music_stop(&run->music);
        run->view->phase = PHASE_PAUSED;
        run->view->pause_cause = PAUSE_STILL;
    } else {
        run_start_music(run, false);
    }
}

/* A run that can be stored always goes at the song's own speed. */
void run_change_speed(Run *run, int percent)
{
    RunView *view = run->view;
    if (!view->practice && !run->seeker) return;
    percent = CLAMP(percent, PRACTICE_SLOWEST_PERCENT, view->practice ? 100 : FASTEST_PERCENT);
    if (percent == view->speed_percent) return;
    view->speed_percent = percent;
    if (view->practice) {
        run->practice_speed_percent = percent;
        (is_live(run) ? run_start_lap : prepare_lap)(run);
    } else if (is_live(run)) {
        run_start_music(run, false);
    }
}
