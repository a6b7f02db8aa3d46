#include "client/app/errand.h"

#include <stdio.h>
#include <unistd.h>

#include "client/net/failure.h"
#include "client/play/records.h"
#include "common/base/clock.h"
#include "common/base/log.h"

#define POLL_US (10 * US_PER_MS)

static void start_run(Errand *errand)
{
    const Command *command = errand->command;
    RunKind kind = command->sandbox ? RUN_SANDBOX : RUN_PLAYER;
    errand->step = ERRAND_STARTING;
    HUB_POST(errand->hub, REQUEST_RUN, .text = command->replay,
             .run = {.kind = command->replay ? RUN_REPLAY : kind});
}

static void fail(Errand *errand, const Error *why)
{
    errand->error = *why;
    errand->step = ERRAND_DONE;
}

/* Kept songs stand in for a server that is gone, but a wrong token or pin must not go unnoticed. */
static void take_first_hit(Errand *errand)
{
    const SearchView *search = &hub_view(errand->hub)->search;
    if (search->busy) return;
    if (search->failed && !(search->hits.count && failure_is_outage(&search->error))) {
        fail(errand, &search->error);
    } else if (search->hits.count) {
        errand->step = ERRAND_LOADING;
        HUB_POST(errand->hub, REQUEST_LOAD_SONG, .song = search->hits.items[0]);
    } else {
        Error error;
        error_fill(&error, ERROR_NOT_FOUND, "no song was found for \"%s\"", search->query);
        for (int i = 0; i < search->trouble_count; i++)
            error_fill(&error, error.code, "%s; %s: %s", error.msg, search->troubles[i].source,
                       search->troubles[i].detail);
        fail(errand, &error);
    }
}

static void record(Errand *errand)
{
    const RunView *run = &hub_view(errand->hub)->run;
    if (!errand->unrecorded || run->phase == PHASE_NONE) return;
    errand->unrecorded = false;
    errand->record_error = (Error){0};
    if (!records_write_replay(run, errand->command->record, &errand->record_error) &&
        errand->command->output == OUTPUT_WINDOW)
        HUB_POST(errand->hub, NEWS_NOTICE, .error = errand->record_error);
}

static void handle(void *context, const Event *event)
{
    Errand *errand = context;
    RunKind kind = hub_view(errand->hub)->run.kind;
    switch (event->type) {
    case NEWS_SEARCH:
        if (errand->step == ERRAND_SEARCHING) take_first_hit(errand);
        break;
    case REQUEST_SEARCH:
        if (event->patient)
            errand->step = ERRAND_SEARCHING;
        else if (errand->step == ERRAND_SEARCHING && event->text[0])
            errand->step = ERRAND_DONE; /* the player has taken over */
        break;
    case REQUEST_CANCEL_SEARCH:
    case REQUEST_CLOSE_SONG: errand->step = ERRAND_DONE; break;
    case NEWS_SONG_READY:
        if (errand->step == ERRAND_LOADING) start_run(errand);
        break;
    case NEWS_RUN_STARTED:
        errand->step = ERRAND_DONE;
        errand->unrecorded = errand->command->record && kind != RUN_TUTORIAL && kind != RUN_SANDBOX;
        break;
    case NEWS_RUN_FINISHED: record(errand); break;
    case NEWS_LOAD_FAILED:
    case NEWS_RUN_REFUSED: fail(errand, &event->error); break;
    case NEWS_NOTICE:
        if (!errand->error.code) log_warn("%s", event->error.msg);
        break;
    default: break;
    }
}

void errand_start(Errand *errand, Hub *hub, const Command *command)
{
    *errand = (Errand){.hub = hub, .command = command, .step = ERRAND_DONE};
    hub_subscribe(hub, handle, errand);
    if (command->file) {
        errand->step = ERRAND_LOADING;
        HUB_POST(hub, REQUEST_LOAD_FILE, .text = command->file);
    } else if (command->search) {
        errand->step = ERRAND_ASKING;
        HUB_POST(hub, REQUEST_SEARCH, .text = command->search, .on = true, .patient = true);
    } else if (command->replay || command->sandbox) {
        start_run(errand);
    }
}

static bool is_waiting(const Errand *errand)
{
    const GameView *view = hub_view(errand->hub);
    return !errand->error.code && (errand->step != ERRAND_DONE || (view->song.ready && !view->loading.whole));
}

static void show_progress(const LoadingView *loading)
{
    static const char *const stages[] = {[LOAD_IDLE] = "Searching",      [LOAD_CONNECTING] = "Connecting",
                                         [LOAD_WAITING] = "Waiting",     [LOAD_DOWNLOADING] = "Downloading",
                                         [LOAD_ANALYSING] = "Analysing", [LOAD_BUFFERING] = "Downloading",
                                         [LOAD_DONE] = "Downloading",    [LOAD_FAILED] = "Failed"};
    fprintf(stderr, "%s", stages[loading->stage]);
    if (loading->done_bytes) fprintf(stderr, " %.1f MB", (double)loading->done_bytes / 1e6);
    if (loading->done_bytes && loading->total_bytes)
        fprintf(stderr, " of %.1f", (double)loading->total_bytes / 1e6);
    fputs("\033[K\r", stderr);
}

bool errand_wait(Errand *errand, Engine *engine, Error *err)
{
    bool on_terminal = isatty(STDERR_FILENO);
    for (engine_update(engine, 0); is_waiting(errand); engine_update(engine, 0)) {
        if (on_terminal) show_progress(&hub_view(errand->hub)->loading);
        hub_wait(errand->hub, POLL_US);
    }
    if (on_terminal) fputs("\033[K", stderr);
    *err = errand->error;
    if (!err->code && hub_view(errand->hub)->run.phase == PHASE_NONE)
        error_fill(err, ERROR_CANCELLED, "cancelled");
    return !err->code;
}

bool errand_finish(Errand *errand, Error *err)
{
    record(errand);
    *err = errand->record_error;
    return !err->code;
}
