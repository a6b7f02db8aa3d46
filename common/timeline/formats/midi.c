/* A Standard MIDI File of one track: the tempo map, the metre, and a wood-block click on each beat. */
#include "common/base/maths.h"
#include "common/timeline/formats/tempo_map.h"
#include "common/timeline/formats/writers.h"

enum { TICKS_PER_BEAT = 960, CLICK_TICKS = 120, QUARTER_NOTE_POWER = 2, SHORTEST_NOTE_POWER = 6 };
enum { META_NAME = 0x03, META_END = 0x2F, META_TEMPO = 0x51, META_METER = 0x58 };
enum { DRUM_ON = 0x99, DRUM_OFF = 0x89, HIGH_BLOCK = 76, LOW_BLOCK = 77 };

typedef struct {
    ByteList bytes;
    uint32_t waiting_ticks; /* since the last event */
} Track;

static void put_variable(ByteList *bytes, uint32_t value)
{
    for (int shift = 21; shift > 0; shift -= 7)
        if (value >> shift) LIST_PUSH(bytes, (unsigned char)(0x80 | value >> shift));
    LIST_PUSH(bytes, (unsigned char)(value & 0x7F));
}

static void put_event(Track *track, const unsigned char *event, size_t size)
{
    put_variable(&track->bytes, track->waiting_ticks);
    track->waiting_ticks = 0;
    LIST_APPEND(&track->bytes, event, size);
}

static void put_meta(Track *track, unsigned char kind, const void *data, size_t size)
{
    put_event(track, (unsigned char[]){0xFF, kind}, 2);
    put_variable(&track->bytes, (uint32_t)size);
    LIST_APPEND(&track->bytes, data, size);
}

static void put_tempo(Track *track, int64_t beat_us)
{
    put_meta(track, META_TEMPO, (unsigned char[]){beat_us >> 16, beat_us >> 8, beat_us}, 3);
}

static void put_meter(Track *track, int beats, int note_power)
{
    put_meta(track, META_METER, (unsigned char[]){MIN(beats, 255), note_power, 24, 8}, 4);
}

/* MIDI has no offset. Less than half a beat before the first step becomes a bar of one short note, chosen
 * to keep its tempo within what sequencers accept. */
static void put_short_lead_in(Track *track, int64_t length_us, int64_t usual_us)
{
    int halvings = 0;
    while (QUARTER_NOTE_POWER + halvings < SHORTEST_NOTE_POWER && length_us << halvings < usual_us * 2 / 3)
        halvings++;
    put_meter(track, 1, QUARTER_NOTE_POWER + halvings);
    put_tempo(track, length_us << halvings);
    track->waiting_ticks += TICKS_PER_BEAT >> halvings;
}

static void put_step(Track *track, const TempoStep *step, int *meter)
{
    if (step->bar_steps && step->bar_steps != *meter)
        put_meter(track, *meter = step->bar_steps, QUARTER_NOTE_POWER);
    if (step->beat) {
        unsigned char key = step->beat->bar_position == 1 ? HIGH_BLOCK : LOW_BLOCK;
        put_event(track, (unsigned char[]){DRUM_ON, key, (unsigned char)(64 + 63 * step->beat->strength)}, 3);
        track->waiting_ticks = CLICK_TICKS;
        put_event(track, (unsigned char[]){DRUM_OFF, key, 0}, 3);
    }
    track->waiting_ticks += step->beat ? TICKS_PER_BEAT - CLICK_TICKS : TICKS_PER_BEAT;
}

static void put_steps(Track *track, const Timeline *timeline)
{
    TempoStepList steps = tempo_steps(timeline, true);
    int64_t usual_us = tempo_usual_step_us(timeline), now_us = steps.count ? steps.items[0].time_us : 0;
    if (now_us > 0) put_short_lead_in(track, now_us, usual_us);
    int meter = 0;
    for (size_t next = 0; next < steps.count;) {
        TempoRun run = tempo_run(&steps, next, steps.count, now_us, usual_us);
        put_tempo(track, run.step_us);
        for (size_t i = 0; i < run.steps; i++) put_step(track, &steps.items[next++], &meter);
        now_us += run.step_us * (int64_t)run.steps;
    }
    LIST_RELEASE(&steps);
}

void write_midi(FILE *out, const Timeline *timeline, const SongNames *names)
{
    Track track = {0};
    put_meta(&track, META_NAME, names->title, strlen(names->title));
    put_steps(&track, timeline);
    put_meta(&track, META_END, "", 0);
    size_t size = track.bytes.count;
    const unsigned char header[] = {0, 0, 0, 6, 0, 0, 0, 1, TICKS_PER_BEAT >> 8, TICKS_PER_BEAT & 0xFF};
    const unsigned char length[] = {size >> 24, size >> 16, size >> 8, size};
    fputs("MThd", out);
    fwrite(header, 1, sizeof header, out);
    fputs("MTrk", out);
    fwrite(length, 1, sizeof length, out);
    fwrite(track.bytes.items, 1, size, out);
    LIST_RELEASE(&track.bytes);
}
