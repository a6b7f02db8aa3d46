/* The shape of Spotify's audio analysis. `timbre` is on our own basis, so it matches in shape only. */
#include <math.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/version.h"
#include "common/timeline/formats/tempo_map.h"
#include "common/timeline/formats/writers.h"

static void open_interval(JsonWriter *json, double start, double duration, float confidence)
{
    json_write_open(json, NULL, '{');
    json_write_real(json, "start", start, TIME_DECIMALS);
    json_write_real(json, "duration", duration, TIME_DECIMALS);
    json_write_real(json, "confidence", confidence, SHARE_DECIMALS);
}

static void write_feel(JsonWriter *json, const Timeline *timeline, float loudness, double tempo,
                       const Tonality *tonality)
{
    json_write_real(json, "loudness", loudness, SHARE_DECIMALS);
    json_write_real(json, "tempo", tempo, SHARE_DECIMALS);
    json_write_real(json, "tempo_confidence", tempo > 0 ? timeline->confidence : 0, SHARE_DECIMALS);
    json_write_int(json, "key", tonality->key);
    json_write_real(json, "key_confidence", tonality->key_confidence, SHARE_DECIMALS);
    json_write_int(json, "mode", tonality->mode);
    json_write_real(json, "mode_confidence", tonality->mode_confidence, SHARE_DECIMALS);
    json_write_int(json, "time_signature", timeline->meter);
    json_write_real(json, "time_signature_confidence", timeline->detail->meter_confidence, SHARE_DECIMALS);
}

/* Typed clients refuse an analysis without these members, and take empty ones. */
static void write_no_fingerprints(JsonWriter *json)
{
    static const char *const names[][2] = {{"codestring", "code_version"},
                                           {"echoprintstring", "echoprint_version"},
                                           {"synchstring", "synch_version"},
                                           {"rhythmstring", "rhythm_version"}};
    json_write_text(json, "sample_md5", "");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_write_text(json, names[i][0], "");
        json_write_int(json, names[i][1], 0);
    }
}

static void write_summary(JsonWriter *json, const Timeline *timeline)
{
    const TimelineDetail *detail = timeline->detail;
    json_write_open(json, "meta", '{');
    json_write_text(json, "analyzer_version", timeline->analyzer.revision);
    json_write_text(json, "platform", "Tactus " TACTUS_VERSION);
    json_write_text(json, "detailed_status", "OK");
    json_write_int(json, "status_code", 0);
    /* Left empty, so that one song always gives the same bytes. */
    json_write_int(json, "timestamp", 0);
    json_write_int(json, "analysis_time", 0);
    json_write_text(json, "input_process", "");
    json_write_close(json, '}');
    json_write_open(json, "track", '{');
    json_write_int(json, "num_samples", llround(timeline->duration * detail->sample_rate_hz));
    json_write_real(json, "duration", timeline->duration, TIME_DECIMALS);
    json_write_int(json, "offset_seconds", 0);
    json_write_int(json, "window_seconds", 0);
    json_write_int(json, "analysis_sample_rate", detail->sample_rate_hz);
    json_write_int(json, "analysis_channels", 1);
    json_write_real(json, "end_of_fade_in", detail->end_of_fade_in, TIME_DECIMALS);
    json_write_real(json, "start_of_fade_out", detail->start_of_fade_out, TIME_DECIMALS);
    write_feel(json, timeline, timeline->loudness, timeline->tempo, &detail->tonality);
    write_no_fingerprints(json);
    json_write_close(json, '}');
}

/* Seconds from step `first` to the step `count` later, which may lie past the song's last. */
static double length_of(const Timeline *timeline, const TempoStepList *steps, size_t first, size_t count)
{
    size_t last = MIN(first + count, steps->count - 1);
    int64_t end_us =
        steps->items[last].time_us + (int64_t)(first + count - last) * tempo_usual_step_us(timeline);
    return fmin((double)end_us / 1e6, timeline->duration) - (double)steps->items[first].time_us / 1e6;
}

