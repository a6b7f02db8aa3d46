/* A worker: the child process that carries out one WorkOrder of server/jobs/protocol.h, and ends.
 * A file that crashes or hangs the decoder ends only this process. */
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/audio/recording.h"
#include "common/base/maths.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "common/pipeline/analyze.h"
#include "server/catalogue/pack.h"
#include "server/commands/commands.h"
#include "server/jobs/protocol.h"
#include "server/opus/encoder.h"

enum { BATCH_NICENESS = 5 };

typedef struct {
    int64_t position, piece_offset;
    WorkPiece piece;
} Feed;

static bool receive(void *bytes, size_t size)
{
    return fread(bytes, 1, size, stdin) == size;
}

static bool send_bytes(const void *bytes, size_t size)
{
    return size == 0 || (fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0);
}

static void fetch_piece(Feed *feed, int64_t offset)
{
    feed->piece_offset = offset;
    if (!send_bytes(&offset, sizeof offset) || !receive(&feed->piece, offsetof(WorkPiece, bytes)) ||
        !receive(feed->piece.bytes, (size_t)feed->piece.size))
        _exit(1); /* the daemon is gone */
}

static int64_t feed_read(void *context, uint8_t *buffer, size_t capacity)
{
    Feed *feed = context;
    if (feed->position < feed->piece_offset || feed->position - feed->piece_offset >= feed->piece.size)
        fetch_piece(feed, feed->position);
    int64_t skipped = feed->position - feed->piece_offset;
    int64_t size = MIN((int64_t)capacity, feed->piece.size - skipped);
    memcpy(buffer, feed->piece.bytes + skipped, (size_t)size);
    feed->position += size;
    return size;
}

static bool feed_seek(void *context, int64_t offset)
{
    if (offset >= 0) ((Feed *)context)->position = offset;
    return offset >= 0;
}

/* Waits for the last byte, after which the decoder may look at the song's tail. */
static const AudioInput *await_whole(AudioInput *input)
{
    Feed *feed = input->context;
    if (input->size_bytes == 0) {
        fetch_piece(feed, INT64_MAX);
        input->size_bytes = feed->piece.whole_bytes;
    }
    return input;
}

static void apply_limits(const WorkOrder *order)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){(rlim_t)order->cpu_s, (rlim_t)order->cpu_s + 1});
    process_limit_memory((size_t)order->memory_mb * MEGABYTE);
    if (order->is_batch) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BATCH_NICENESS);
}

static CoverArt read_tags(const AudioInput *input, WorkReport *report)
{
    CoverArt cover = {0};
    if (!tags_read(input, &report->tags, NULL)) report->tags = (AudioTags){0};
    if (!report->tags.has_cover || !tags_read_cover(input, &cover, NULL)) return cover;
    report->cover_type = text_choice_index(COVER_TYPES, cover.media_type);
    if (report->cover_type >= 0 && cover.size <= LARGEST_COVER_BYTES) report->cover_size = cover.size;
    return cover;
}

static bool ask(int64_t question, const char hash[static HASH_HEX_SIZE])
{
    bool answer = false;
    return send_bytes(&question, sizeof question) && send_bytes(hash, HASH_HEX_SIZE) &&
           receive(&answer, sizeof answer) && answer;
}

/* Decoding yields the recording's id at no cost, but too late to save the analysis. So the id of a song whose
 * first seconds the daemon has heard before is worked out as soon as all of it is there. Until then the
 * analysis goes ahead, as the song may prove to be another edit. */
typedef struct {
    const Feed *feed;
    WorkReport *report;
    bool is_due;
    Cancel is_stored;
} RecordingCheck;

static void check_recording(RecordingCheck *check, int64_t whole_bytes)
{
    static Feed second;
    AudioInput input = {.read = feed_read, .seek = feed_seek, .context = &second, .size_bytes = whole_bytes};
    second.position = 0;
    check->is_due = false;
    if (recording_identify(&input, NULL, check->report->recording, NULL) &&
        ask(WORK_ASK_RECORDING, check->report->recording))
        cancel_request(&check->is_stored);
}

