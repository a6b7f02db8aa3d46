/* progress_bar.h: one line on stderr, drawn only on a terminal and only once the work proves slow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t bytes_done, bytes_total;
    size_t songs_done, songs_total;
    int64_t started_us, drawn_us;
    bool showing;
} ProgressBar;

ProgressBar progress_bar_start(size_t songs, int64_t bytes);
void progress_bar_draw(ProgressBar *bar);
/* Before anything else is printed. */
void progress_bar_erase(ProgressBar *bar);
