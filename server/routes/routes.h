/* routes.h: what the handlers in routes.def share. */
#pragma once

#include "server/jobs/jobs.h"
#include "server/routes/api.h"
#include "server/routes/body.h"
#include "server/routes/metrics.h"
#include "server/routes/reply_cache.h"
#include "server/tools/tools.h"

#define ANALYSIS_WAIT_S 30
#define LONGEST_WAIT_S 600

typedef struct {
    pthread_mutex_t running; /* held through an installation */
    atomic_int tool;         /* TOOL_COUNT when none is being installed */
    _Atomic int64_t done_bytes, total_bytes;
} Installation;

struct Api {
    const DaemonConfig *settings;
    const char *public_url; /* whole, as in the address */
    SourcesOpts sources_opts;
    Callers *callers;
    Sources *sources;
    Store *store;
    Catalogue *catalogue;
    Jobs *jobs;
    ReplyCache *replies;
    Metrics *metrics;
    TextList cors_origins;
    Variant default_variant;
    Gate rendering;  /* loading or exporting a long mix's timeline takes much memory, so few do it at once */
    Gate refereeing; /* the same for building a course, and for reading and playing a replay */
    Bodies bodies;
    pthread_mutex_t once_lock; /* for what the first caller makes: the server's id, the song of the day */
    Installation installation;
    Cancel stopping;
    pthread_mutex_t pin_lock;
    char pin[PIN_SIZE]; /* as in the address; empty if it has none */
};

typedef struct {
    Api *api;
    Request *request;
    Caller caller;
    union { /* from the path */
        char track_id[TRACK_ID_SIZE];
        char file[TRACK_ID_SIZE];
    };
    SourceKind source; /* of track_id */
} Call;

/* A handler replies and returns true, or fails and leaves the reply to the router. */
typedef bool Handler(const Call *call, Error *err);

#define ROUTE(method, path, handler, role, parameters) Handler handler;
#include "server/routes/routes.def"
#undef ROUTE
Handler route_page; /* for each file of server/web */

/* Runs a handler once more if stored bytes proved damaged or gone, as they are then fetched or made again. */
bool call_with_retry(Handler *handler, const Call *call, Error *err);

/* body.c. The handler runs once the whole body has come. One that is too large is refused at once. */
typedef struct {
    const char *name; /* for that refusal */
    size_t most_bytes;
    bool (*handle)(const Call *call, const char *bytes, size_t size, Error *err);
} BodyOpts;

bool call_receive_body(const Call *call, const BodyOpts *opts, Error *err);

/* cors.c. Adds its headers, and is true if that was the whole reply. */
bool cors_answer(const Api *api, Request *request);

/* search.c. Adds `pending` and `errors` to the object, and returns it. */
json_t *json_with_outcome(json_t *object, const SearchOutcome *outcome);

/* track_json.c */
json_t *json_from_track(Api *api, const Track *track); /* with what the catalogue knows of it */
/* With the track's state. `stored` is NULL unless the server holds it. */
json_t *json_from_track_state(Api *api, const Track *track, const StoredTrack *stored);
json_t *json_from_progress(const Progress *progress);

/* audio.c. The name under which /audio is saved, and by which exports refer to it. The caller frees it. */
char *audio_file_name(const Track *track, const char *extension);

/* documents.c. For a body that is the same for every caller, and is prepared once under its `name`. The first
 * is false, without a reply, if it is not prepared. The second takes over the bytes. */
bool reply_if_prepared(const Call *call, const char *name);
bool prepare_and_reply(const Call *call, const char *name, char *bytes, size_t size, const char *media_type);

/* timeline_query.c: what the timeline and events calls are asked for. */
typedef struct {
    const TimelineFormat *format;
    Variant variant;
    Requester requester;
    double wait_s;
} TimelineQuery;

bool timeline_query_read(const Call *call, TimelineQuery *out, Error *err);
/* timeline.c. Of the call's track; the reply is 202 if the query's wait runs out. */
bool reply_with_timeline(const Call *call, const TimelineQuery *query, Error *err);

/* track.c. From the store, or else from its source, in which case only out->track is filled in. */
bool call_describe(const Call *call, const char *id, StoredTrack *out, bool *is_stored, Error *err);

/* waiter.c: a request that waits for audio or for an analysis. While a player's waits, that work goes first.
 */
typedef struct {
    Jobs *jobs;
    Request *request;
    Priority priority;
    TrackAudio *audio;
    AnalysisJob *job; /* may be NULL */
} Waiter;

bool call_requester(const Call *call, Requester *out, Error *err);
/* Each takes over the reference that it is given. */
Waiter waiter_for_audio(const Call *call, Priority priority, TrackAudio *audio);
Waiter waiter_for_job(const Call *call, Priority priority, AnalysisJob *job);
/* Joins or starts the analysis that the query asks for. */
bool waiter_for_query(const Call *call, const TimelineQuery *query, Waiter *out, Error *err);
void waiter_release(Waiter *waiter);
/* As analysis_job_wait and track_audio_wait, but a client that has left is a failure. */
Progress waiter_await_job(const Waiter *waiter, int64_t deadline_us);
Progress waiter_await_bytes(const Waiter *waiter, int64_t more_than);
