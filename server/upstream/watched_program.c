#include "server/upstream/watched_program.h"

#include <poll.h>
#include <unistd.h>

#include "common/base/lines.h"
#include "common/base/process.h"

enum { READ_BYTES = 65536, LONGEST_LINE_BYTES = 4096 };

typedef struct {
    const WatchedProgram *run;
    Lines errors;
    char buffer[READ_BYTES];
} ProgramOutput;

static bool take_output(ProgramOutput *reader, size_t size, Error *err)
{
    bool ok = reader->run->output->write(reader->run->output->context, reader->buffer, size, err);
    watchdog_feed(reader->run->watchdog, size);
    return ok;
}

static bool take_errors(ProgramOutput *reader, size_t size, Error *err)
{
    return !reader->errors.on_line || lines_add(&reader->errors, reader->buffer, size, err);
}

static bool read_to_end(ProgramOutput *reader, const Process *process, Error *err)
{
    struct pollfd pipes[] = {{process->errors_fd, POLLIN, 0}, {process->output_fd, POLLIN, 0}};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (!watchdog_check(reader->run->watchdog, err)) return false;
        if (poll(pipes, 2, WATCHDOG_POLL_MS) <= 0) continue;
        for (int i = 0; i < 2; i++) {
            if (!pipes[i].revents) continue;
            ssize_t size = read(pipes[i].fd, reader->buffer, sizeof reader->buffer);
            if (size <= 0)
                pipes[i].fd = -1;
            else if (!(i == 0 ? take_errors : take_output)(reader, (size_t)size, err))
                return false;
        }
    }
    return true;
}

bool watched_program_run(const WatchedProgram *run, int *status, Error *err)
{
    Process process;
    Error cause;
    ProcessOpts opts = {.argv = run->argv,
                        .variables = run->variables,
                        .folder = run->folder,
                        .output = STREAM_PIPE,
                        .errors = STREAM_PIPE};
    if (!process_start(&process, &opts, &cause))
        return error_set(err, cause.code == ERROR_NOT_FOUND ? ERROR_TOOL_MISSING : cause.code, "%s",
                         cause.msg);

    ProgramOutput *reader = NEW(ProgramOutput);
    reader->run = run;
    reader->errors =
        (Lines){.longest_bytes = LONGEST_LINE_BYTES, .on_line = run->on_line, .context = run->context};
    watchdog_start(reader->run->watchdog);
    bool ok = read_to_end(reader, &process, err);
    LIST_RELEASE(&reader->errors.unfinished);
    free(reader);
    if (ok)
        *status = process_wait(&process);
    else
        process_stop(&process);
    return ok;
}

bool watched_program_read(const Process *child, void *bytes, size_t size, const Cancel *cancel,
                          double timeout_s, Error *err)
{
    Watchdog watchdog = {.cancel = cancel, .idle_s = timeout_s};
    watchdog_start(&watchdog);
    for (size_t received = 0; received < size;) {
        if (!watchdog_check(&watchdog, err)) return false;
        if (poll(&(struct pollfd){child->output_fd, POLLIN, 0}, 1, WATCHDOG_POLL_MS) <= 0) continue;
        ssize_t got = read(child->output_fd, (char *)bytes + received, size - received);
        if (got <= 0) return error_set(err, ERROR_CRASHED, "it crashed the program that was reading it");
        received += (size_t)got;
    }
    return true;
}
