#include "client/audio/stretch.h"

#include <math.h>

#include "common/base/memory.h"

/* SoundTouch's C interface. Its headers are for C++ alone, SoundTouchDLL.h too since version 2.4. */
void *soundtouch_createInstance(void);
void soundtouch_destroyInstance(void *touch);
int soundtouch_setChannels(void *touch, unsigned channels);
int soundtouch_setSampleRate(void *touch, unsigned rate_hz);
int soundtouch_setSetting(void *touch, int setting, int value);
void soundtouch_setTempo(void *touch, float speed);
int soundtouch_putSamples(void *touch, const float *samples, unsigned frames);
unsigned soundtouch_numSamples(void *touch);
unsigned soundtouch_receiveSamples(void *touch, float *samples, unsigned frames);

enum {
    SETTING_USE_AA_FILTER = 0,
    SETTING_SEQUENCE_MS = 3,
    SETTING_SEEKWINDOW_MS = 4,
    SETTING_OVERLAP_MS = 5
};

/* SoundTouch joins pieces of the song, each moved a little to fit the last. Its own choice of lengths sounds
 * smoother, but moves drums nearly twice as far from their beats. */
enum { PIECE_MS = 40, SEARCH_MS = 15, OVERLAP_MS = 8 };
/* Slowed pieces overlap, so a sound is first heard in one that is played early. Measured, for these lengths.
 */
#define LEAD_S 0.025

enum { HIGHEST_RATE_HZ = 192000 }; /* that SoundTouch takes */

struct Stretch {
    void *touch;
    int64_t lead_frames;
};

Stretch *stretch_new(int rate_hz, int speed_percent)
{
    Stretch *stretch = NEW(Stretch);
    double speed = speed_percent / 100.0;
    void *touch = stretch->touch = memory_require(soundtouch_createInstance());
    soundtouch_setChannels(touch, 2);
    /* It uses the rate only to turn these lengths into frames, so a lower rate with longer ones does the
     * same. */
    int divisor = (rate_hz + HIGHEST_RATE_HZ - 1) / HIGHEST_RATE_HZ;
    soundtouch_setSampleRate(touch, (unsigned)(rate_hz / divisor));
    soundtouch_setSetting(touch, SETTING_USE_AA_FILTER, false);
    soundtouch_setSetting(touch, SETTING_SEQUENCE_MS, PIECE_MS * divisor);
    soundtouch_setSetting(touch, SETTING_SEEKWINDOW_MS, SEARCH_MS * divisor);
    soundtouch_setSetting(touch, SETTING_OVERLAP_MS, OVERLAP_MS * divisor);
    soundtouch_setTempo(touch, (float)speed);
    stretch->lead_frames = llround(LEAD_S * (1 - speed) * rate_hz);
    return stretch;
}

void stretch_free(Stretch *stretch)
{
    if (!stretch) return;
    soundtouch_destroyInstance(stretch->touch);
    free(stretch);
}

int64_t stretch_lead_frames(const Stretch *stretch)
{
    return stretch->lead_frames;
}

void stretch_put(Stretch *stretch, const float *stereo, int64_t frames)
{
    soundtouch_putSamples(stretch->touch, stereo, (unsigned)frames);
}

bool stretch_take(Stretch *stretch, float *stereo, int64_t frames)
{
    return soundtouch_numSamples(stretch->touch) >= frames &&
           soundtouch_receiveSamples(stretch->touch, stereo, (unsigned)frames) == frames;
}
