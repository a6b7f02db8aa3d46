#include "server/web/web.h"

#include <pthread.h>

#include "common/base/embed.h"
#include "common/base/maths.h"
#include "common/base/text.h"

EMBED(web_index, "server/web/page/index.html");
EMBED(web_style, "server/web/page/app.css");
EMBED(web_icon, "deploy/tactus.svg");
EMBED(web_api, "server/web/page/api.js");
EMBED(web_app, "server/web/page/app.js");
EMBED(web_dom, "server/web/page/dom.js");
EMBED(web_finder, "server/web/page/finder.js");
EMBED(web_player, "server/web/page/player.js");
EMBED(web_plot, "server/web/page/plot.js");
EMBED(web_reference, "server/web/page/reference.js");
EMBED(web_song, "server/web/page/song.js");
EMBED(web_table, "server/web/page/table.js");

#define ASSET(path, media_type, name)            \
    {                                            \
        path, media_type, name, EMBED_SIZE(name) \
    }
#define SCRIPT(name) ASSET("/" #name ".js", "text/javascript; charset=utf-8", web_##name)

static WebAsset assets[12];

/* The sizes are not constant expressions, so the table is filled at run time. */
static void list_assets(void)
{
    const WebAsset listed[] = {
        ASSET("/", "text/html; charset=utf-8", web_index),
        ASSET("/app.css", "text/css; charset=utf-8", web_style),
        ASSET("/icon.svg", "image/svg+xml", web_icon),
        SCRIPT(api),
        SCRIPT(app),
        SCRIPT(dom),
        SCRIPT(finder),
        SCRIPT(player),
        SCRIPT(plot),
        SCRIPT(reference),
        SCRIPT(song),
        SCRIPT(table),
    };
    _Static_assert(sizeof listed == sizeof assets, "resize assets");
    memcpy(assets, listed, sizeof listed);
}

const WebAsset *web_find(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_assets);
    for (size_t i = 0; i < COUNT_OF(assets); i++)
        if (text_equal(path, assets[i].path)) return &assets[i];
    return NULL;
}
