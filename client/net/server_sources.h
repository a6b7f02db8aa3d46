/* server_sources.h: which sources the server has, and whether it has the tools that YouTube needs, with the
 * step that installs them. Writes view.server.sources and view.server.tools. */
#pragma once

#include "client/platform/http.h"
#include "common/settings/configs.h"

typedef struct ServerSources ServerSources;

ServerSources *server_sources_new(Hub *hub, Http *http);
void server_sources_free(ServerSources *sources); /* accepts NULL */
void server_sources_update(ServerSources *sources, int64_t now_us);

/* A source's name as players know it. Returns `source` itself when it is not known. */
const char *source_display_name(const char *source);
/* Whether searching it sends the player's words beyond the server. */
bool source_is_outside(const char *source);
/* Whether its ids mean the same songs on every server. */
bool source_is_public(const char *source);
/* By its setting, such as search.youtube. A source that has none is on. */
bool source_is_switched_on(const GameConfig *settings, const char *source);
bool sources_are_all_switched_on(const GameConfig *settings);
