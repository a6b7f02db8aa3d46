/* csv.h: a row for each song, for spreadsheets. */
#pragma once

#include "common/audio/tags.h"
#include "common/timeline/formats.h"

/* Has no writer, since a row needs more than a timeline. */
extern const TimelineFormat csv_format;
/* With the mark by which Excel knows UTF-8. */
extern const char csv_heading[];

void csv_write_row(FILE *out, const char *path, const char *title, const AudioTags *tags,
                   const Timeline *timeline);
/* In quotes, and after an apostrophe if a spreadsheet would take it for anything but text. */
void csv_write_text(FILE *out, const char *text);
