#include "client/audio/mix.h"

#include <math.h>

#include "client/audio/stretch.h"
#include "common/base/clock.h"
#include "common/base/maths.h"

#define NEVER_US (1000000 * US_PER_SECOND)

enum { TONE_RATE_HZ = 48000 };

struct Mix {
    MixOpts opts;
    Playhead *playhead;
    Stretch *stretch; /* NULL at the song's own speed */
    int rate_hz;
    bool is_in_place; /* the playhead is at the next frame to be read */
    int64_t song_frame, song_from_frame, song_to_frame, fade_frames;
    int64_t played_frame; /* song_frame over the speed; the tones' starts are on this scale */
    size_t first_tone;    /* all before it have died away */
};

double mix_speed(const MixOpts *opts)
{
    return opts->speed_percent ? opts->speed_percent / 100.0 : 1;
}

static int64_t frames_in(const Mix *mix, int64_t time_us)
{
    return llround((double)time_us * mix->rate_hz / US_PER_SECOND);
}

static int by_start(const void *a, const void *b)
{
    const Tone *left = a, *right = b;
    return (left->start_s > right->start_s) - (left->start_s < right->start_s);
}

static bool find_place(Mix *mix, Error *err)
{
    if (!mix->is_in_place)
        mix->is_in_place = playhead_open(mix->playhead, err) &&
                           playhead_seek(mix->playhead, MAX(mix->song_from_frame, mix->song_frame), err);
    return mix->is_in_place;
}

static int open_mix(void *context, Error *err)
{
    Mix *mix = context;
    mix->rate_hz = mix->playhead ? playhead_open(mix->playhead, err) : TONE_RATE_HZ;
    if (!mix->rate_hz) return 0;
    double speed = mix_speed(&mix->opts);
    if (mix->playhead && speed != 1 && !mix->stretch)
        mix->stretch = stretch_new(mix->rate_hz, mix->opts.speed_percent);
    mix->song_frame = frames_in(mix, mix->opts.from_us);
    mix->played_frame = llround((double)mix->song_frame / speed);
    if (mix->stretch) mix->song_frame -= stretch_lead_frames(mix->stretch);
    mix->song_to_frame = frames_in(mix, mix->opts.song_to_us ? mix->opts.song_to_us : NEVER_US);
    mix->song_from_frame = frames_in(mix, MAX(MAX(mix->opts.song_from_us, mix->opts.from_us), 0));
    mix->fade_frames = frames_in(mix, mix->opts.fade_us);
    return mix->playhead && !find_place(mix, err) ? 0 : mix->rate_hz;
}

Mix *mix_new(const MixOpts *opts, Playhead *playhead)
{
    Mix *mix = NEW(Mix);
    mix->opts = *opts;
    mix->playhead = playhead;
    if (playhead) playhead_interrupt(playhead, false);
    if (opts->tones.items) qsort(opts->tones.items, opts->tones.count, sizeof(Tone), by_start);
    LIST_EACH(tone, &mix->opts.tones) tone->start_s /= mix_speed(opts);
    return mix;
}

static float gain_at(const Mix *mix, int64_t frame)
{
    int64_t inside = MAX(MIN(frame - mix->song_from_frame, mix->song_to_frame - frame), 0);
    return mix->opts.song_gain * (inside < mix->fade_frames ? (float)inside / (float)mix->fade_frames : 1);
}

/* After a failure, the same frames can be asked for again. */
static bool read_song(Mix *mix, float *stereo, int64_t frames, Error *err)
{
    memset(stereo, 0, 2 * (size_t)frames * sizeof *stereo);
    int64_t first = CLAMP(mix->song_from_frame - mix->song_frame, 0, frames);
    int64_t end = CLAMP(mix->song_to_frame - mix->song_frame, 0, frames);
    if (mix->playhead && first < end) {
        if (!find_place(mix, err)) return false;
        int64_t decoded = playhead_read(mix->playhead, stereo + 2 * first, end - first, err);
        mix->is_in_place = decoded >= 0;
        if (!mix->is_in_place) return false;
        for (int64_t i = first; i < first + decoded; i++) {
            float gain = gain_at(mix, mix->song_frame + i);
            stereo[2 * i] *= gain;
            stereo[2 * i + 1] *= gain;
        }
    }
    mix->song_frame += frames;
    return true;
}

static bool read_stretched(Mix *mix, float *stereo, int64_t frames, Error *err)
{
    while (!stretch_take(mix->stretch, stereo, frames)) {
        if (!read_song(mix, stereo, frames, err)) return false;
        stretch_put(mix->stretch, stereo, frames);
    }
    return true;
}

static void add_tones(Mix *mix, float *stereo, int64_t frames)
{
    const ToneList *tones = &mix->opts.tones;
    double from_s = (double)mix->played_frame / mix->rate_hz, to_s = from_s + (double)frames / mix->rate_hz;
    while (mix->first_tone < tones->count && tones->items[mix->first_tone].start_s + TONE_LONGEST_S < from_s)
        mix->first_tone++;
    for (size_t i = mix->first_tone; i < tones->count && tones->items[i].start_s < to_s; i++)
        tone_mix(&tones->items[i], mix->rate_hz, mix->played_frame, stereo, frames);
}

static bool read_mix(void *context, float *stereo, int64_t frames, Error *err)
{
    Mix *mix = context;
    if (!(mix->stretch ? read_stretched : read_song)(mix, stereo, frames, err)) return false;
    add_tones(mix, stereo, frames);
    mix->played_frame += frames;
    return true;
}

static void interrupt_mix(void *context)
{
    Mix *mix = context;
    if (mix->playhead) playhead_interrupt(mix->playhead, true);
}

SoundFeed mix_feed(Mix *mix)
{
    return (SoundFeed){open_mix, read_mix, interrupt_mix, mix};
}

void mix_free(Mix *mix)
{
    if (mix) stretch_free(mix->stretch);
    free(mix);
}
