#include "client/song/loader.h"

#include "client/song/song_load.h"
#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/pipeline/identity.h"

/* A song as it was asked for. */
typedef struct {
    SongRef song;
    char *path; /* of the player's own file, or NULL */
} WantedSong;

struct Loader {
    LoaderOpts parts;
    GameView *game;
    SongLoad *current;
    int announced_attempts;
    bool has_announced_failure;
    WantedSong next; /* zeroed when there is none */
    SongLoad *ahead; /* of the next song, once the current one has all its bytes */
};

static bool is_none(const WantedSong *wanted)
{
    return !wanted->path && !wanted->song.id[0] && !wanted->song.recording[0];
}

static WantedSong wanted_file(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    char *stem = text_format("%.*s", (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
    char *absolute = realpath(path, NULL);
    WantedSong wanted = {.song.source = "file", .path = absolute ? absolute : text_duplicate(path)};
    text_copy(wanted.song.title, sizeof wanted.song.title, stem);
    free(stem);
    return wanted;
}

static bool is_same(const WantedSong *a, const WantedSong *b)
{
    if (a->path || b->path) return a->path && b->path && text_equal(a->path, b->path);
    if (!text_equal(a->song.id, b->song.id) || a->song.is_own != b->song.is_own) return false;
    return a->song.id[0] || text_equal(a->song.recording, b->song.recording);
}

static void drop_ahead(Loader *loader)
{
    song_load_free(loader->ahead);
    loader->ahead = NULL;
    loader->game->ahead = (AheadView){0};
}

/* Takes over the path. */
static void want_next(Loader *loader, WantedSong wanted)
{
    if (!is_same(&wanted, &loader->next)) drop_ahead(loader);
    free(loader->next.path);
    loader->next = wanted;
}

static void announce(Loader *loader)
{
    Hub *hub = loader->parts.hub;
    const LoadingView *view = song_load_view(loader->current);
    loader->game->loading = *view;
    if (loader->announced_attempts != song_load_attempts(loader->current)) {
        loader->announced_attempts = song_load_attempts(loader->current);
        loader->has_announced_failure = false;
        loaded_song_close(loader->parts.song);
        HUB_POST(hub, NEWS_LOAD_STARTED);
    }
    if (view->stage == LOAD_FAILED && !loader->has_announced_failure)
        HUB_POST(hub, NEWS_LOAD_FAILED, .error = view->error);
    loader->has_announced_failure = view->stage == LOAD_FAILED;
}

static void follow_current(Loader *loader, int64_t now_us)
{
    song_load_update(loader->current, now_us);
    announce(loader);
    if (song_load_deliver(loader->current)) HUB_POST(loader->parts.hub, NEWS_SONG_READY);
    announce(loader);
    if (loader->game->song.ready)
        loaded_song_swap_bytes(loader->parts.song, song_load_bytes(loader->current));
}

/* The next song waits its turn, so that it never takes the link from the one that is playing. */
static void follow_ahead(Loader *loader, int64_t now_us)
{
    const LoadingView *current = &loader->game->loading;
    bool is_busy = loader->current && !current->whole && current->stage != LOAD_FAILED;
    if (!loader->ahead && !is_none(&loader->next) && !is_busy)
        loader->ahead = song_load_new(&loader->parts, &loader->next.song, loader->next.path);
    if (!loader->ahead) return;
    song_load_update(loader->ahead, now_us);
    loader->game->ahead = (AheadView){*song_load_view(loader->ahead), song_load_timeline(loader->ahead)};
}

static void close_current(Loader *loader)
{
    song_load_free(loader->current);
    loader->current = NULL;
    loader->announced_attempts = 0;
    loaded_song_close(loader->parts.song);
    loader->game->loading.stage = LOAD_IDLE;
}

/* Takes over the path. */
static void load(Loader *loader, WantedSong wanted)
{
    close_current(loader);
    if (loader->ahead && is_same(&wanted, &loader->next) &&
        song_load_view(loader->ahead)->stage != LOAD_FAILED) {
        loader->current = loader->ahead;
        loader->ahead = NULL;
    }
    drop_ahead(loader);
    want_next(loader, (WantedSong){0});
    if (!loader->current) loader->current = song_load_new(&loader->parts, &wanted.song, wanted.path);
    free(wanted.path);
    follow_current(loader, clock_now_us());
}

static bool changes_a_load(const char *key)
{
    const SettingRow *row = setting_find(key, NULL);
    return text_equal(key, "net.server") || (row && analysis_is_shaped_by(row));
}

static void handle(void *context, const Event *event)
{
    Loader *loader = context;
    switch (event->type) {
    case REQUEST_LOAD_SONG: load(loader, (WantedSong){.song = event->song}); break;
    case REQUEST_LOAD_FILE: load(loader, wanted_file(event->text)); break;
    case REQUEST_LOAD_AHEAD:
        want_next(loader, event->text[0] ? wanted_file(event->text) : (WantedSong){.song = event->song});
        break;
    case REQUEST_RETRY_LOAD:
        if (!loader->current) break;
        song_load_retry(loader->current);
        announce(loader);
        break;
    case REQUEST_CLOSE_SONG:
        close_current(loader);
        want_next(loader, (WantedSong){0});
        break;
    case NEWS_SETTING_CHANGED:
        if (changes_a_load(event->setting.key)) drop_ahead(loader);
        break;
    default: break;
    }
}

void loader_update(Loader *loader, int64_t now_us)
{
    if (loader->current) follow_current(loader, now_us);
    follow_ahead(loader, now_us);
}

Loader *loader_new(const LoaderOpts *opts)
{
    Loader *loader = NEW(Loader);
    loader->parts = *opts;
    loader->game = hub_view(opts->hub);
    hub_subscribe(opts->hub, handle, loader);
    return loader;
}

void loader_free(Loader *loader)
{
    if (!loader) return;
    hub_unsubscribe(loader->parts.hub, loader);
    song_load_free(loader->current);
    song_load_free(loader->ahead);
    free(loader->next.path);
    free(loader);
}
