#include "tests/unit/support/tone_file.h"

#include <stdio.h>

#include "tests/unit/support/scratch.h"

void write_tone_file(const char *path, ToneList *tones, double seconds)
{
    uint32_t frames = (uint32_t)(seconds * TONE_FILE_RATE_HZ), frame_bytes = 2 * sizeof(float);
    float *stereo = NEW_ARRAY(float, 2 * (size_t)frames);
    LIST_EACH(tone, tones) tone_mix(tone, TONE_FILE_RATE_HZ, 0, stereo, frames);
    struct {
        char riff[4];
        uint32_t size;
        char wave_fmt[8];
        uint32_t format_size;
        uint16_t encoding, channels;
        uint32_t rate_hz, bytes_per_s;
        uint16_t frame_bytes, bits;
        char data[4];
        uint32_t data_size;
    } header = {"RIFF",
                36 + frames * frame_bytes,
                "WAVEfmt ",
                16,
                3,
                2,
                TONE_FILE_RATE_HZ,
                TONE_FILE_RATE_HZ * frame_bytes,
                (uint16_t)frame_bytes,
                32,
                "data",
                frames * frame_bytes};
    FILE *file = memory_require(fopen(path, "wbe"));
    assert_int_equal(fwrite(&header, sizeof header, 1, file), 1);
    assert_int_equal(fwrite(stereo, frame_bytes, frames, file), frames);
    fclose(file);
    free(stereo);
    LIST_RELEASE(tones);
}
