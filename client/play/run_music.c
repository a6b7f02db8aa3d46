/* The music, which a run follows: counting in, running dry, and going on. */
#include "client/play/run_parts.h"

#include "client/audio/tunes.h"
#include "common/base/maths.h"

#define COUNT_IN_US (COUNT_IN_TICK_MS * US_PER_MS * COUNT_IN_TICKS)
#define RESUME_FADE_US (5 * US_PER_MS)
#define FIRST_FRAMES_US (200 * US_PER_MS)
#define STALL_US (500 * US_PER_MS)
#define REFILL_MS 10000.0 /* of audio to fetch before a run that ran out resumes */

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
void run_start_music(Run *run, bool count_in)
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

static void follow_music(Run *run, int64_t lead_us)
{
    RunView *view = run->view;
    int64_t heard_us = music_now_us(run->music) - audio_offset_us(run);
    if (view->phase == PHASE_COUNT_IN) {
        view->count_in_ms = (double)CLAMP(run->song_us - heard_us, 0, COUNT_IN_US) / US_PER_MS;
        if (heard_us < run->song_us) return;
        view->phase = PHASE_PLAYING;
        run_catch_up_controls(run);
    }
    int64_t song_us = MAX(heard_us, run->song_us);
    int64_t drawn_us =
        heard_us + at_speed_us(run, lead_us + run->parts.settings->game.video_offset_ms * US_PER_MS);
    run_play(run, song_us, MAX(drawn_us, (int64_t)(view->song_ms * US_PER_MS)));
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
    run_pause(run, PAUSE_BUFFERING);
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
    run_start_music(run, false);
}

void run_update(Run *run, int64_t lead_us)
{
    start_again_after_stall(run);
    if (run->view->phase == PHASE_PAUSED) take_new_bytes(run);
    if (run->view->phase == PHASE_PAUSED && can_go_on(run)) run_resume(run);
    if (!run->music) return;
    switch (music_state(run->music)) {
    case MUSIC_STARTING: break;
    case MUSIC_PLAYING: follow_music(run, lead_us); break;
    case MUSIC_DRY: wait_for_bytes(run); break;
    case MUSIC_DEVICE_LOST: run_pause(run, PAUSE_SOUND_DEVICE); break;
    case MUSIC_FAILED: run_pause(run, PAUSE_ASKED); break;
    }
}