/* Near the end, finishing the analysis is quicker than reading the song again. */
static void check_once_whole(void *context, AnalysisProgress progress)
{
    (void)progress;
    RecordingCheck *check = context;
    int64_t whole_bytes = check->feed->piece.whole_bytes;
    if (check->is_due && check->feed->position < whole_bytes * 3 / 4) check_recording(check, whole_bytes);
}

/* False after a failure, or if the daemon has the timeline. */
static bool analyze_if_new(const WorkOrder *order, const AudioInput *input, bool want_detail,
                           WorkReport *report, Timeline *out)
{
    RecordingCheck check = {.feed = input->context, .report = report};
    check.is_due = recording_fingerprint(input, report->fingerprint, NULL) && !order->is_identified &&
                   ask(WORK_ASK_FINGERPRINT, report->fingerprint);
    if (check.is_due && input->size_bytes > 0) check_recording(&check, input->size_bytes);
    AnalysisOpts opts = {.settings = &order->variant.analysis,
                         .want_detail = want_detail,
                         .recording = report->recording,
                         .cancel = &check.is_stored,
                         .on_progress = check_once_whole,
                         .context = &check};
    bool ok = !cancel_requested(&check.is_stored) && analysis_run(input, &opts, out, &report->error);
    if (ok || cancel_requested(&check.is_stored)) report->error.code = ERROR_NONE;
    if (!ok || !check.is_due || !ask(WORK_ASK_RECORDING, report->recording)) return ok;
    timeline_release(out);
    return false;
}

typedef struct {
    char *bytes;
    ByteList packed;
} WrittenTimeline;

/* Empty after a failure, or if the daemon has the timeline. */
static WrittenTimeline analyze(const WorkOrder *order, const AudioInput *input, WorkReport *report)
{
    WrittenTimeline written = {0};
    Timeline timeline;
    report->error.code = ERROR_NONE;
    const TimelineFormat *format = timeline_format_find(order->variant.format, &report->error);
    if (!format || !analyze_if_new(order, input, format->needs_detail, report, &timeline)) return written;
    written.bytes = timeline_write(&timeline, format, NULL, &report->timeline_size);
    if (text_equal(format->name, "json")) written.packed = timeline_pack(&timeline);
    report->packed_size = written.packed.count;
    report->duration_s = timeline.duration;
    timeline_release(&timeline);
    return written;
}

static bool send_output(void *context, const uint8_t *bytes, size_t size)
{
    (void)context;
    return send_bytes(&(int64_t){WORK_OUTPUT}, sizeof(int64_t)) && send_bytes(&size, sizeof size) &&
           send_bytes(bytes, size);
}

int command_worker(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    static WorkOrder order;
    static WorkReport report;
    static Feed feed;
    prctl(PR_SET_NAME, "tactusd-worker");
    if (!receive(&order, sizeof order)) return 1;
    apply_limits(&order);
    AudioInput input = {
        .read = feed_read, .seek = feed_seek, .context = &feed, .size_bytes = order.whole_bytes};
    WrittenTimeline timeline = {0};
    if (!order.is_encoding)
        timeline = analyze(&order, &input, &report);
    else if (opus_encode_song(&input, &(OpusOutput){.write = send_output}, &report.error))
        report.error.code = ERROR_NONE;
    if (report.error.code == ERROR_NEEDS_SEEK) timeline = analyze(&order, await_whole(&input), &report);
    CoverArt cover = {0};
    if (report.error.code == ERROR_NONE && order.wants_tags) cover = read_tags(await_whole(&input), &report);
    bool sent = send_bytes(&(int64_t){WORK_FINISHED}, sizeof(int64_t)) &&
                send_bytes(&report, sizeof report) && send_bytes(timeline.bytes, report.timeline_size) &&
                send_bytes(timeline.packed.items, report.packed_size) &&
                send_bytes(cover.bytes, report.cover_size);
    free(cover.bytes);
    free(timeline.bytes);
    LIST_RELEASE(&timeline.packed);
    return sent ? 0 : 1;
}
