/* The player's presses, put on the song's clock. */
#include "client/play/run_parts.h"

#include "common/base/maths.h"

/* A press this close to the end of a count-in is meant for the level. */
#define EARLY_PRESS_US (135 * US_PER_MS)
/* Misses and pickups are heard this much later, at most, so that late presses keep their times. */
#define LONGEST_INPUT_DELAY_US (30 * US_PER_MS)

enum { NUDGE_STEP_MS = 5 };

static ControlsTarget controls_target(Run *run, int64_t song_us, bool heeded)
{
    return (ControlsTarget){.settings = &run->parts.settings->game,
                            .mode = run->setup.level.mode,
                            .width_px = run->game->width_px,
                            .height_px = run->game->height_px,
                            .sim = heeded && takes_input(run) ? run->setup.sim : NULL,
                            .song_us = song_us};
}

void run_catch_up_controls(Run *run)
{
    ControlsTarget target = controls_target(run, run->song_us, true);
    controls_catch_up(&run->controls, &target);
}

/* A touch screen delivers a press some time after it happened, when the simulation may have passed it. */
static void note_input_delay(Run *run, int64_t song_us)
{
    if (run->view->phase != PHASE_PLAYING) return;
    int64_t late_us = MIN(run->song_us - song_us, LONGEST_INPUT_DELAY_US);
    run->input_delay_us = MAX(late_us, run->input_delay_us - run->input_delay_us / 16);
    run->input_us = song_us;
}

void run_take_input(Run *run, const DeviceInput *input)
{
    if (run->setup.kind == RUN_SANDBOX || !run->parts.audio) return;
    int64_t song_us =
        run->music ? music_at_us(run->music, input->clock_us) - audio_offset_us(run) : run->song_us;
    bool heeded =
        is_live(run) && (run->view->phase == PHASE_PLAYING || song_us > run->song_us - EARLY_PRESS_US);
    ControlsTarget target = controls_target(run, song_us, heeded);
    controls_input(&run->controls, input, &target);
    if (!is_live(run) || !input->down) return;
    note_input_delay(run, song_us);
    Action action = binding_action_of(&run->parts.settings->game, input);
    if (action == ACTION_RESTART && !input->repeat) HUB_POST(run->parts.hub, REQUEST_RESTART);
    if ((action == ACTION_NUDGE_EARLIER || action == ACTION_NUDGE_LATER) && run->setup.bytes &&
        run->setup.kind != RUN_REPLAY && !run->view->practice)
        HUB_POST(run->parts.hub, REQUEST_NUDGE,
                 .amount = action == ACTION_NUDGE_LATER ? NUDGE_STEP_MS : -NUDGE_STEP_MS);
}
