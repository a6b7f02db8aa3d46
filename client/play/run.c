/* A run from its request to its results. */
#include "client/play/run_parts.h"

#include "client/play/records.h"
#include "common/base/maths.h"

/* They borrow the setup's level and simulation. */
void run_drop_helpers(Run *run)
{
    practice_release(&run->practice);
    sim_seeker_free(run->seeker);
    run->seeker = NULL;
}

static void end_run(Run *run)
{
    music_stop(&run->music);
    run_drop_helpers(run);
    run_setup_release(&run->setup);
    *run->view = (RunView){0};
}

static void refuse(Run *run, const Error *why)
{
    HUB_POST(run->parts.hub, NEWS_RUN_REFUSED, .error = *why);
    HUB_POST(run->parts.hub, NEWS_NOTICE, .error = *why);
}

static void renew_ghost(Run *run)
{
    run->view->ghost = run_setup_renew_ghost(&run->request, run->game->friends.rival.replay, &run->setup);
}

bool run_set_up(Run *run)
{
    RunSetup setup;
    Error error;
    if (!run_setup_make(&run->request, &setup, &error)) {
        refuse(run, &error);
        return false;
    }
    run_drop_helpers(run);
    run_setup_release(&run->setup);
    run->setup = setup;
    run->view->level = &run->setup.level;
    run->view->sim = setup.sim;
    renew_ghost(run);
    return true;
}

void run_move_to(Run *run, int64_t song_us)
{
    run->song_us = run->input_us = song_us;
    run->view->song_ms = (double)song_us / US_PER_MS;
}

/* The simulation has just been put at that moment, with nothing pressed. */
void run_play_from(Run *run, int64_t song_us)
{
    run_move_to(run, song_us);
    run->controls.told = 0;
    run->controls.steer = run->controls.told_steer = 0;
    run_start_music(run, false);
    run_catch_up_controls(run);
}

static void restart(Run *run)
{
    if (!run_set_up(run)) return;
    RunSetup *setup = &run->setup;
    if (run->parts.audio && (setup->kind == RUN_REPLAY || setup->kind == RUN_AUTOPLAY))
        run->seeker = sim_seeker_new(setup->sim);
    *run->view = (RunView){.kind = setup->kind,
                           .level = &setup->level,
                           .sim = setup->sim,
                           .ghost = setup->ghost,
                           .speed_percent = 100,
                           .seeker = run->seeker};
    run->lesson = (LessonProgress){0};
    run->updated_us = clock_now_us();
    run->has_started_again = false;
    run_play_from(run, run_setup_start_us(setup));
    HUB_POST(run->parts.hub, NEWS_RUN_STARTED);
    if (setup->level.objects.count == 0 && setup->kind != RUN_SANDBOX)
        HUB_POST(
            run->parts.hub, NEWS_NOTICE,
            .error = {ERROR_INVALID, "no beats or sounds were found in this song, so its level is empty"});
}

/* Takes over the replay. */
void run_make_request(Run *run, RunKind kind, LevelMode mode, char *replay)
{
    free(run->replay);
    run->replay = replay;
    run->request =
        (RunSetupOpts){kind, mode, replay, &run->game->song, run->parts.settings, run->parts.store};
    run->controls = (Controls){0};
}

static void begin(Run *run, const Event *request)
{
    RunKind kind = request->run.kind == RUN_PLAYER && run->parts.autoplay ? RUN_AUTOPLAY : request->run.kind;
    Error error;
    bool needs_replay = kind == RUN_REPLAY || request->run.replay_id;
    char *replay = needs_replay ? records_read_replay(run->parts.store, request, &error) : NULL;
    if (needs_replay && !replay) {
        refuse(run, &error);
        return;
    }
    run_make_request(run, kind, request->run.mode, replay);
    restart(run);
}

void run_pause(Run *run, PauseCause cause)
{
    bool is_still = run->view->phase == PHASE_PAUSED && run->view->pause_cause == PAUSE_STILL;
    if (!is_live(run) && !is_still) return;
    music_stop(&run->music);
    run->view->phase = PHASE_PAUSED;
    run->view->pause_cause = cause;
    HUB_POST(run->parts.hub, NEWS_RUN_PAUSED);
}

/* A count-in is timed for the song's own speed. A picture that was held still simply goes on. */
static bool resumes_with_count_in(const Run *run)
{
    return run->setup.kind != RUN_SANDBOX && run->view->pause_cause != PAUSE_STILL &&
           run->view->speed_percent == 100;
}

void run_resume(Run *run)
{
    if (run->view->phase != PHASE_PAUSED) return;
    if (run->view->practice)
        run_start_lap(run);
    else
        run_start_music(run, resumes_with_count_in(run));
    HUB_POST(run->parts.hub, NEWS_RUN_RESUMED);
}

