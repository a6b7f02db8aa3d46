#include "server/library/tag_reader.h"

#include "common/base/files.h"
#include "common/base/text.h"
#include "server/upstream/watched_program.h"

static bool start_child(TagReader *reader, Error *err)
{
    const char *argv[] = {OWN_PROGRAM, "_probe", NULL};
    Error cause;
    return process_start(&reader->process,
                         &(ProcessOpts){.argv = argv, .input = STREAM_PIPE, .output = STREAM_PIPE}, &cause) ||
           error_set(err, ERROR_UNAVAILABLE, "cannot start the tag reader: %s", cause.msg);
}

void tag_reader_stop(TagReader *reader)
{
    process_stop(&reader->process);
}

static bool ask(const Process *child, const char *path, TagReport *report, const Cancel *cancel, Error *err)
{
    if (!files_write_all(child->input_fd, path, strlen(path) + 1))
        return error_set_errno(err, "asking the tag reader");
    return watched_program_read(child, report, sizeof *report, cancel, TAG_READER_TIMEOUT_S, err);
}

bool tag_reader_read(TagReader *reader, const char *path, Track *track,
                     char fingerprint[static FILE_FINGERPRINT_SIZE], const Cancel *cancel, Error *err)
{
    struct {
        TagReport report;
        char end; /* of any text that a damaged child leaves open */
    } reply = {0};
    const TagReport *report = &reply.report;
    if (!reader->process.pid && !start_child(reader, err)) return false;
    if (!ask(&reader->process, path, &reply.report, cancel, err)) {
        tag_reader_stop(reader);
        return false;
    }
    if (report->error.code)
        return error_set(err, report->error.code == ERROR_NOT_AUDIO ? ERROR_NOT_AUDIO : ERROR_IO, "%s",
                         report->error.msg);
    track_set_tags(track, &report->tags);
    track->duration_s = report->tags.duration_s;
    text_copy(fingerprint, FILE_FINGERPRINT_SIZE, report->fingerprint);
    return true;
}

bool tag_reader_copy_cover(const char *path, const Sink *to, const Cancel *cancel, Error *err)
{
    const char *argv[] = {OWN_PROGRAM, "_probe", path, NULL};
    WatchedProgram run = {.argv = argv,
                          .output = to,
                          .watchdog = &(Watchdog){.cancel = cancel, .idle_s = TAG_READER_TIMEOUT_S}};
    int status = 0;
    return watched_program_run(&run, &status, err) &&
           (status == 0 || error_set(err, ERROR_NOT_FOUND, "the song has no cover"));
}
