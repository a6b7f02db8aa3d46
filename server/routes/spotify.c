#include "server/routes/spotify.h"

#include <stdio.h>

#include "common/base/text.h"
#include "server/spotify/ids.h"

Origin spotify_origin(const Call *call)
{
    const ServerSettings *settings = &call->api->settings->server;
    const char *host = request_header(call->request, "Host");
    bool is_proxied = request_header(call->request, "X-Forwarded-For") != NULL;
    char *url = is_proxied && *settings->public_url
                    ? text_duplicate(call->api->public_url)
                    : text_format("%s://%s", settings->tls_enabled || is_proxied ? "https" : "http",
                                  host ? host : settings->listen);
    Origin origin;
    text_copy(origin.text, sizeof origin.text, url);
    free(url);
    return origin;
}

bool spotify_track_in_path(const Call *call, char track_id[static TRACK_ID_SIZE], Error *err)
{
    /* Read from the path itself, as it can be longer than any of our own ids. */
    return spotify_id_read(strrchr(request_path(call->request), '/') + 1, track_id, err);
}

bool spotify_tracks_in_batch(const Call *call, size_t most, TextList *out, Error *err)
{
    const char *parameter = request_parameter(call->request, "ids");
    TextList ids = text_split(parameter ? parameter : "", ",");
    bool ok = (ids.count >= 1 && ids.count <= most) ||
              error_set(err, ERROR_INVALID, "ids must list from 1 to %zu ids, with commas between", most);
    *out = (TextList){0};
    for (size_t i = 0; ok && i < ids.count; i++) {
        char track_id[TRACK_ID_SIZE];
        bool is_ours = spotify_id_read(ids.items[i], track_id, err);
        ok = is_ours || err->code == ERROR_NOT_FOUND;
        LIST_PUSH(out, text_duplicate(is_ours ? track_id : ""));
    }
    text_list_release(&ids);
    if (!ok) text_list_release(out);
    return ok;
}
