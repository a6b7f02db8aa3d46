#include "client/app/engine.h"

#include "client/app/preferences.h"
#include "client/collection/collection.h"
#include "client/collection/music_folders.h"
#include "client/friends/friends.h"
#include "client/net/search.h"
#include "client/net/server_link.h"
#include "client/net/server_sources.h"
#include "client/platform/storage.h"
#include "client/play/calibration.h"
#include "client/play/hit_sounds.h"
#include "client/play/preview.h"
#include "client/play/run.h"
#include "client/song/cover.h"
#include "client/song/loader.h"
#include "client/song/song_lists.h"
#include "common/base/clock.h"

struct Engine {
    Hub *hub;
    PlayerStore *store;
    Preferences *preferences;
    MusicFolders *folders;
    Http *http;
    ServerLink *link;       /* or NULL */
    ServerSources *sources; /* or NULL */
    SongSearch *search;
    LoadedSong *song;
    Loader *loader;
    CoverLoader *cover;
    SongLists *lists;
    Collection *collection;
    Run *run;
    /* In real time only. */
    Audio *audio;
    Calibration *calibration;
    Preview *preview;
    Friends *friends; /* or NULL */
};

/* A store that cannot be used is left as it is, and the game goes on with one that is not saved. */
static PlayerStore *open_store(Hub *hub)
{
    Error error;
    char *path = storage_database_path(&error);
    PlayerStore *store = path ? player_store_open(path, &error) : NULL;
    free(path);
    if (store) return store;
    error_prefix(&error, "scores will not be saved");
    HUB_POST(hub, NEWS_NOTICE, .error = error);
    return memory_require(player_store_open(":memory:", NULL));
}

Engine *engine_new(const EngineOpts *opts)
{
    Engine *engine = NEW(Engine);
    GameConfig *settings = opts->settings;
    Hub *hub = engine->hub = hub_new();
    PlayerStore *store = engine->store = open_store(hub);
    Http *http = engine->http = http_new(hub);
    engine->folders = music_folders_new(hub, store, &settings->game);
    if (opts->uses_server)
        engine->link = server_link_new(hub, http, store, settings);
    else
        http_refuse(http, &(Error){ERROR_UNAVAILABLE, "no server is in use"});
    if (engine->link && opts->real_time) server_link_add_own(engine->link);
    if (opts->real_time) engine->audio = audio_new(hub, &settings->game);
    engine->preferences = preferences_new(hub, settings);
    if (opts->real_time || !sources_are_all_switched_on(settings))
        engine->sources = server_sources_new(hub, http);
    engine->search = song_search_new(hub, http, engine->link, store, settings);
    engine->song = loaded_song_new(hub, store, settings);
    engine->loader =
        loader_new(&(LoaderOpts){hub, http, store, settings, engine->song, engine->link, opts->real_time});
    engine->cover = cover_loader_new(hub, engine->link, store, &settings->game);
    engine->lists = song_lists_new(hub, store);
    engine->collection = collection_new(&(CollectionParts){hub, engine->link, store, &settings->game},
                                        opts->real_time, opts->autoplay);
    engine->run = run_new(&(RunOpts){hub, engine->audio, store, settings, opts->autoplay});
    if (!opts->real_time) return engine;
    engine->calibration = calibration_new(hub, engine->audio);
    engine->preview = preview_new(hub, engine->audio, &settings->game);
    hit_sounds_subscribe(hub);
    if (engine->link)
        engine->friends = friends_new(&(FriendsOpts){hub, http, engine->link, store, engine->song, settings});
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine) return;
    preferences_free(engine->preferences); /* first, as it delivers events while it waits to save */
    friends_free(engine->friends);
    preview_free(engine->preview);
    calibration_free(engine->calibration);
    server_sources_free(engine->sources);
    run_free(engine->run);
    collection_free(engine->collection);
    song_lists_free(engine->lists);
    cover_loader_free(engine->cover);
    loader_free(engine->loader);
    loaded_song_free(engine->song);
    song_search_free(engine->search);
    music_folders_free(engine->folders);
    player_store_close(engine->store);
    audio_free(engine->audio);
    server_link_free(engine->link);
    http_free(engine->http);
    hub_free(engine->hub);
    free(engine);
}

Hub *engine_hub(Engine *engine)
{
    return engine->hub;
}

void engine_update(Engine *engine, int64_t lead_us)
{
    /* Read first, so that every press stamped before it is delivered before the run is played up to it. */
    int64_t now_us = clock_now_us();
    hub_dispatch(engine->hub);
    preferences_update(engine->preferences, now_us);
    song_search_update(engine->search, now_us);
    collection_update(engine->collection, now_us);
    loader_update(engine->loader, now_us);
    if (engine->friends) friends_update(engine->friends, now_us);
    cover_loader_update(engine->cover);
    if (engine->audio) {
        server_sources_update(engine->sources, now_us);
        audio_update(engine->audio, now_us);
        run_update(engine->run, lead_us);
        calibration_update(engine->calibration, lead_us);
        preview_update(engine->preview);
    }
    hub_dispatch(engine->hub);
}

void engine_play_until(Engine *engine, int64_t song_us)
{
    run_advance(engine->run, song_us);
    hub_dispatch(engine->hub);
}
