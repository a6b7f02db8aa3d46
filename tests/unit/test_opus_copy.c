#include <math.h>

#include "common/audio/decoder.h"
#include "common/base/maths.h"
#include "common/base/opus_copy.h"
#include "server/opus/encoder.h"
#include "tests/unit/support/scratch.h"
#include "tests/unit/support/synth.h"

/* A rising tone, which matches itself at no other lag. */
#define SWEEP "-f lavfi -i aevalsrc=0.4*sin(2*PI*(300+200*t)*t):d=2.013:s=48000"

enum { WIDEST_LAG = 1200, WINDOW_FRAMES = 2400 };

typedef struct {
    FloatList stereo;
    int rate_hz;
} Played;

static bool collect(void *context, const uint8_t *bytes, size_t size)
{
    LIST_APPEND((ByteList *)context, bytes, size);
    return true;
}

static ByteList copy_of(const char *path)
{
    AudioInput input;
    ByteList copy = {0};
    assert_true(audio_input_open(path, &input, NULL));
    assert_true(opus_encode_song(&input, &(OpusOutput){collect, &copy}, NULL));
    audio_input_close(&input);
    return copy;
}

/* Closes the input. */
static Played play(AudioInput input)
{
    Decoder *decoder = decoder_new(&input, NULL);
    assert_non_null(decoder);
    Played played = {.rate_hz = decoder_format(decoder).rate_hz};
    float block[2000];
    for (int64_t frames; (frames = decoder_read_stereo(decoder, block, COUNT_OF(block) / 2, NULL)) > 0;)
        LIST_APPEND(&played.stereo, block, 2 * (size_t)frames);
    decoder_free(decoder);
    audio_input_close(&input);
    return played;
}

static double duration_s(const Played *played)
{
    return (double)played->stereo.count / 2 / played->rate_hz;
}

static double sample_at(const Played *played, int channel, double time_s)
{
    double place = time_s * played->rate_hz, share = place - floor(place);
    if (2 * place + 4 > (double)played->stereo.count || !played->stereo.items) return 0;
    const float *before = played->stereo.items + 2 * (size_t)place + channel;
    return before[0] * (1 - share) + before[2] * share;
}

/* How far the copy differs from the original in a window, when it is read `lag` frames later. */
static double mismatch(const double *original, const Played *copy, int channel, int first_frame, int lag)
{
    if (!copy->stereo.items) return INFINITY;
    const float *samples = copy->stereo.items + 2 * (ptrdiff_t)(first_frame + lag) + channel;
    double error = 0, power = 0;
    for (ptrdiff_t i = 0; i < WINDOW_FRAMES; i += 4) {
        error += (samples[2 * i] - original[i]) * (samples[2 * i] - original[i]);
        power += original[i] * original[i];
    }
    return error / power;
}

static void assert_in_step(const char *path, const Played *original, const Played *copy, int channel,
                           double at_s)
{
    int first_frame = (int)(at_s * OPUS_COPY_RATE_HZ), best_lag = 0;
    double window[WINDOW_FRAMES], least = INFINITY;
    for (int i = 0; i < WINDOW_FRAMES; i++)
        window[i] = sample_at(original, channel, (double)(first_frame + i) / OPUS_COPY_RATE_HZ);
    for (int lag = -WIDEST_LAG; lag <= WIDEST_LAG; lag++) {
        double error = mismatch(window, copy, channel, first_frame, lag);
        if (error < least) least = error, best_lag = lag;
    }
    if (best_lag != 0 || least > 0.02)
        fail_msg("%s at %g s: the copy is %d frames late, and differs by %g", path, at_s, best_lag, least);
}

static void test_a_copy_keeps_time_to_the_sample(void **state)
{
    (void)state;
    static const char *const paths[] = {"a.flac", "deep.flac", "xing.mp3", "bare.mp3",
                                        "a.m4a",  "alac.m4a",  "odd.wav",  "low.aiff",
                                        "a.opus", "six.flac",  "eight.wav"};
    synth_ffmpeg(SWEEP
                 " -ar 44100 -ac 2 a.flac -ar 192000 -sample_fmt s32 deep.flac -ar 44100 -ac 2 xing.mp3"
                 " -ar 22050 -write_xing 0 bare.mp3 -ar 44100 -ac 2 a.m4a -ar 88200 -c:a alac alac.m4a"
                 " -ar 37801 odd.wav -ar 11025 low.aiff a.opus -ac 6 six.flac -ar 32000 -ac 8 eight.wav");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        AudioInput input;
        assert_true(audio_input_open(paths[i], &input, NULL));
        Played original = play(input);
        ByteList bytes = copy_of(paths[i]);
        audio_input_from_memory(bytes.items, bytes.count, &input);
        Played copy = play(input);
        assert_int_equal(copy.rate_hz, OPUS_COPY_RATE_HZ);
        double extra_frames = (duration_s(&copy) - duration_s(&original)) * OPUS_COPY_RATE_HZ;
        if (fabs(extra_frames) > 1) fail_msg("%s: the copy is %g frames longer", paths[i], extra_frames);
        assert_in_step(paths[i], &original, &copy, 0, 0.1);
        assert_in_step(paths[i], &original, &copy, 1, 1.9);
        LIST_RELEASE(&original.stereo);
        LIST_RELEASE(&copy.stereo);
        LIST_RELEASE(&bytes);
    }
}

static void test_a_copy_is_always_the_same_and_within_its_rate(void **state)
{
    (void)state;
    enum { SECONDS = 20 };
    synth_ffmpeg("-f lavfi -i anoisesrc=d=%d:seed=1 -f lavfi -i sine=d=%d -filter_complex amerge a.wav",
                 SECONDS, SECONDS);
    ByteList first = copy_of("a.wav"), second = copy_of("a.wav");
    assert_int_equal(first.count, second.count);
    assert_memory_equal(first.items, second.items, first.count);
    assert_in_range(first.count, SECONDS * OPUS_COPY_BYTES_PER_S / 2, SECONDS * OPUS_COPY_BYTES_PER_S);
    LIST_RELEASE(&first);
    LIST_RELEASE(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(test_a_copy_keeps_time_to_the_sample),
                                       scratch_test(test_a_copy_is_always_the_same_and_within_its_rate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
