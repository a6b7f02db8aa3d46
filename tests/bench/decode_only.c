/* Decodes a file and does nothing else: the floor under any analysis of it. Prints the seconds decoded. */
#include <stdio.h>

#include "common/audio/decoder.h"

static bool decode(const AudioInput *input, Error *err)
{
    Decoder *decoder = decoder_new(input, err);
    bool ok = decoder != NULL;
    for (AudioBlock block = {.frames = 1}; ok && block.frames > 0;)
        ok = decoder_next_block(decoder, &block, err);
    if (ok) printf("%.4f\n", (double)decoder_position_frames(decoder) / decoder_format(decoder).rate_hz);
    decoder_free(decoder);
    return ok;
}

int main(int argc, char **argv)
{
    Error err;
    AudioInput input = {0};
    bool ok = (argc == 2 || error_set(&err, ERROR_USAGE, "usage: decode_only FILE")) &&
              audio_input_open(argv[1], &input, &err) && decode(&input, &err);
    audio_input_close(&input);
    return ok ? 0 : error_report(&err);
}
