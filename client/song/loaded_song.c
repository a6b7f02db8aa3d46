#include "client/song/loaded_song.h"

#include <math.h>

#include "client/store/runs.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/level/level_json.h"

#define TARGET_LUFS (-12.0F)

struct LoadedSong {
    Hub *hub;
    PlayerStore *store;
    const GameConfig *settings;
    SongView *view;
    Timeline timeline;
    Level level;
    char own_course[COURSE_ID_SIZE]; /* that the game builds, whether or not a board's is played instead */
};

static void read_runs(LoadedSong *song)
{
    SongView *view = song->view;
    view->best = runs_best(song->store, view->ref.recording, &song->level);
    LIST_RELEASE(&view->runs);
    view->runs = runs_list(song->store, view->ref.recording, &song->level);
}

static bool build_own_level(const SongView *song, const GameConfig *settings, Level *out, Error *err)
{
    LevelOpts opts = {.mode = (LevelMode)settings->game.mode,
                      .difficulty = (Difficulty)settings->game.difficulty,
                      .fixes = song->fixes.level};
    if (!level_build(song->timeline, &opts, &settings->level, out, err)) return false;
    for (WorldId world = 0; world < WORLD_COUNT; world++)
        if (text_equal(world_names[world], song->fixes.world)) out->look.world = world;
    return true;
}

/* The level takes the notes and rules of the JSON. It keeps its sync, scenery and speed, which are the
 * player's own and decide no score. Untouched on failure. */
static bool take_course(Level *level, const char *json, Error *err)
{
    Level course;
    if (!level_from_json(json, strlen(json), &course, err)) return false;
    level_set_nudge(&course, level->nudge_ms);
    course.rules.scroll_percent = level->rules.scroll_percent;
    Level own = *level;
    *level = course;
    if (own.duration_ms == course.duration_ms) {
        level->look = own.look, own.look = course.look;
        level->samples = own.samples, own.samples = course.samples;
        level->knots = own.knots, own.knots = course.knots;
    }
    level_release(&own);
    return true;
}

bool song_make_level(const SongView *song, const GameConfig *settings, Level *out, Error *err)
{
    return build_own_level(song, settings, out, err) &&
           (!song->board_course.level_json || take_course(out, song->board_course.level_json, err));
}

static void drop_board_course(LoadedSong *song)
{
    free(song->view->board_course.level_json);
    song->view->board_course = (BoardCourse){0};
}

/* A board's level stands in for one course of the game's own, and for no other. */
static bool build_level(LoadedSong *song, Error *err)
{
    const BoardCourse *board = &song->view->board_course;
    char course[COURSE_ID_SIZE];
    Level level;
    if (!build_own_level(song->view, song->settings, &level, err)) return false;
    course_identify(&level, course);
    if (!text_equal(course, song->own_course) ||
        (board->level_json && !take_course(&level, board->level_json, NULL)))
        drop_board_course(song);
    memcpy(song->own_course, course, sizeof course);
    level_release(&song->level);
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

bool loaded_song_use_course(LoadedSong *song, const char *course, const char *level_json, const BeatFix *fix,
                            Error *err)
{
    Level level;
    char found[COURSE_ID_SIZE];
    if (!level_from_json(level_json, strlen(level_json), &level, err)) return false;
    course_identify(&level, found);
    level_release(&level);
    if (!text_equal(found, course))
        return error_set(err, ERROR_VERSION, "it has rules that this Tactus lacks; update the game");
    drop_board_course(song);
    song->view->board_course = (BoardCourse){text_duplicate(level_json), *fix};
    rebuild_level(song);
    return true;
}

BeatFix song_beat_fix(const SongFixes *fixes)
{
    BeatFix fix = {.tempo = fixes->level.tempo, .downbeat_shift = fixes->level.downbeat_shift};
    text_copy(fix.detector, sizeof fix.detector, fixes->detector);
    text_copy(fix.preset, sizeof fix.preset, fixes->preset);
    text_copy(fix.meter, sizeof fix.meter, fixes->meter);
    return fix;
}

SongFixes song_with_beat_fix(SongFixes fixes, const BeatFix *fix)
{
    fixes.level.tempo = fix->tempo;
    fixes.level.downbeat_shift = fix->downbeat_shift;
    text_copy(fixes.detector, sizeof fixes.detector, fix->detector);
    text_copy(fixes.preset, sizeof fixes.preset, fix->preset);
    text_copy(fixes.meter, sizeof fixes.meter, fix->meter);
    return fixes;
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
    drop_board_course(song);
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
