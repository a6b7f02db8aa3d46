/* `tactusd _catalogue` is the child of server/catalogue/background.c. It reads each file where it lies. */
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "common/audio/recording.h"
#include "common/base/files.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "common/pipeline/analyze.h"
#include "server/catalogue/background_protocol.h"
#include "server/commands/commands.h"
#include "server/library/file_table.h"

enum { KEPT_HEAP_BYTES = 32 << 20 };

static bool ask(BackgroundMessage *message, int kind)
{
    bool answer = false;
    message->kind = kind;
    return files_write_all(STDOUT_FILENO, message, sizeof *message) && fread(&answer, 1, 1, stdin) == 1 &&
           answer;
}

/* As in a worker, the recording is worked out first only for a song whose first seconds are known. */
static bool is_catalogued(const AudioInput *input, BackgroundMessage *message)
{
    return recording_fingerprint(input, message->fingerprint, NULL) &&
           ask(message, BACKGROUND_ASK_FINGERPRINT) &&
           recording_identify(input, NULL, message->summary.recording, NULL) &&
           ask(message, BACKGROUND_ASK_RECORDING);
}

static bool analyze(const BackgroundSetup *setup, const AudioInput *input, BackgroundMessage *message,
                    Findings *findings)
{
    Timeline timeline;
    AnalysisOpts opts = {.settings = &setup->analysis, .recording = findings->summary.recording};
    if (!analysis_run(input, &opts, &timeline, &message->error)) return false;
    findings_take_timeline(findings, &timeline);
    timeline_release(&timeline);
    message->summary = findings->summary;
    return true;
}

/* The API gives it with every timeline. */
static bool hash_file(const AudioInput *input, BackgroundMessage *message)
{
    static uint8_t buffer[1 << 16];
    Hash *hash = hash_new();
    int64_t size = input->seek && input->seek(input->context, 0) ? 0 : -1;
    while (size >= 0 && (size = input->read(input->context, buffer, sizeof buffer)) > 0)
        hash_add(hash, buffer, (size_t)size);
    hash_finish(hash, message->sha256);
    hash_free(hash);
    return size == 0 || error_set(&message->error, ERROR_IO, "it cannot be read");
}

static void read_stamp(const char *path, char stamp[static SOURCE_STAMP_SIZE])
{
    struct stat status = {0};
    stat(path, &status);
    FileStamp file = file_stamp_of(&status);
    file_stamp_digest(&file, stamp);
}

static bool report_on(const BackgroundSetup *setup, const char *path)
{
    BackgroundMessage message = {0};
    Findings findings = {0};
    AudioInput input = {0};
    char stamp_after[SOURCE_STAMP_SIZE];
    read_stamp(path, message.stamp);
    if (audio_input_open(path, &input, &message.error) &&
        (is_catalogued(&input, &message) || analyze(setup, &input, &message, &findings)) &&
        hash_file(&input, &message))
        message.error.code = ERROR_NONE;
    audio_input_close(&input);
    read_stamp(path, stamp_after);
    if (!text_equal(stamp_after, message.stamp)) error_fill(&message.error, ERROR_IO, "it is being changed");
    message.kind = BACKGROUND_REPORT;
    message.timeline_size = findings.timeline.count;
    bool sent = files_write_all(STDOUT_FILENO, &message, sizeof message) &&
                files_write_all(STDOUT_FILENO, findings.timeline.items, findings.timeline.count);
    LIST_RELEASE(&findings.timeline);
    return sent;
}

int command_catalogue_child(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    BackgroundSetup setup;
    prctl(PR_SET_NAME, "tactusd-idle");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (fread(&setup, sizeof setup, 1, stdin) != 1) return 1;
    setup.analysis.threads = 1;
    process_limit_memory((size_t)setup.memory_mb << 20);
    /* The next song needs as much memory again, and fresh pages are slow. */
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_HEAP_BYTES);
    /* The disk's priority follows the processor's. */
    if (setup.is_idle) sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    char *path = NULL;
    size_t size = 0;
    for (bool ok = true; ok && getdelim(&path, &size, '\0', stdin) > 0;) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = setup.cpu_s},
                  NULL); /* ends the process */
        ok = report_on(&setup, path);
    }
    free(path);
    return 0;
}
