/* GET /v1/tracks, the lists of albums and other groups, and /v1/catalogue. */
#include "server/routes/list_query.h"

#include <math.h>

#include "server/routes/track_json.h"

static const char *const plural_names[GROUP_KINDS] = {[GROUP_ALBUM] = "albums",
                                                      [GROUP_PLAYLIST] = "playlists",
                                                      [GROUP_ARTIST] = "artists",
                                                      [GROUP_GENRE] = "genres",
                                                      [GROUP_FOLDER] = "folders"};

static void reply_with_tracks(Request *request, const TrackPage *page)
{
    char *text = NULL;
    size_t size = 0;
    JsonWriter json = {.out = memory_require(open_memstream(&text, &size))};
    json_write_open(&json, NULL, '{');
    json_write_open(&json, "tracks", '[');
    LIST_EACH(track, &page->tracks) json_write_track(&json, track);
    json_write_close(&json, ']');
    json_write_text(&json, "next", *page->info.next ? page->info.next : NULL);
    json_write_int(&json, "total", (long long)page->info.total);
    json_write_text(&json, "version", page->info.version);
    json_write_close(&json, '}');
    fclose(json.out);
    reply_string(request, 200, text, "application/json");
}

bool route_tracks(const Call *call, Error *err)
{
    TrackQuery query;
    TrackSummary near;
    TrackPage page = {0};
    if (!list_query_read_tracks(call, &query, &near, err)) return false;
    if (!catalogue_find_tracks(call->api->catalogue, &query, &page, err)) {
        if (err->code != ERROR_INVALID) jobs_blame_source(err);
        return false;
    }
    reply_with_tracks(call->request, &page);
    LIST_RELEASE(&page.tracks);
    return true;
}

static json_t *json_from_group(const Call *call, GroupKind kind, const ListedGroup *group)
{
    json_t *object =
        json_pack("{ss, ss, sI, sf, so*}", "id", group->id, "name", group->name, "tracks",
                  (json_int_t)group->tracks, "duration", round(group->duration_s), "cover",
                  *group->cover_id ? json_sprintf("/v1/tracks/%s/cover", group->cover_id) : NULL);
    if (kind == GROUP_ALBUM) json_object_set_new(object, "artist", json_string(group->artist));
    if (kind == GROUP_PLAYLIST)
        json_object_set_new(object, "missing", json_integer((json_int_t)group->missing));
    if (kind == GROUP_ALBUM || kind == GROUP_PLAYLIST)
        json_object_set_new(object, "source", json_string(source_name(group->source)));
    else
        json_object_set_new(object, kind == GROUP_FOLDER ? "folders" : "albums",
                            json_integer((json_int_t)group->children));
    if (group->path && call->caller.role == ROLE_OWNER)
        json_object_set_new(object, "path", json_string(group->path));
    return object;
}

static bool list_groups(const Call *call, GroupKind kind, Error *err)
{
    GroupQuery query;
    GroupPage page = {0};
    if (!list_query_read_groups(call, kind, &query, err) ||
        !catalogue_find_groups(call->api->catalogue, &query, &page, err))
        return false;
    json_t *groups = json_array();
    LIST_EACH(group, &page.groups) json_array_append_new(groups, json_from_group(call, kind, group));
    json_t *object = json_pack("{so, ss?, sI, ss}", plural_names[kind], groups, "next",
                               *page.info.next ? page.info.next : NULL, "total", (json_int_t)page.info.total,
                               "version", page.info.version);
    reply_json(call->request, 200, json_with_outcome(object, &page.outcome));
    group_page_release(&page);
    return true;
}

bool route_albums(const Call *call, Error *err)
{
    return list_groups(call, GROUP_ALBUM, err);
}

bool route_playlists(const Call *call, Error *err)
{
    return list_groups(call, GROUP_PLAYLIST, err);
}

bool route_artists(const Call *call, Error *err)
{
    return list_groups(call, GROUP_ARTIST, err);
}

bool route_genres(const Call *call, Error *err)
{
    return list_groups(call, GROUP_GENRE, err);
}

bool route_folders(const Call *call, Error *err)
{
    return list_groups(call, GROUP_FOLDER, err);
}

bool route_catalogue(const Call *call, Error *err)
{
    (void)err;
    CatalogueState state = catalogue_state(call->api->catalogue);
    json_t *object = json_pack("{ss, sb, sI, s{sb, sI, sI, sI}}", "version", state.version, "indexing",
                               state.is_indexing, "tracks", (json_int_t)state.tracks, "analysis", "enabled",
                               call->api->settings->sources.library_analyze, "done", (json_int_t)state.done,
                               "failed", (json_int_t)state.failed, "waiting", (json_int_t)state.waiting);
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++)
        json_object_set_new(object, plural_names[kind], json_integer((json_int_t)state.groups[kind]));
    reply_json(call->request, 200, object);
    return true;
}
