/* tools.h: whether the server has yt-dlp and its JavaScript runtime, and the step that installs them. Writes
 * view.server.tools. */
#pragma once

#include "client/net/http.h"

typedef struct Tools Tools;

Tools *tools_new(Hub *hub, Http *http);
void tools_free(Tools *tools); /* accepts NULL */
void tools_update(Tools *tools, int64_t now_us);
