#include "client/song/loaded_song.h"

#include <math.h>

#include "client/store/runs.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define TARGET_LUFS (-12.0F)

struct LoadedSong {
    Hub *hub;
    PlayerStore *store;
    const GameConfig *settings;
    SongView *view;
    Timeline timeline;
    Level level;
};

static void read_runs(LoadedSong *song)
{
    SongView *view = song->view;
    view->best = runs_best(song->store, view->ref.recording, &song->level);
    LIST_RELEASE(&view->runs);
    view->runs = runs_list(song->store, view->ref.recording, &song->level);
}

void song_apply_world(const SongView *song, Level *level)
{
    for (WorldId world = 0; world < WORLD_COUNT; world++)
        if (text_equal(world_names[world], song->fixes.world)) level->look.world = world;
}

static bool build_level(LoadedSong *song, Error *err)
{
    const GameSettings *game = &song->settings->game;
    LevelOpts opts = {.mode = (LevelMode)game->mode,
                      .difficulty = (Difficulty)game->difficulty,
                      .fixes = song->view->fixes.level};
    Level level;
    if (!level_build(&song->timeline, &opts, &song->settings->level, &level, err)) return false;
    level_release(&song->level);
    song_apply_world(song->view, &level);
    song->level = level;
    read_runs(song);
    return true;
}

static void rebuild_level(LoadedSong *song)
{
    Event news = {.type = NEWS_LEVEL_CHANGED};
    if (!build_level(song, &news.error)) news.type = NEWS_NOTICE;
    hub_post(song->hub, &news);
}

bool song_fixes_analyse_alike(const SongFixes *a, const SongFixes *b)
{
    return text_equal(a->detector, b->detector) && text_equal(a->preset, b->preset) &&
           text_equal(a->meter, b->meter);
}

static void apply_fixes(LoadedSong *song, SongFixes fixes)
{
    SongView *view = song->view;
    fixes.level.nudge_ms = CLAMP(fixes.level.nudge_ms, -LEVEL_NUDGE_LIMIT_MS, LEVEL_NUDGE_LIMIT_MS);
    bool same_timeline = song_fixes_analyse_alike(&fixes, &view->fixes);
    view->fixes = fixes;
    Error error;
    if (!player_store_set_fixes(song->store, view->ref.recording, &fixes, &error))
        HUB_POST(song->hub, NEWS_NOTICE, .error = error);
    if (same_timeline)
        rebuild_level(song);
    else
        HUB_POST(song->hub, REQUEST_LOAD_SONG, .song = view->ref);
}

static bool shapes_level(const char *key)
{
    const SettingRow *row = setting_find(key, NULL);
    return row && (row->group == SETTINGS_LEVEL || text_choice_index("game.mode|game.difficulty", key) >= 0);
}

static void handle(void *context, const Event *event)
{
    LoadedSong *song = context;
    if (!song->view->ready) return;
    if (event->type == REQUEST_FIX_SONG) {
        apply_fixes(song, event->fixes);
    } else if (event->type == REQUEST_NUDGE) {
        SongFixes fixes = song->view->fixes;
        fixes.level.nudge_ms += event->amount;
        apply_fixes(song, fixes);
    } else if (event->type == NEWS_SETTING_CHANGED && shapes_level(event->setting.key)) {
        rebuild_level(song);
    } else if (event->type == NEWS_SONG_LISTS) {
        player_store_recall(song->store, &song->view->ref);
        read_runs(song);
    }
}

bool loaded_song_open(LoadedSong *song, const SongRef *ref, SongBytes *bytes, Timeline *timeline, Error *err)
{
    loaded_song_close(song);
    SongView *view = song->view;
    song->timeline = *timeline;
    *timeline = (Timeline){0};
    view->ref = *ref;
    view->bytes = song_bytes_hold(bytes);
    view->fixes = player_store_fixes(song->store, ref->recording);
    view->timeline = &song->timeline;
    view->level = &song->level;
    view->ready = build_level(song, err);
    return view->ready;
}

void loaded_song_swap_bytes(LoadedSong *song, SongBytes *bytes)
{
    song_bytes_hold(bytes);
    song_bytes_drop(song->view->bytes);
    song->view->bytes = bytes;
}

void loaded_song_close(LoadedSong *song)
{
    song->view->ready = false;
    song_bytes_drop(song->view->bytes);
    song->view->bytes = NULL;
    LIST_RELEASE(&song->view->runs);
    timeline_release(&song->timeline);
    level_release(&song->level);
    song->timeline = (Timeline){0};
    song->level = (Level){0};
}

float song_gain(const SongView *song)
{
    return fminf(powf(10, (TARGET_LUFS - song->timeline->loudness) / 20), 1);
}

LoadedSong *loaded_song_new(Hub *hub, PlayerStore *store, const GameConfig *settings)
{
    LoadedSong *song = NEW(LoadedSong);
    *song = (LoadedSong){.hub = hub, .store = store, .settings = settings, .view = &hub_view(hub)->song};
    hub_subscribe(hub, handle, song);
    return song;
}

void loaded_song_free(LoadedSong *song)
{
    if (!song) return;
    hub_unsubscribe(song->hub, song);
    loaded_song_close(song);
    free(song);
}
