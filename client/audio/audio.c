#include "client/audio/audio.h"

#include <math.h>

#include "client/audio/song_clock.h"
#include "client/audio/song_index.h"
#include "client/audio/tunes.h"
#include "client/platform/sound_device.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

#define REOPEN_US US_PER_SECOND
#define FIRST_OPEN_US (400 * US_PER_MS) /* until then, the window and the private server need the CPU */
#define START_PATIENCE_US US_PER_SECOND /* longest wait for a download before music pauses */
#define SLOWEST_REPORT_US US_PER_MS     /* a slower report's time is too uncertain to use */

struct Music {
    Audio *audio;
    MixOpts opts;
    MusicState state;
    Playhead *playhead; /* NULL for tones alone */
    Mix *mix;
    SoundStream *stream;
    SongClock clock; /* of time as it is played, which is song time over the speed */
    int64_t asked_us;
};

struct Audio {
    Hub *hub;
    const GameSettings *settings;
    SoundDevice *device, *opening; /* at most one is set */
    bool has_tried;
    bool was_lost;
    int64_t open_at_us; /* 0 when no try is due */
    LIST(Music *) playing;
    Playhead *last_playhead; /* of the music that stopped last, for when it resumes */
    SongIndex index;
};

static double music_gain(const Music *music)
{
    return music->opts.bytes ? music->audio->settings->music_volume : 1;
}

static int64_t played_from_us(const MixOpts *opts)
{
    return llround((double)opts->from_us / mix_speed(opts));
}

static int64_t song_time_us(const Music *music, int64_t played_us)
{
    return llround((double)played_us * mix_speed(&music->opts));
}

static void apply_volumes(Audio *audio)
{
    if (audio->device) sound_device_set_volume(audio->device, audio->settings->volume);
    LIST_EACH(music, &audio->playing)
        if ((*music)->stream) sound_stream_set_gain((*music)->stream, music_gain(*music));
}

static float *make_clip(Sound sound, size_t *frames)
{
    ToneList tones = {0};
    tunes_add_sound(&tones, sound, 0);
    double length_s = 0;
    LIST_EACH(tone, &tones) length_s = MAX(length_s, tone->start_s + tone_length_s(tone));
    *frames = (size_t)(length_s * SOUND_CLIP_RATE_HZ);
    float *stereo = NEW_ARRAY(float, 2 * *frames);
    LIST_EACH(tone, &tones) tone_mix(tone, SOUND_CLIP_RATE_HZ, 0, stereo, (int64_t)*frames);
    LIST_RELEASE(&tones);
    return stereo;
}

static void adopt_device(void *context, bool found)
{
    Audio *audio = context;
    if (found)
        audio->device = audio->opening;
    else
        sound_device_close(audio->opening);
    audio->opening = NULL;
    hub_view(audio->hub)->has_sound = found;
    if (!found && !audio->has_tried)
        HUB_POST(audio->hub, NEWS_NOTICE,
                 .error = {ERROR_DEVICE, "no sound device was found, so the game is silent"});
    audio->has_tried = true;
    audio->open_at_us = !found && audio->was_lost ? clock_now_us() + REOPEN_US : 0;
    apply_volumes(audio);
}

static void look_for_device(Audio *audio)
{
    if (!audio->device && !audio->opening)
        audio->opening = sound_device_open(audio->hub, &(SoundDeviceOpts){make_clip, adopt_device, audio});
}

static void lose_device(Audio *audio, int64_t now_us)
{
    LIST_EACH(entry, &audio->playing) {
        Music *music = *entry;
        sound_stream_free(music->stream);
        music->stream = NULL;
        music->state = MUSIC_DEVICE_LOST;
    }
    sound_device_close(audio->device);
    audio->device = NULL;
    audio->was_lost = true;
    audio->open_at_us = now_us;
    hub_view(audio->hub)->has_sound = false;
}

static void follow_stream(Music *music, int64_t now_us)
{
    SoundStreamReport report;
    int64_t before_us = clock_now_us();
    sound_stream_report(music->stream, &report);
    int64_t after_us = clock_now_us();
    bool is_starved = music->playhead && playhead_is_starved(music->playhead);
    if (report.state == SOUND_STREAM_PLAYING) {
        int64_t heard_us = played_from_us(&music->opts) + report.heard_us;
        if (music->state == MUSIC_STARTING) music->clock = song_clock_start(after_us, heard_us);
        music->state = MUSIC_PLAYING;
        if (after_us - before_us < SLOWEST_REPORT_US) song_clock_observe(&music->clock, after_us, heard_us);
    } else if (report.state == SOUND_STREAM_FAILED) {
        music->state = MUSIC_FAILED;
        error_prefix(&report.error, "playing the song");
        HUB_POST(music->audio->hub, NEWS_NOTICE, .error = report.error);
    } else if (report.state == SOUND_STREAM_DRY ||
               (is_starved && now_us - music->asked_us > START_PATIENCE_US)) {
        music->state = MUSIC_DRY;
    }
}

