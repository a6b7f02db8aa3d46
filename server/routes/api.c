#include "server/routes/routes.h"

#include "common/base/text.h"

enum { RENDERINGS_AT_ONCE = 2, REFEREES = 2 };

static void on_track_added(void *context, const Track *track)
{
    Api *api = context;
    sources_add_stored(api->sources, track);
    catalogue_note_stored(api->catalogue, track->id, true);
}

static void on_track_removed(void *context, const char *id)
{
    Api *api = context;
    sources_remove_stored(api->sources, id);
    catalogue_note_stored(api->catalogue, id, false);
    reply_cache_drop_track(api->replies, id);
}

Api *api_open(const DaemonConfig *settings, const char *folder, const char *public_url,
              const ArgumentList *libraries, Callers *callers, Error *err)
{
    const ServerSettings *server = &settings->server;
    Api *api = NEW(Api);
    api->settings = settings;
    api->public_url = public_url;
    api->callers = callers;
    api->replies = reply_cache_new(server->memory_cache_mb * MEGABYTE);
    api->metrics = metrics_new();
    api->cors_origins = text_split(server->cors_origins, ", ");
    api->default_variant = variant_make(&settings->table, timeline_format_find("json", NULL));
    gate_init(&api->rendering, RENDERINGS_AT_ONCE, 0);
    gate_init(&api->refereeing, REFEREES, 0);
    pthread_mutex_init(&api->bodies.lock, NULL);
    pthread_mutex_init(&api->once_lock, NULL);
    api->installation.tool = TOOL_COUNT;
    pthread_mutex_init(&api->installation.running, NULL);
    pthread_mutex_init(&api->pin_lock, NULL);
    api->sources_opts = (SourcesOpts){.settings = &settings->sources,
                                      .data_dir = folder,
                                      .library_dirs = libraries->items,
                                      .library_dir_count = libraries->count,
                                      .max_audio_bytes = server->audio_mb * MEGABYTE};
    StoreOpts store_opts = {.folder = folder,
                            .cache_bytes = server->cache_mb * MEGABYTE,
                            .upload_bytes = server->uploads_mb * MEGABYTE,
                            .listener = {api, on_track_added, on_track_removed}};
    api->sources = sources_open(&api->sources_opts, err);
    api->store = api->sources ? store_open(&store_opts, err) : NULL;
    api->catalogue = api->store ? catalogue_open(settings, folder, api->sources, err) : NULL;
    if (!api->catalogue) {
        api_close(api);
        return NULL;
    }
    api->jobs = jobs_new(server, api->store, api->sources, api->catalogue);
    return api;
}

void api_upkeep(Api *api)
{
    jobs_upkeep(api->jobs);
    store_upkeep(api->store);
    reply_cache_upkeep(api->replies);
}

void api_set_pin(Api *api, const char *pin)
{
    pthread_mutex_lock(&api->pin_lock);
    text_copy(api->pin, sizeof api->pin, pin);
    pthread_mutex_unlock(&api->pin_lock);
}

void api_revoke(Api *api, int64_t token_id)
{
    jobs_cancel_uploads(api->jobs, token_id);
}

void api_interrupt(Api *api)
{
    if (!api) return;
    cancel_request(&api->stopping);
    catalogue_interrupt(api->catalogue);
    jobs_stop(api->jobs);
}

void api_close(Api *api)
{
    if (!api) return;
    jobs_free(api->jobs);
    store_close(api->store);
    catalogue_close(api->catalogue);
    sources_close(api->sources);
    reply_cache_free(api->replies);
    metrics_free(api->metrics);
    gate_release(&api->rendering);
    gate_release(&api->refereeing);
    LIST_RELEASE(&api->bodies.open);
    text_list_release(&api->cors_origins);
    free(api);
}
