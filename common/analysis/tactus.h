/* tactus.h: beats, bars, key, melody, drums and sections from audio samples.
 *
 * Usage
 * -----
 *     Tactus *tactus;
 *     const TactusTimeline *song;
 *     TactusStatus status = tactus_new(&(TactusOptions){.rate_hz = 44100, .channels = 2}, &tactus);
 *     while (!status && (frames = read_some_audio(samples)) > 0)
 *         status = tactus_push(tactus, samples, frames);
 *     if (!status) status = tactus_finish(tactus, &song);
 *     if (status) puts(tactus_status_text(status));
 *     else printf("%.1f BPM, first of %zu beats\n", song->tempo, song->beats.count);
 *     tactus_free(tactus);
 *
 * Link with -ltactus, or with libtactus.a and -lm.
 *
 * What you can rely on
 * --------------------
 *  - The library needs only libc and libm. It opens no file and prints nothing.
 *  - It has no global state. Use each Tactus on one thread at a time, and as many of them as you like.
 *  - It starts no thread unless `threads` asks for some. The result is the same either way.
 *  - Running out of memory is an error like any other, and tactus_free still frees everything.
 *  - Samples are analysed as they arrive and are not kept.
 *
 * Units
 * -----
 * Times are seconds from the first sample, rounded to 0.1 ms, and every list is in time order. Strengths,
 * energies and confidences run from 0 to 1. */
#ifndef TACTUS_H
#define TACTUS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TACTUS_MAX_CHANNELS 64
#define TACTUS_MAX_RATE_HZ 3072000
#define TACTUS_MAX_SECONDS (48.0 * 3600)

/* ---- The timeline ---- */

/* Read items[0] to items[count - 1]. `capacity` is the library's own. */
#define TACTUS_LIST(Type)       \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* By default low is below 150 Hz, and high is above 3 kHz. */
typedef enum { TACTUS_BAND_LOW, TACTUS_BAND_MID, TACTUS_BAND_HIGH, TACTUS_BAND_COUNT } TactusBand;
typedef enum { TACTUS_DRUM_KICK, TACTUS_DRUM_SNARE, TACTUS_DRUM_HAT, TACTUS_DRUM_COUNT } TactusDrumKind;

typedef struct {
    double time;
    int bar_position; /* 1 is the downbeat. In a bar longer than the usual one, it goes past `meter`. */
    float strength;
} TactusBeat;

/* The start of a sound. One that covers several bands gives an onset in each, all at the same time. */
typedef struct {
    double time;
    TactusBand band;
    float strength;
} TactusOnset;

/* A held tone. Those of one band never overlap. */
typedef struct {
    double start, end;
    TactusBand band;
    float strength;
} TactusSustain;

typedef struct {
    double start, end;
    char label[8]; /* "A", "B" and so on: the same label means the same music again */
    float energy;
} TactusSection;

/* Another tempo that a listener might tap, such as half or double. */
typedef struct {
    double tempo;
    float confidence;
} TactusAlternative;

/* A note of the leading line, sung or played. Notes never overlap. */
typedef struct {
    double start, end;
    float pitch; /* a MIDI number: 69 is 440 Hz */
    float strength;
} TactusNote;

typedef struct {
    double time;
    TactusDrumKind kind;
    float strength;
} TactusDrumHit;

typedef struct {
    bool found; /* false for silence, noise, or drums alone */
    int tonic;  /* semitones from C */
    bool is_minor;
    float confidence;
} TactusKey;

typedef TACTUS_LIST(TactusBeat) TactusBeats;
typedef TACTUS_LIST(TactusOnset) TactusOnsets;
typedef TACTUS_LIST(TactusSustain) TactusSustains;
typedef TACTUS_LIST(TactusSection) TactusSections;
typedef TACTUS_LIST(TactusAlternative) TactusAlternatives;
typedef TACTUS_LIST(TactusNote) TactusNotes;
typedef TACTUS_LIST(TactusDrumHit) TactusDrumHits;
typedef TACTUS_LIST(float) TactusCurve;

/* Each band's amplitude, where 1 is that band's loud moments in this song. */
typedef struct {
    int rate;                             /* values a second; value i covers the time from i / rate */
    TactusCurve bands[TACTUS_BAND_COUNT]; /* all of one length */
    float
        full_db[TACTUS_BAND_COUNT]; /* the level that 1 stands for, in dB from full scale; all 0 if unknown */
} TactusEnergy;

/* How a timeline was made. */
typedef struct {
    char detector[16], revision[64];
    char settings[17]; /* left empty; a program that stores timelines puts a digest of its settings here */
} TactusAnalyzer;

typedef struct TactusDetail TactusDetail;

typedef struct {
    TactusAnalyzer analyzer;
    double duration;
    double tempo;     /* beats a minute; 0 when there are no beats */
    int meter;        /* the commonest number of beats in a bar */
    float confidence; /* in the beats and bars */
    float loudness;   /* LUFS; -70 for silence */
    TactusAlternatives alternatives;
    TactusBeats beats;
    TactusOnsets onsets;
    TactusSustains sustains;
    TactusSections sections; /* they cover the whole song */
    TactusKey key;
    TactusNotes melody;
    TactusDrumHits drums;
    TactusEnergy energy;
    TactusDetail *detail; /* NULL unless `want_detail` was set */
} TactusTimeline;

