#include "client/friends/parts.h"
#include "common/base/maths.h"

#define FIRST_RETRY_US US_PER_SECOND
#define LONGEST_RETRY_US (30 * US_PER_SECOND)

enum { STATUS_NOT_READY = 202, PATIENCE_S = 60 /* the server may wait half of that for an analysis */ };

static void start(Friends *friends, Inquiry *inquiry, char *path, HttpRequest request)
{
    http_cancel(&inquiry->call);
    inquiry->is_wanted = false;
    request.path = path;
    request.context = friends;
    /* Nothing comes back while a song goes up. */
    request.idle_timeout_s = inquiry == &friends->track.uploading ? 0 : PATIENCE_S;
    inquiry->call = http_send(friends->opts.http, &request);
    free(path);
}

void inquiry_get(Friends *friends, Inquiry *inquiry, char *path, OnReply on_reply)
{
    start(friends, inquiry, path, (HttpRequest){.on_done = on_reply});
}

void inquiry_post(Friends *friends, Inquiry *inquiry, char *path, ByteList body, OnReply on_reply)
{
    start(friends, inquiry, path, (HttpRequest){.post = true, .body = body, .on_done = on_reply});
}

bool inquiry_end(Friends *friends, Inquiry *inquiry, HttpReply *reply)
{
    inquiry->call = NULL;
    if (reply->ok && reply->status == STATUS_NOT_READY)
        reply->ok = error_set(&reply->error, ERROR_BUSY, "the server is still analysing this song");
    inquiry->failures = reply->ok ? 0 : inquiry->failures + 1;
    if (!reply->ok) server_link_note_failure(friends->opts.link, &reply->error);
    if (reply->error.code == ERROR_UNAUTHORIZED && inquiry != &friends->player.asking)
        player_ask_again(friends);
    return reply->ok;
}

json_t *inquiry_end_json(Friends *friends, Inquiry *inquiry, HttpReply *reply)
{
    return inquiry_end(friends, inquiry, reply) ? api_reply_json(reply) : NULL;
}

void inquiry_want(Inquiry *inquiry, int64_t delay_us)
{
    inquiry->is_wanted = true;
    inquiry->due_us = delay_us ? clock_now_us() + delay_us : 0;
}

void inquiry_retry(Inquiry *inquiry)
{
    inquiry_want(inquiry, MIN(FIRST_RETRY_US << MIN(inquiry->failures, 8), LONGEST_RETRY_US));
}

bool inquiry_is_due(const Friends *friends, const Inquiry *inquiry, int64_t now_us)
{
    RunPhase phase = friends->game->run.phase;
    bool can_wait = inquiry->due_us != 0 && phase != PHASE_NONE && phase != PHASE_OVER;
    return inquiry->is_wanted && !inquiry->call && now_us >= inquiry->due_us && !can_wait;
}

void inquiry_drop(Inquiry *inquiry)
{
    http_cancel(&inquiry->call);
    *inquiry = (Inquiry){0};
}
