#include "server/routes/routes.h"

#include "server/folder/share.h"
#include "server/http/fields.h"

#define MOST_BODY_BYTES (128 * MEGABYTE)

struct Body {
    Call call;
    BodyOpts opts;
    char *bytes;
    size_t size, capacity;
};

static bool refuse_size(const BodyOpts *opts, Error *err)
{
    bool is_large = opts->most_bytes >= MEGABYTE;
    return error_set(err, ERROR_TOO_LARGE, "%s may be at most %zu %s", opts->name,
                     opts->most_bytes >> (is_large ? 20 : 10), is_large ? "MB" : "kB");
}

static bool write_body(void *context, const void *bytes, size_t size, Error *err)
{
    Body *body = context;
    if (size > body->capacity - body->size) return refuse_size(&body->opts, err);
    memcpy(body->bytes + body->size, bytes, size);
    body->size += size;
    return true;
}

static void finish_body(void *context, Request *request)
{
    const Body *body = context;
    const Call *call = &body->call;
    Error err;
    if (!callers_check_still_valid(call->api->callers, &call->caller, &err) ||
        !body->opts.handle(call, body->bytes, body->size, &err))
        reply_problem(request, &err);
}

static void release_body(void *context)
{
    Body *body = context;
    Bodies *bodies = &body->call.api->bodies;
    pthread_mutex_lock(&bodies->lock);
    size_t kept = 0;
    LIST_EACH(other, &bodies->open)
        if (*other != body) bodies->open.items[kept++] = *other;
    bodies->open.count = kept;
    pthread_mutex_unlock(&bodies->lock);
    free(body->bytes);
    free(body);
}

static bool take_share(Bodies *bodies, const Body *body, Error *err)
{
    ShareTally tally = {.token_id = body->call.caller.token_id};
    pthread_mutex_lock(&bodies->lock);
    LIST_EACH(other, &bodies->open)
        share_count(&tally, (*other)->call.caller.token_id, (int64_t)(*other)->capacity);
    bool has_room = tally.own == 0 || share_has_room(&tally, MOST_BODY_BYTES, 1);
    if (has_room) LIST_PUSH(&bodies->open, body);
    pthread_mutex_unlock(&bodies->lock);
    return has_room || error_set(err, ERROR_BUSY, "this token is already sending %d MB; send one at a time",
                                 (int)(tally.own >> 20));
}

bool call_receive_body(const Call *call, const BodyOpts *opts, Error *err)
{
    int64_t size = field_length(request_header(call->request, "Content-Length"));
    if (size > (int64_t)opts->most_bytes) return refuse_size(opts, err);
    Body *body = NEW(Body);
    *body = (Body){*call, *opts, .capacity = size < 0 ? opts->most_bytes : (size_t)size};
    if (!take_share(&call->api->bodies, body, err)) {
        free(body);
        return false;
    }
    body->bytes = memory_resize(NULL, body->capacity + 1, 1);
    request_receive(call->request, &(BodyReceiver){body, write_body, finish_body, release_body});
    return true;
}
