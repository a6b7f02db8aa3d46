/* A StepMania .sm file with the song's timing and no steps yet. */
#include "common/timeline/formats/tempo_map.h"
#include "common/timeline/formats/writers.h"

static void write_field(FILE *out, const char *name, const char *text)
{
    fprintf(out, "#%s:", name);
    for (const char *c = text; *c; c++) {
        if (strchr("\\:;#/", *c)) fputc('\\', out);
        fputc(*c, out);
    }
    fputs(";\n", out);
}

static void write_timing(FILE *out, const Timeline *timeline, const TempoStepList *steps)
{
    int64_t usual_us = tempo_usual_step_us(timeline), now_us = steps->items[0].time_us;
    /* Beat 0 starts a measure, so a song that opens on an upbeat has it before its first beat. */
    size_t upbeat = (size_t)timeline->beats.items[0].bar_position - 1;
    for (size_t next = 0; next < steps->count;) {
        TempoRun run = tempo_run(steps, next, steps->count, now_us, usual_us);
        if (next == 0)
            fprintf(out, "#OFFSET:%.6f;\n#BPMS:0.000",
                    (double)((int64_t)upbeat * run.step_us - now_us) / 1e6);
        else
            fprintf(out, "\n,%zu.000", upbeat + next);
        fprintf(out, "=%.7f", 60e6 / (double)run.step_us);
        now_us += run.step_us * (int64_t)run.steps;
        next += run.steps;
    }
    fputs(";\n", out);
}

void write_stepmania(FILE *out, const Timeline *timeline, const SongNames *names)
{
    write_field(out, "TITLE", names->title);
    write_field(out, "ARTIST", names->artist);
    write_field(out, "MUSIC", names->audio_file);
    TempoStepList steps = tempo_steps(timeline, false);
    if (steps.count)
        write_timing(out, timeline, &steps);
    else
        fputs("#OFFSET:0.000000;\n#BPMS:;\n", out);
    fputs("#STOPS:;\n", out);
    LIST_RELEASE(&steps);
}
