/* The formats of one line for each mark. */
#include "common/timeline/formats/writers.h"

void write_beats(FILE *out, const Timeline *timeline, const SongNames *names)
{
    (void)names;
    LIST_EACH(beat, &timeline->beats) fprintf(out, "%.4f\t%d\n", beat->time, beat->bar_position);
}

/* A point for each beat, named by its place in the bar. */
void write_audacity(FILE *out, const Timeline *timeline, const SongNames *names)
{
    (void)names;
    LIST_EACH(beat, &timeline->beats)
        fprintf(out, "%.6f\t%.6f\t%d\n", beat->time, beat->time, beat->bar_position);
}