static void finish(Run *run)
{
    if (run->setup.kind == RUN_SANDBOX) {
        restart(run);
        return;
    }
    music_stop(&run->music);
    run->view->phase = PHASE_OVER;
    run->view->results = results_of(&run->setup.level, run->setup.sim);
    if (run->setup.kind == RUN_PLAYER && run->parts.audio) records_add_run(run->parts.hub, run->parts.store);
    HUB_POST(run->parts.hub, NEWS_RUN_FINISHED);
}

static void repeat_lesson_if_failed(Run *run)
{
    const LevelPrompt *again =
        lesson_repeat(&run->lesson, &run->setup.level, run->setup.sim, (double)run->song_us / US_PER_MS);
    run->view->lesson_repeats = run->lesson.repeats;
    if (again) run_play_from(run, again->start_ms * US_PER_MS);
}

/* A bot's or a replay's input is known ahead, so it is simulated up to the moment drawn. A player's is
 * simulated only as far as their presses have surely arrived. */
void run_play(Run *run, int64_t song_us, int64_t drawn_us)
{
    RunSetup *setup = &run->setup;
    run->song_us = song_us;
    run->view->song_ms = (double)drawn_us / US_PER_MS;
    int64_t settled_us = MIN(MAX(song_us - run->input_delay_us, run->input_us), song_us);
    sim_advance(setup->sim, takes_input(run) ? settled_us : MAX(song_us, drawn_us));
    if (setup->ghost) sim_advance(setup->ghost, drawn_us);
    for (Event news = {.type = NEWS_SIM}; sim_next_event(setup->sim, &news.sim);)
        hub_post(run->parts.hub, &news);
    if (setup->kind == RUN_TUTORIAL) repeat_lesson_if_failed(run);
    bool has_ended = sim_status(setup->sim).state != SIM_PLAYING;
    if (run->view->practice && (has_ended || song_us >= run->practice.end_ms * US_PER_MS)) {
        practice_end_lap(&run->practice, setup->sim, run->view->speed_percent);
        run_start_lap(run);
    } else if (has_ended) {
        finish(run);
    }
}

void run_advance(Run *run, int64_t song_us)
{
    if (is_live(run)) run_play(run, song_us, song_us);
}

/* Also stops a pause from ending by itself, once the player has looked away or asked for one. */
static void keep_paused(Run *run, PauseCause cause)
{
    run_pause(run, cause);
    if (run->view->phase == PHASE_PAUSED) run->view->pause_cause = cause;
}

static void reshape_sandbox(Run *run, const char *key)
{
    const SettingRow *row = setting_find(key, NULL);
    if (run->setup.kind == RUN_SANDBOX && row && row->group == SETTINGS_LEVEL && run_set_up(run))
        sim_advance(run->setup.sim, run->song_us);
}

static void handle(void *context, const Event *event)
{
    Run *run = context;
    if (event->type == REQUEST_RUN) begin(run, event);
    if (event->type == REQUEST_PRACTISE)
        run_practise(run, (Passage){event->passage.from_ms, event->passage.to_ms});
    if (run->view->phase == PHASE_NONE) return;
    bool is_attended = takes_input(run) && run->parts.audio;
    switch (event->type) {
    case NEWS_INPUT: run_take_input(run, &event->input); break;
    case REQUEST_PAUSE: keep_paused(run, PAUSE_ASKED); break;
    case REQUEST_RESUME: run_resume(run); break;
    case REQUEST_RESTART: (run->view->practice ? run_restart_lap : restart)(run); break;
    case REQUEST_SEEK: run_seek(run, event->amount, event->on); break;
    case REQUEST_SPEED: run_change_speed(run, event->amount); break;
    case NEWS_LEVEL_CHANGED: run_setup_follow_nudge(&run->setup, &run->game->song); break;
    case NEWS_RIVAL:
        if (run->view->phase != PHASE_OVER) renew_ghost(run);
        break;
    case NEWS_SETTING_CHANGED: reshape_sandbox(run, event->setting.key); break;
    case NEWS_FOCUS:
        if (!event->on && is_attended && run->parts.settings->game.pause_unfocused)
            keep_paused(run, PAUSE_FOCUS);
        break;
    case NEWS_GAMEPAD:
        if (!event->on && is_attended) run_pause(run, PAUSE_GAMEPAD);
        break;
    case REQUEST_END_RUN:
    case REQUEST_CLOSE_SONG:
    case NEWS_LOAD_STARTED: end_run(run); break;
    default: break;
    }
}

Run *run_new(const RunOpts *opts)
{
    Run *run = NEW(Run);
    run->parts = *opts;
    run->practice_speed_percent = PRACTICE_USUAL_PERCENT;
    run->game = hub_view(opts->hub);
    run->view = &run->game->run;
    hub_subscribe(opts->hub, handle, run);
    return run;
}

void run_free(Run *run)
{
    if (!run) return;
    hub_unsubscribe(run->parts.hub, run);
    end_run(run);
    free(run->replay);
    free(run);
}
