#include "client/play/run.h"

#include "client/audio/tunes.h"
#include "client/input/controls.h"
#include "client/play/practice.h"
#include "client/play/records.h"
#include "client/play/run_setup.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/sim/lesson.h"
#include "common/sim/seek.h"

#define COUNT_IN_US (COUNT_IN_TICK_MS * US_PER_MS * COUNT_IN_TICKS)
#define RESUME_FADE_US (5 * US_PER_MS)
/* A press this close to the end of a count-in is meant for the level. */
#define EARLY_PRESS_US (135 * US_PER_MS)
/* Misses and pickups are heard this much later, at most, so that late presses keep their times. */
#define LONGEST_INPUT_DELAY_US (30 * US_PER_MS)
#define FIRST_FRAMES_US (200 * US_PER_MS)
#define STALL_US (500 * US_PER_MS)
#define REFILL_MS 10000.0 /* of audio to fetch before a run that ran out resumes */

enum { NUDGE_STEP_MS = 5, FASTEST_PERCENT = 200 };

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

static bool is_live(const Run *run)
{
    return run->view->phase == PHASE_PLAYING || run->view->phase == PHASE_COUNT_IN;
}

static bool takes_input(const Run *run)
{
    return run->setup.kind == RUN_PLAYER || run->setup.kind == RUN_TUTORIAL ||
           run->setup.kind == RUN_PRACTICE;
}

/* How much of the song goes by in that much real time. */
static int64_t at_speed_us(const Run *run, int64_t real_us)
{
    return real_us * run->view->speed_percent / 100;
}

static int64_t audio_offset_us(const Run *run)
{
    return at_speed_us(run, run->parts.settings->game.audio_offset_ms * US_PER_MS);
}

static ControlsTarget controls_target(Run *run, int64_t song_us, bool heeded)
{
    return (ControlsTarget){.settings = &run->parts.settings->game,
                            .mode = run->setup.level.mode,
                            .width_px = run->game->width_px,
                            .height_px = run->game->height_px,
                            .sim = heeded && takes_input(run) ? run->setup.sim : NULL,
                            .song_us = song_us};
}

static void catch_up_controls(Run *run)
{
    ControlsTarget target = controls_target(run, run->song_us, true);
    controls_catch_up(&run->controls, &target);
}

/* On a link that has slowed, the loader changes to a smaller copy of the song. */
static void take_new_bytes(Run *run)
{
    SongBytes *bytes = run->game->song.bytes;
    if (!run->setup.bytes || !bytes || bytes == run->setup.bytes) return;
    song_bytes_drop(run->setup.bytes);
    run->setup.bytes = song_bytes_hold(bytes);
    run->refilled_bytes = 0;
}

/* The count-in is part of the music, so the clock has settled by the time play goes on. */
static void start_music(Run *run, bool count_in)
{
    music_stop(&run->music);
    run->view->phase = count_in ? PHASE_COUNT_IN : PHASE_PLAYING;
    run->view->count_in_ms = count_in ? COUNT_IN_TICK_MS * COUNT_IN_TICKS : 0;
    if (!run->parts.audio) return;
    take_new_bytes(run);
    MixOpts sound = run_setup_sound(&run->setup, run->song_us, run->parts.settings->game.click);
    sound.speed_percent = run->view->speed_percent;
    if (run->view->practice) {
        sound.song_to_us = run->practice.end_ms * US_PER_MS;
        sound.fade_us = at_speed_us(run, PRACTICE_FADE_MS * US_PER_MS);
    }
    if (run->seeker && run->song_us > 0) sound.fade_us = RESUME_FADE_US;
    if (count_in) {
        tunes_drop_before(&sound.tones, (double)run->song_us / US_PER_SECOND);
        sound.from_us -= COUNT_IN_US;
        sound.fade_us = run->song_us > 0 ? RESUME_FADE_US : 0;
        for (int64_t tick_us = sound.from_us; tick_us < run->song_us; tick_us += COUNT_IN_TICK_MS * US_PER_MS)
            tunes_add_sound(&sound.tones, SOUND_COUNT_IN, (double)tick_us / US_PER_SECOND);
    }
    run->music = music_start(run->parts.audio, &sound);
}

/* They borrow the setup's level and simulation. */
static void drop_helpers(Run *run)
{
    practice_release(&run->practice);
    sim_seeker_free(run->seeker);
    run->seeker = NULL;
}