static void begin_music(Music *music, int64_t now_us)
{
    Audio *audio = music->audio;
    if (audio->device) {
        music->mix = mix_new(&music->opts, music->playhead);
        SoundFeed feed = mix_feed(music->mix);
        music->stream = sound_stream_start(&feed, music_gain(music));
    } else if (!audio->opening) {
        music->clock = song_clock_start(now_us, played_from_us(&music->opts));
        music->state = MUSIC_PLAYING;
    }
}

static void update_music(Music *music, int64_t now_us)
{
    if (music->state > MUSIC_PLAYING) return;
    if (music->stream)
        follow_stream(music, now_us);
    else if (music->state == MUSIC_STARTING)
        begin_music(music, now_us);
    else if (music->audio->device)
        music->state = MUSIC_DEVICE_LOST; /* it has been silent, and can start again with sound */
    if (music->state == MUSIC_PLAYING) song_clock_advance(&music->clock, now_us);
}

static void keep_playhead(Audio *audio, Playhead *playhead)
{
    playhead_free(audio->last_playhead);
    audio->last_playhead = playhead;
}

void audio_update(Audio *audio, int64_t now_us)
{
    if (audio->last_playhead && playhead_bytes(audio->last_playhead) != hub_view(audio->hub)->song.bytes)
        keep_playhead(audio, NULL);
    GameView *view = hub_view(audio->hub);
    song_index_update(&audio->index, audio->hub);
    view->music_zero_us = 0;
    LIST_EACH(music, &audio->playing) {
        update_music(*music, now_us);
        if ((*music)->state == MUSIC_PLAYING)
            view->music_zero_us = now_us - song_clock_at(&(*music)->clock, now_us);
    }
    /* After the music, so that a lost device overrides the dry state that it also causes. */
    if (audio->device && !sound_device_is_connected(audio->device)) lose_device(audio, now_us);
    if (audio->open_at_us && now_us >= audio->open_at_us) look_for_device(audio);
}

const SeekIndex *audio_seek_index(const Audio *audio)
{
    return &audio->index.marks;
}

static Playhead *take_playhead(Audio *audio, SongBytes *bytes)
{
    Playhead *playhead = audio->last_playhead;
    if (!playhead || playhead_bytes(playhead) != bytes) return playhead_new(bytes);
    audio->last_playhead = NULL;
    return playhead;
}

static void handle(void *context, const Event *event)
{
    Audio *audio = context;
    if (event->type == NEWS_SETTING_CHANGED) apply_volumes(audio);
    /* Where there has never been a device, it is not polled for, as each try fills the terminal with ALSA's
     * complaints. */
    if (event->type == NEWS_LOAD_STARTED || (event->type == NEWS_FOCUS && event->on && audio->has_tried))
        look_for_device(audio);
    if (event->type != REQUEST_SOUND || !audio->device) return;
    double gain =
        event->sound <= SOUND_MENU_ERROR ? audio->settings->menu_volume : audio->settings->hit_volume;
    if (gain > 0) sound_device_play(audio->device, event->sound, gain);
}

Audio *audio_new(Hub *hub, const GameSettings *settings)
{
    Audio *audio = NEW(Audio);
    *audio = (Audio){.hub = hub, .settings = settings, .open_at_us = clock_now_us() + FIRST_OPEN_US};
    hub_view(hub)->has_sound = true;
    hub_subscribe(hub, handle, audio);
    return audio;
}

void audio_free(Audio *audio)
{
    if (!audio) return;
    hub_unsubscribe(audio->hub, audio);
    sound_device_close(audio->opening);
    sound_device_close(audio->device);
    keep_playhead(audio, NULL);
    song_index_release(&audio->index);
    LIST_RELEASE(&audio->playing);
    free(audio);
}

Music *music_start(Audio *audio, const MixOpts *opts)
{
    Music *music = NEW(Music);
    int64_t now_us = clock_now_us();
    *music = (Music){.audio = audio,
                     .opts = *opts,
                     .clock = song_clock_start(now_us, played_from_us(opts)),
                     .asked_us = now_us};
    if (opts->bytes) music->playhead = take_playhead(audio, opts->bytes);
    if (opts->bytes && opts->bytes == audio->index.bytes)
        playhead_set_index(music->playhead, &audio->index.marks);
    LIST_PUSH(&audio->playing, music);
    look_for_device(audio);
    begin_music(music, now_us);
    return music;
}

void music_stop(Music **stopped)
{
    Music *music = *stopped;
    if (!music) return;
    *stopped = NULL;
    Audio *audio = music->audio;
    LIST_EACH(entry, &audio->playing)
        if (*entry == music) *entry = LIST_LAST(&audio->playing);
    audio->playing.count--;
    sound_stream_free(music->stream);
    mix_free(music->mix);
    if (music->playhead) keep_playhead(audio, music->playhead);
    LIST_RELEASE(&music->opts.tones);
    free(music);
}

MusicState music_state(const Music *music)
{
    return music->state;
}

int64_t music_now_us(const Music *music)
{
    return song_time_us(music, music->clock.shown_us);
}

int64_t music_at_us(const Music *music, int64_t clock_us)
{
    return music->state == MUSIC_PLAYING ? song_time_us(music, song_clock_at(&music->clock, clock_us))
                                         : music_now_us(music);
}
