/* stretch FILE PERCENT FROM_S SECONDS: writes that part of a song as the game would play it at that speed, as
 * left, right floats, after its rate as one more float. */
#include <stdio.h>

#include "client/audio/mix.h"
#include "common/base/clock.h"

enum { BLOCK_FRAMES = 2048 };

int main(int argc, char **argv)
{
    Error error = {ERROR_USAGE, "usage: stretch FILE PERCENT FROM_S SECONDS"};
    SongBytes *bytes = argc == 5 ? song_bytes_open(argv[1], &error) : NULL;
    if (!bytes) return fprintf(stderr, "%s\n", error.msg), 1;
    MixOpts opts = {.bytes = bytes,
                    .speed_percent = (int)strtol(argv[2], NULL, 10),
                    .from_us = strtol(argv[3], NULL, 10) * US_PER_SECOND,
                    .song_gain = 1};
    Playhead *playhead = playhead_new(bytes);
    Mix *mix = mix_new(&opts, playhead);
    SoundFeed feed = mix_feed(mix);
    float rate_hz = (float)feed.open(mix, &error), stereo[2 * BLOCK_FRAMES];
    bool ok = rate_hz > 0 && fwrite(&rate_hz, sizeof rate_hz, 1, stdout);
    for (int64_t left = (int64_t)(strtod(argv[4], NULL) * rate_hz / mix_speed(&opts)); ok && left > 0;
         left -= BLOCK_FRAMES)
        ok = feed.read(mix, stereo, BLOCK_FRAMES, &error) && fwrite(stereo, sizeof stereo, 1, stdout);
    if (!ok) fprintf(stderr, "%s\n", error.msg);
    mix_free(mix);
    playhead_free(playhead);
    song_bytes_drop(bytes);
    return !ok;
}