static void end_run(Run *run)
{
    music_stop(&run->music);
    drop_helpers(run);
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

static bool set_up(Run *run)
{
    RunSetup setup;
    Error error;
    if (!run_setup_make(&run->request, &setup, &error)) {
        refuse(run, &error);
        return false;
    }
    drop_helpers(run);
    run_setup_release(&run->setup);
    run->setup = setup;
    run->view->level = &run->setup.level;
    run->view->sim = setup.sim;
    renew_ghost(run);
    return true;
}

static void move_to(Run *run, int64_t song_us)
{
    run->song_us = run->input_us = song_us;
    run->view->song_ms = (double)song_us / US_PER_MS;
}

/* The simulation has just been put at that moment, with nothing pressed. */
static void play_from(Run *run, int64_t song_us)
{
    move_to(run, song_us);
    run->controls.told = 0;
    run->controls.steer = run->controls.told_steer = 0;
    start_music(run, false);
    catch_up_controls(run);
}

static void prepare_lap(Run *run)
{
    practice_start_lap(&run->practice, run->setup.sim, run->view->speed_percent);
    move_to(run, run->practice.start_ms * US_PER_MS);
}

static void start_lap(Run *run)
{
    prepare_lap(run);
    run->practice.has_started = true;
    play_from(run, run->song_us);
}

static void restart(Run *run)
{
    if (!set_up(run)) return;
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
    play_from(run, run_setup_start_us(setup));
    HUB_POST(run->parts.hub, NEWS_RUN_STARTED);
    if (setup->level.objects.count == 0 && setup->kind != RUN_SANDBOX)
        HUB_POST(
            run->parts.hub, NEWS_NOTICE,
            .error = {ERROR_INVALID, "no beats or sounds were found in this song, so its level is empty"});
}

/* Takes over the replay. */
static void make_request(Run *run, RunKind kind, LevelMode mode, char *replay)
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
    make_request(run, kind, request->run.mode, replay);
    restart(run);
}

static void pause_run(Run *run, PauseCause cause)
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

static void resume(Run *run)
{
    if (run->view->phase != PHASE_PAUSED) return;
    if (run->view->practice)
        start_lap(run);
    else
        start_music(run, resumes_with_count_in(run));
    HUB_POST(run->parts.hub, NEWS_RUN_RESUMED);
}

/* A run that is there gives its level, which may be of an old course or a friend's, and is not stored. */
static bool begin_practice(Run *run)
{
    RunSetup *setup = &run->setup;
    if (run->view->phase == PHASE_NONE || setup->kind == RUN_TUTORIAL || setup->kind == RUN_SANDBOX) {
        make_request(run, RUN_PRACTICE, 0, NULL);
        if (!set_up(run)) return false;
    }
    music_stop(&run->music);
    drop_helpers(run);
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

static void practise(Run *run, Passage passage)
{
    if (!run->view->practice && !begin_practice(run)) return;
    sim_free(run->setup.sim);
    run->view->sim = run->setup.sim = practice_choose(&run->practice, passage);
    (is_live(run) ? start_lap : prepare_lap)(run);
}

static void restart_lap(Run *run)
{
    (is_live(run) ? start_lap : resume)(run);
}

static void seek(Run *run, int64_t song_ms, bool hold_still)
{
    if (!run->seeker || run->view->phase == PHASE_OVER) return;
    int64_t last_us = (sim_seeker_end_ms(run->seeker) - 1) * US_PER_MS;
    move_to(run, MIN(MAX(song_ms * US_PER_MS, run_setup_start_us(&run->setup)), last_us));
    sim_seek(run->seeker, run->song_us);
    if (!is_live(run)) return;
    if (hold_still) {
        music_stop(&run->music);
        run->view->phase = PHASE_PAUSED;
        run->view->pause_cause = PAUSE_STILL;
    } else {
        start_music(run, false);
    }
}

/* A run that can be stored always goes at the song's own speed. */
static void change_speed(Run *run, int percent)
{
    RunView *view = run->view;
    if (!view->practice && !run->seeker) return;
    percent = CLAMP(percent, PRACTICE_SLOWEST_PERCENT, view->practice ? 100 : FASTEST_PERCENT);
    if (percent == view->speed_percent) return;
    view->speed_percent = percent;
    if (view->practice) {
        run->practice_speed_percent = percent;
        (is_live(run) ? start_lap : prepare_lap)(run);
    } else if (is_live(run)) {
        start_music(run, false);
    }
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
    if (again) play_from(run, again->start_ms * US_PER_MS);
}

/* A bot's or a replay's input is known ahead, so it is simulated up to the moment drawn. A player's is
 * simulated only as far as their presses have surely arrived. */
static void play(Run *run, int64_t song_us, int64_t drawn_us)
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
        start_lap(run);
    } else if (has_ended) {
        finish(run);
    }
}

void run_advance(Run *run, int64_t song_us)
{
    if (is_live(run)) play(run, song_us, song_us);
}