/* ---- The detail: what Spotify's audio analysis had beyond the above. Loudness is in dB. ---- */

typedef struct {
    int key;  /* 0 to 11 from C, or -1 */
    int mode; /* 1 major, 0 minor */
    float key_confidence, mode_confidence;
} TactusTonality;

/* A half, third or quarter of a beat. */
typedef struct {
    double start, duration;
    float confidence;
} TactusTatum;

/* A short stretch of much the same sound. */
typedef struct {
    double start, duration;
    float confidence;
    float loudness_start, loudness_max, loudness_end;
    float loudness_max_time; /* from the segment's start */
    float pitches[12];       /* by pitch class from C; the largest is 1 */
    float timbre[12];        /* level, brightness, then ever finer shape of the spectrum */
} TactusSegment;

typedef struct {
    float confidence; /* of the boundary at its start */
    float loudness;
    TactusTonality tonality;
} TactusSectionDetail;

typedef TACTUS_LIST(TactusTatum) TactusTatums;
typedef TACTUS_LIST(TactusSegment) TactusSegments;

struct TactusDetail {
    int sample_rate_hz; /* of the analysis */
    double end_of_fade_in, start_of_fade_out;
    TactusTonality tonality;
    float meter_confidence;
    TactusTatums tatums;
    TactusSegments segments;
    TACTUS_LIST(TactusSectionDetail) sections; /* one for each of the timeline's sections */
    TactusCurve bar_confidences;               /* one for each beat whose bar_position is 1 */
};

/* ---- Analysing ---- */

typedef struct Tactus Tactus;

typedef enum {
    TACTUS_OK,
    TACTUS_NO_MEMORY,    /* every later call but tactus_free returns it too */
    TACTUS_BAD_FORMAT,   /* the rate or the number of channels is out of range */
    TACTUS_BAD_DETECTOR, /* there is none of that name */
    TACTUS_BAD_SETTING,  /* an unknown name, or a value out of range */
    TACTUS_TOO_LONG,     /* the push would pass TACTUS_MAX_SECONDS, and was not taken */
    TACTUS_MISUSE,       /* a NULL argument, or a push after tactus_finish */
} TactusStatus;

/* The names are those of Tactus's analysis settings. The two that most often help are:
 *     {"tracker.tempo_hint", 170}   the tempo to prefer where half or double would also fit
 *     {"tracker.meter", 7}          beats in a bar; 0, the default, lets the music decide */
typedef struct {
    const char *name;
    double value;
} TactusSetting;

/* Only the first two are required. Leave the others zero for the defaults. */
typedef struct {
    int rate_hz;                   /* 1 to TACTUS_MAX_RATE_HZ */
    int channels;                  /* 1 to TACTUS_MAX_CHANNELS */
    int threads;                   /* 2 adds one for the spectra, and 3 or more one for each network too */
    bool want_detail;              /* also fill the timeline's `detail` */
    const char *detector;          /* of beats: "net", the default and the best, "flux" or "grid" */
    const TactusSetting *settings; /* ended by one whose name is NULL */
} TactusOptions;

/* Starts an analysis. Nothing in *options is needed afterwards. On failure *out is NULL. */
TactusStatus tactus_new(const TactusOptions *options, Tactus **out);

/* The same, for a caller who needs only the beats, in under half the time. They are the beats of the whole
 * analysis. Its timeline has `beats`, `tempo`, `meter`, `confidence`, `alternatives`, `duration` and
 * `analyzer`. The rest is empty or zero, and `want_detail` is ignored. */
TactusStatus tactus_new_for_beats(const TactusOptions *options, Tactus **out);

/* Takes `frames` samples of every channel, interleaved: left, right, left, right. Full scale is 1. A sample
 * that is not a number, or is far beyond full scale, counts as silence. How the
 * audio is divided among pushes does not change the result. */
TactusStatus tactus_push(Tactus *tactus, const float *samples, size_t frames);

/* The same, with an array for each channel. */
TactusStatus tactus_push_planar(Tactus *tactus, const float *const *channels, size_t frames);

/* Ends the audio and gives its timeline, which lives until tactus_free. Audio without a beat is a success,
 * with no beats and a tempo of 0. Calling it again gives the same timeline. On failure *out is NULL. */
TactusStatus tactus_finish(Tactus *tactus, const TactusTimeline **out);

/* Frees the analysis and its timeline, whether or not it was finished. Accepts NULL. */
void tactus_free(Tactus *tactus);

/* A short English sentence. It is never NULL, and is not to be freed. */
const char *tactus_status_text(TactusStatus status);

/* Changes whenever the same samples and options could give another timeline. Use it to key a cache. */
const char *tactus_revision(void);

#ifdef __cplusplus
}
#endif
#endif
