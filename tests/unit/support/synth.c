#include "tests/unit/support/synth.h"

#include <math.h>
#include <stdio.h>

#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "tests/unit/support/scratch.h"

typedef struct {
    char *bytes;
    size_t size, offset, chunk_bytes, fail_at_byte;
} Download;

Sound synth_silence(double seconds)
{
    size_t count = (size_t)lround(seconds * SYNTH_RATE_HZ);
    return (Sound){NEW_ARRAY(float, count), count, count};
}

static void add(Sound *sound, double start_s, long index, double value)
{
    size_t at = (size_t)(lround(start_s * SYNTH_RATE_HZ) + index);
    if (at < sound->count) sound->items[at] += (float)value;
}

static double drum_sample(SynthDrum drum, double t, double noise, double last_noise)
{
    switch (drum) {
    case SYNTH_CLICK: return cos(2 * M_PI * 1500 * t) * exp(-t / 0.001);
    case SYNTH_KICK: return sin(2 * M_PI * (55 * t + 2 * (1 - exp(-t / 0.02)))) * exp(-t / 0.05);
    case SYNTH_SOFT_KICK: return sin(2 * M_PI * 60 * t) * exp(-t / 0.05) * (1 - exp(-t / 0.002));
    case SYNTH_SNARE: return (0.4 * noise + 0.4 * sin(2 * M_PI * 240 * t)) * exp(-t / 0.04);
    default: return 0.15 * (noise - last_noise) * exp(-t / 0.012);
    }
}

void synth_hit(Sound *sound, SynthDrum drum, double time_s, float gain)
{
    static float drums[SYNTH_HAT + 1][SYNTH_RATE_HZ * 2 / 5];
    float *samples = drums[drum];
    if (samples[1] == 0) {
        unsigned short seed[3] = {7, 8, 9};
        double last_noise = 0;
        for (size_t i = 0; i < COUNT_OF(drums[drum]); i++) {
            double noise = 2 * erand48(seed) - 1;
            samples[i] = (float)drum_sample(drum, (double)i / SYNTH_RATE_HZ, noise, last_noise);
            last_noise = noise;
        }
    }
    for (long i = 0; i < (long)COUNT_OF(drums[drum]); i++) add(sound, time_s, i, gain * samples[i]);
}

void synth_tone(Sound *sound, int midi_note, double start_s, double length_s, float gain)
{
    double hz = 440 * exp2((midi_note - 69) / 12.0);
    for (long i = 0; i < lround(length_s * SYNTH_RATE_HZ); i++) {
        double t = (double)i / SYNTH_RATE_HZ, level = fmin(1, fmin(t / 0.002, (length_s - t) / 0.05));
        add(sound, start_s, i, gain * level * sin(2 * M_PI * hz * t));
    }
}

void synth_noise(Sound *sound, double start_s, double length_s, float gain)
{
    unsigned short seed[3] = {4, 5, 6};
    for (long i = 0; i < lround(length_s * SYNTH_RATE_HZ); i++)
        add(sound, start_s, i, gain * (2 * erand48(seed) - 1));
}

void synth_drums(Sound *sound, double bpm, double start_s, int beats)
{
    for (int beat = 0; beat < beats; beat++) {
        double time_s = start_s + beat * 60 / bpm;
        synth_hit(sound, SYNTH_KICK, time_s, beat % 4 == 0 ? 0.6F : 0.3F);
        if (beat % 2 == 1) synth_hit(sound, SYNTH_SNARE, time_s, 0.4F);
        synth_hit(sound, SYNTH_HAT, time_s + 30 / bpm, 0.4F);
    }
}

void synth_write_channels(const Sound *sound, const char *path, const float *gains, int channels)
{
    const uint32_t float_format = 3, frame_bytes = 4 * channels, data_bytes = sound->count * frame_bytes;
    struct {
        char riff[4];
        uint32_t riff_bytes;
        char kind[8];
        uint32_t format[5];
        char data[4];
        uint32_t data_bytes;
    } header = {.riff_bytes = data_bytes + sizeof header - 8,
                .format = {16, float_format | channels << 16, SYNTH_RATE_HZ, SYNTH_RATE_HZ * frame_bytes,
                           frame_bytes | 32 << 16},
                .data_bytes = data_bytes};
    memcpy(header.riff, "RIFF", sizeof header.riff);
    memcpy(header.kind, "WAVEfmt ", sizeof header.kind);
    memcpy(header.data, "data", sizeof header.data);
    float *samples = memory_alloc(sound->count, frame_bytes);
    for (size_t i = 0; i < sound->count * channels; i++)
        samples[i] = sound->items[i / channels] * gains[i % channels];
    FILE *file = memory_require(fopen(path, "wb"));
    assert_int_equal(fwrite(&header, sizeof header, 1, file), 1);
    assert_int_equal(fwrite(samples, frame_bytes, sound->count, file), sound->count);
    assert_int_equal(fclose(file), 0);
    free(samples);
}

void synth_write(const Sound *sound, const char *path)
{
    synth_write_channels(sound, path, (float[]){1}, 1);
}

void synth_ffmpeg(const char *format, ...)
{
    char line[1024] = "ffmpeg -v error -nostdin -y ";
    size_t used = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    TextList words = text_split(line, " ");
    LIST_PUSH(&words, NULL);
    Process ffmpeg;
    assert_true(process_start(
        &ffmpeg, &(ProcessOpts){.argv = (const char *const *)words.items, .errors = STREAM_INHERIT}, NULL));
    assert_int_equal(process_wait(&ffmpeg), 0);
    text_list_release(&words);
}

static int64_t download_read(void *context, uint8_t *buffer, size_t capacity)
{
    Download *download = context;
    if (download->fail_at_byte > 0 && download->offset >= download->fail_at_byte) return -1;
    size_t count = MIN(MIN(capacity, download->chunk_bytes), download->size - download->offset);
    memcpy(buffer, download->bytes + download->offset, count);
    download->offset += count;
    return (int64_t)count;
}

static bool download_rewind(void *context, int64_t offset)
{
    assert_int_equal(offset, 0);
    ((Download *)context)->offset = 0;
    return true;
}

static void download_close(void *context)
{
    free(((Download *)context)->bytes);
    free(context);
}

AudioInput synth_download(const char *path, size_t chunk_bytes, size_t fail_at_byte)
{
    Download *download = NEW(Download);
    *download = (Download){.chunk_bytes = chunk_bytes, .fail_at_byte = fail_at_byte};
    download->bytes = memory_require(files_read(path, 1 << 28, &download->size, NULL));
    return (AudioInput){
        .read = download_read, .seek = download_rewind, .close = download_close, .context = download};
}