static void follow_music(Run *run, int64_t lead_us)
{
    RunView *view = run->view;
    int64_t heard_us = music_now_us(run->music) - audio_offset_us(run);
    if (view->phase == PHASE_COUNT_IN) {
        view->count_in_ms = (double)CLAMP(run->song_us - heard_us, 0, COUNT_IN_US) / US_PER_MS;
        if (heard_us < run->song_us) return;
        view->phase = PHASE_PLAYING;
        catch_up_controls(run);
    }
    int64_t song_us = MAX(heard_us, run->song_us);
    int64_t drawn_us =
        heard_us + at_speed_us(run, lead_us + run->parts.settings->game.video_offset_ms * US_PER_MS);
    play(run, song_us, MAX(drawn_us, (int64_t)(view->song_ms * US_PER_MS)));
}

static bool can_go_on(const Run *run)
{
    const SongBytes *bytes = run->setup.bytes;
    if (run->view->pause_cause == PAUSE_SOUND_DEVICE) return run->game->has_sound;
    return run->view->pause_cause == PAUSE_BUFFERING &&
           (!bytes || song_bytes_is_whole(bytes) || song_bytes_size(bytes) >= run->refilled_bytes);
}

static void wait_for_bytes(Run *run)
{
    double share = REFILL_MS / MAX(run->setup.level.duration_ms, 1);
    if (run->setup.bytes)
        run->refilled_bytes =
            song_bytes_size(run->setup.bytes) + (int64_t)((double)run->game->loading.total_bytes * share);
    pause_run(run, PAUSE_BUFFERING);
}

/* The first frame in a world can take seconds while its shaders compile. The music then starts again, so that
 * no notes go by unseen. */
static void start_again_after_stall(Run *run)
{
    int64_t now_us = clock_now_us(), gap_us = now_us - run->updated_us;
    run->updated_us = now_us;
    if (run->view->phase != PHASE_PLAYING || run->has_started_again || gap_us < STALL_US ||
        run->song_us > run_setup_start_us(&run->setup) + FIRST_FRAMES_US)
        return;
    run->has_started_again = true;
    start_music(run, false);
}

void run_update(Run *run, int64_t lead_us)
{
    start_again_after_stall(run);
    if (run->view->phase == PHASE_PAUSED) take_new_bytes(run);
    if (run->view->phase == PHASE_PAUSED && can_go_on(run)) resume(run);
    if (!run->music) return;
    switch (music_state(run->music)) {
    case MUSIC_STARTING: break;
    case MUSIC_PLAYING: follow_music(run, lead_us); break;
    case MUSIC_DRY: wait_for_bytes(run); break;
    case MUSIC_DEVICE_LOST: pause_run(run, PAUSE_SOUND_DEVICE); break;
    case MUSIC_FAILED: pause_run(run, PAUSE_ASKED); break;
    }
}

/* A touch screen delivers a press some time after it happened, when the simulation may have passed it. */
static void note_input_delay(Run *run, int64_t song_us)
{
    if (run->view->phase != PHASE_PLAYING) return;
    int64_t late_us = MIN(run->song_us - song_us, LONGEST_INPUT_DELAY_US);
    run->input_delay_us = MAX(late_us, run->input_delay_us - run->input_delay_us / 16);
    run->input_us = song_us;
}

static void take_input(Run *run, const DeviceInput *input)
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

/* Also stops a pause from ending by itself, once the player has looked away or asked for one. */
static void keep_paused(Run *run, PauseCause cause)
{
    pause_run(run, cause);
    if (run->view->phase == PHASE_PAUSED) run->view->pause_cause = cause;
}

static void reshape_sandbox(Run *run, const char *key)
{
    const SettingRow *row = setting_find(key, NULL);
    if (run->setup.kind == RUN_SANDBOX && row && row->group == SETTINGS_LEVEL && set_up(run))
        sim_advance(run->setup.sim, run->song_us);
}

static void handle(void *context, const Event *event)
{
    Run *run = context;
    if (event->type == REQUEST_RUN) begin(run, event);
    if (event->type == REQUEST_PRACTISE)
        practise(run, (Passage){event->passage.from_ms, event->passage.to_ms});
    if (run->view->phase == PHASE_NONE) return;
    bool is_attended = takes_input(run) && run->parts.audio;
    switch (event->type) {
    case NEWS_INPUT: take_input(run, &event->input); break;
    case REQUEST_PAUSE: keep_paused(run, PAUSE_ASKED); break;
    case REQUEST_RESUME: resume(run); break;
    case REQUEST_RESTART: (run->view->practice ? restart_lap : restart)(run); break;
    case REQUEST_SEEK: seek(run, event->amount, event->on); break;
    case REQUEST_SPEED: change_speed(run, event->amount); break;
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
        if (!event->on && is_attended) pause_run(run, PAUSE_GAMEPAD);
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