static void write_pulse(JsonWriter *json, const Timeline *timeline, const TempoStepList *steps, bool bars)
{
    json_write_open(json, bars ? "bars" : "beats", '[');
    const TactusCurve *bar_confidences = &timeline->detail->bar_confidences;
    for (size_t i = 0, bar = 0; i < steps->count; i++) {
        const TempoStep *step = &steps->items[i];
        if (!step->beat || (bars && step->beat->bar_position != 1)) continue;
        float confidence = sqrtf(timeline->confidence * step->beat->strength);
        if (bars && bar < bar_confidences->count) confidence = bar_confidences->items[bar++];
        open_interval(json, step->beat->time,
                      length_of(timeline, steps, i, bars ? (size_t)step->bar_steps : 1), confidence);
        json_write_close(json, '}');
    }
    json_write_close(json, ']');
}

/* The mean over the section's beats, leaving out silences. Advances *next past them. */
static double section_tempo(const TempoStepList *steps, size_t *next, double end)
{
    int64_t total_us = 0, count = 0;
    for (; *next + 1 < steps->count && (double)steps->items[*next].time_us < end * 1e6 - 1; ++*next) {
        const TempoStep *step = &steps->items[*next];
        if (!step[0].beat || !step[1].beat) continue;
        total_us += step[1].time_us - step[0].time_us;
        count++;
    }
    return total_us ? 60e6 * (double)count / (double)total_us : 0;
}

static void write_sections(JsonWriter *json, const Timeline *timeline, const TempoStepList *steps)
{
    json_write_open(json, "sections", '[');
    size_t next_step = 0;
    for (size_t i = 0; i < MIN(timeline->sections.count, timeline->detail->sections.count); i++) {
        const Section *section = &timeline->sections.items[i];
        const SectionDetail *detail = &timeline->detail->sections.items[i];
        open_interval(json, section->start, section->end - section->start, detail->confidence);
        write_feel(json, timeline, detail->loudness, section_tempo(steps, &next_step, section->end),
                   &detail->tonality);
        json_write_close(json, '}');
    }
    json_write_close(json, ']');
}

static void write_segments_and_tatums(JsonWriter *json, const TimelineDetail *detail)
{
    json_write_open(json, "segments", '[');
    LIST_EACH(segment, &detail->segments) {
        open_interval(json, segment->start, segment->duration, segment->confidence);
        json_write_real(json, "loudness_start", segment->loudness_start, SHARE_DECIMALS);
        json_write_real(json, "loudness_max", segment->loudness_max, SHARE_DECIMALS);
        json_write_real(json, "loudness_max_time", segment->loudness_max_time, TIME_DECIMALS);
        json_write_real(json, "loudness_end", segment->loudness_end, SHARE_DECIMALS);
        json_write_floats(json, "pitches", segment->pitches, PITCH_CLASSES, SHARE_DECIMALS);
        json_write_floats(json, "timbre", segment->timbre, TIMBRE_COEFFICIENTS, SHARE_DECIMALS);
        json_write_close(json, '}');
    }
    json_write_close(json, ']');
    json_write_open(json, "tatums", '[');
    LIST_EACH(tatum, &detail->tatums) {
        open_interval(json, tatum->start, tatum->duration, tatum->confidence);
        json_write_close(json, '}');
    }
    json_write_close(json, ']');
}

void write_spotify(FILE *out, const Timeline *timeline, const SongNames *names)
{
    (void)names;
    JsonWriter json = {.out = out};
    TempoStepList steps = tempo_steps(timeline, false);
    json_write_open(&json, NULL, '{');
    write_summary(&json, timeline);
    write_pulse(&json, timeline, &steps, true);
    write_pulse(&json, timeline, &steps, false);
    write_sections(&json, timeline, &steps);
    write_segments_and_tatums(&json, timeline->detail);
    json_write_close(&json, '}');
    fputc('\n', out);
    LIST_RELEASE(&steps);
}
