#include "client/app/launch.h"

#include <stdio.h>
#include <unistd.h>

#include "client/platform/http_failure.h"
#include "client/play/records.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"

#define POLL_US (10 * US_PER_MS)

static void start_run(LaunchRequest *launch)
{
    const Command *command = launch->command;
    RunKind kind = command->sandbox ? RUN_SANDBOX : RUN_PLAYER;
    launch->step = LAUNCH_STARTING;
    HUB_POST(launch->hub, REQUEST_RUN, .text = command->replay,
             .run = {.kind = command->replay ? RUN_REPLAY : kind});
}

static void fail(LaunchRequest *launch, const Error *why)
{
    launch->error = *why;
    launch->step = LAUNCH_DONE;
}

/* If the server is down, a kept song is played. A wrong token or pin is still reported. */
static void take_first_hit(LaunchRequest *launch)
{
    const SearchView *search = &hub_view(launch->hub)->search;
    if (search->busy) return;
    if (search->failed && !(search->hits.count && failure_is_outage(&search->error))) {
        fail(launch, &search->error);
    } else if (search->hits.count) {
        launch->step = LAUNCH_LOADING;
        HUB_POST(launch->hub, REQUEST_LOAD_SONG, .song = search->hits.items[0]);
    } else {
        Error error;
        error_fill(&error, ERROR_NOT_FOUND, "no song was found for \"%s\"", search->query);
        for (int i = 0; i < search->trouble_count; i++)
            error_fill(&error, error.code, "%s; %s: %s", error.msg, search->troubles[i].source,
                       search->troubles[i].detail);
        fail(launch, &error);
    }
}

static void record(LaunchRequest *launch)
{
    const RunView *run = &hub_view(launch->hub)->run;
    if (!launch->unrecorded || run->phase == PHASE_NONE) return;
    launch->unrecorded = false;
    launch->record_error = (Error){0};
    if (!records_write_replay(run, launch->command->record, &launch->record_error) &&
        launch->command->output == OUTPUT_WINDOW)
        HUB_POST(launch->hub, NEWS_NOTICE, .error = launch->record_error);
}

static void handle(void *context, const Event *event)
{
    LaunchRequest *launch = context;
    RunKind kind = hub_view(launch->hub)->run.kind;
    switch (event->type) {
    case NEWS_SEARCH:
        if (launch->step == LAUNCH_SEARCHING) take_first_hit(launch);
        break;
    case REQUEST_SEARCH:
        if (event->patient)
            launch->step = LAUNCH_SEARCHING;
        else if (launch->step == LAUNCH_SEARCHING && event->text[0])
            launch->step = LAUNCH_DONE; /* the player has taken over */
        break;
    case REQUEST_CANCEL_SEARCH:
    case REQUEST_CLOSE_SONG:
        launch->step = LAUNCH_DONE;
        launch->follows_queue = false;
        break;
    case REQUEST_QUEUE_PLAY: /* perhaps past a song that failed */
        if (!launch->follows_queue) break;
        launch->step = LAUNCH_LOADING;
        launch->error = (Error){0};
        break;
    case NEWS_SONG_READY:
        if (launch->step == LAUNCH_LOADING) start_run(launch);
        break;
    case NEWS_RUN_STARTED:
        launch->follows_queue = false;
        launch->step = LAUNCH_DONE;
        launch->unrecorded =
            launch->command->record && kind != RUN_TUTORIAL && kind != RUN_SANDBOX && kind != RUN_PRACTICE;
        break;
    case NEWS_RUN_FINISHED: record(launch); break;
    case NEWS_LOAD_FAILED:
    case NEWS_RUN_REFUSED: fail(launch, &event->error); break;
    case NEWS_NOTICE:
        if (!launch->error.code) log_warn("%s", event->error.msg);
        break;
    default: break;
    }
}

void launch_start(LaunchRequest *launch, Hub *hub, const Command *command)
{
    *launch = (LaunchRequest){.hub = hub, .command = command, .step = LAUNCH_DONE};
    hub_subscribe(hub, handle, launch);
    if (command->files.count) {
        char *lines = text_join(command->files.items, command->files.count, "\n");
        bool is_one_odd_name = command->files.count == 1 && strchr(lines, '\n');
        launch->step = LAUNCH_LOADING;
        launch->follows_queue = true;
        HUB_POST(hub, is_one_odd_name ? REQUEST_LOAD_FILE : REQUEST_OPEN_PATHS, .text = lines);
        free(lines);
    } else if (command->search) {
        launch->step = LAUNCH_ASKING;
        HUB_POST(hub, REQUEST_SEARCH, .text = command->search, .on = true, .patient = true);
    } else if (command->challenge) {
        HUB_POST(hub, REQUEST_OPEN_CHALLENGE, .text = command->challenge);
    } else if (command->replay || command->sandbox) {
        start_run(launch);
    }
}

static bool is_waiting(const LaunchRequest *launch)
{
    const GameView *view = hub_view(launch->hub);
    return !launch->error.code && (launch->step != LAUNCH_DONE || (view->song.ready && !view->loading.whole));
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

bool launch_wait(LaunchRequest *launch, Engine *engine, Error *err)
{
    bool on_terminal = isatty(STDERR_FILENO);
    for (engine_update(engine, 0); is_waiting(launch); engine_update(engine, 0)) {
        if (on_terminal) show_progress(&hub_view(launch->hub)->loading);
        hub_wait(launch->hub, POLL_US);
    }
    if (on_terminal) fputs("\033[K", stderr);
    *err = launch->error;
    if (!err->code && hub_view(launch->hub)->run.phase == PHASE_NONE)
        error_fill(err, ERROR_CANCELLED, "cancelled");
    return !err->code;
}

bool launch_next(LaunchRequest *launch)
{
    const QueueView *queue = &hub_view(launch->hub)->queue;
    launch->follows_queue = queue->next < queue->songs.count;
    if (launch->follows_queue) HUB_POST(launch->hub, REQUEST_QUEUE_PLAY, .amount = (int)queue->next);
    return launch->follows_queue;
}

bool launch_finish(LaunchRequest *launch, Error *err)
{
    record(launch);
    *err = launch->record_error;
    return !err->code;
}
