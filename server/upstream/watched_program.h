/* watched_program.h: runs a program to its end under a watchdog, passing on what it prints. */
#pragma once

#include "common/base/process.h"
#include "server/track/source.h"
#include "server/upstream/watchdog.h"

typedef struct {
    const char *const *argv;
    const char *const *variables;
    const char *folder; /* these two as in ProcessOpts */
    const Sink *output; /* only these bytes feed the watchdog */
    void *context;
    /* May be NULL. Gets each line of stderr, long ones cut short; false ends the run. */
    bool (*on_line)(void *context, const char *line, Error *err);
    Watchdog *watchdog; /* with its limits, which on_line may change */
} WatchedProgram;

/* True when the program ended by itself, with *status as process_wait gives it. A program that is not
 * there is ERROR_TOOL_MISSING. */
bool watched_program_run(const WatchedProgram *run, int *status, Error *err);

/* For a child that answers one question after another: reads exactly that many bytes of its output.
 * ERROR_CRASHED if it ends first. */
bool watched_program_read(const Process *child, void *bytes, size_t size, const Cancel *cancel,
                          double timeout_s, Error *err);
