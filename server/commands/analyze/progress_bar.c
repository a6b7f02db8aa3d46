#include "server/commands/analyze/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/maths.h"

enum { WIDTH = 30, REDRAW_US = 100000, QUIET_US = 400000 };

ProgressBar progress_bar_start(size_t songs, int64_t bytes)
{
    return (ProgressBar){.songs_total = songs, .bytes_total = bytes, .started_us = clock_now_us()};
}

void progress_bar_draw(ProgressBar *bar)
{
    int64_t now_us = clock_now_us(), elapsed_us = now_us - bar->started_us;
    if (elapsed_us < QUIET_US || (bar->showing && now_us - bar->drawn_us < REDRAW_US)) return;
    if (bar->bytes_total == 0 || !isatty(STDERR_FILENO)) return;
    double share = CLAMP((double)bar->bytes_done / (double)bar->bytes_total, 1e-3, 1);
    int filled = (int)(share * WIDTH);
    fprintf(stderr, "\r[%.*s%*s] %3.0f%%  %zu of %zu done, %.0f s left\033[K", filled,
            "##############################", WIDTH - filled, "", share * 100, bar->songs_done,
            bar->songs_total, (double)elapsed_us / 1e6 * (1 / share - 1));
    bar->drawn_us = now_us;
    bar->showing = true;
}

void progress_bar_erase(ProgressBar *bar)
{
    if (bar->showing) fputs("\r\033[K", stderr);
    bar->showing = false;
}
