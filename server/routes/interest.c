#include "server/routes/routes.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

bool call_priority(const Call *call, Priority *out, Error *err)
{
    const char *word = request_parameter(call->request, "priority");
    int choice = word ? text_choice_index("batch|player", word) : PRIORITY_BATCH;
    *out = choice == PRIORITY_PLAYER ? PRIORITY_PLAYER : PRIORITY_BATCH;
    return choice >= 0 || error_set(err, ERROR_INVALID, "priority must be batch or player");
}

Interest interest_in_song(const Call *call, Priority priority, Song *song)
{
    if (priority == PRIORITY_PLAYER) jobs_count_player(call->api->jobs, song, 1);
    return (Interest){.jobs = call->api->jobs, .request = call->request, .priority = priority, .song = song};
}

Interest interest_in_task(const Call *call, Priority priority, Task *task)
{
    Interest interest = interest_in_song(call, priority, song_retain(task_song(task)));
    interest.task = task;
    return interest;
}

void interest_release(Interest *interest)
{
    if (interest->priority == PRIORITY_PLAYER) jobs_count_player(interest->jobs, interest->song, -1);
    task_release(interest->task);
    song_release(interest->song);
}

static const Progress abandoned = {.stage = STAGE_FAILED, .error = {ERROR_CANCELLED, "the client has left"}};

Progress interest_wait_for_task(const Interest *interest, int64_t deadline_us)
{
    do {
        int64_t check_us = clock_now_us() + ABANDON_CHECK_US;
        Progress progress = task_wait(interest->task, MIN(deadline_us, check_us));
        if (progress.stage >= STAGE_READY || deadline_us <= check_us) return progress;
    } while (!request_is_abandoned(interest->request));
    return abandoned;
}

Progress interest_wait_for_bytes(const Interest *interest, int64_t more_than)
{
    do {
        Progress progress = song_wait(interest->song, more_than, clock_now_us() + ABANDON_CHECK_US);
        if (progress.stage >= STAGE_ANALYZING || progress.done_bytes > more_than) return progress;
    } while (!request_is_abandoned(interest->request));
    return abandoned;
}
