#include "client/store/player_store.h"

#include "client/store/kept_songs.h"
#include "common/base/clock.h"
#include "common/base/database.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { LIST_LIMIT = 200 };

/* A favourite that has never been loaded has no hash yet, and stands under its track id until it has. */
static const char *const migrations[] = {
    "CREATE TABLE songs (key TEXT PRIMARY KEY, loaded INTEGER NOT NULL, track_id TEXT NOT NULL, path TEXT,"
    "  title TEXT NOT NULL, artist TEXT NOT NULL, folded TEXT NOT NULL, source TEXT NOT NULL,"
    "  duration REAL NOT NULL, favourite INTEGER NOT NULL DEFAULT 0, played_at INTEGER NOT NULL DEFAULT 0,"
    "  tempo_fix INTEGER NOT NULL DEFAULT 0, downbeat_shift INTEGER NOT NULL DEFAULT 0,"
    "  nudge_ms INTEGER NOT NULL DEFAULT 0, detector TEXT NOT NULL DEFAULT '', preset TEXT NOT NULL DEFAULT "
    "'');"
    "CREATE INDEX songs_by_track ON songs (track_id);"
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, hash TEXT NOT NULL, mode TEXT NOT NULL, difficulty TEXT NOT "
    "NULL,"
    "  played_at INTEGER NOT NULL, finished INTEGER NOT NULL, score INTEGER NOT NULL,"
    "  max_combo INTEGER NOT NULL, accuracy REAL NOT NULL, rank TEXT NOT NULL);"
    "CREATE INDEX runs_by_board ON runs (hash, mode, difficulty, finished, score);"
    "CREATE TABLE replays (run INTEGER PRIMARY KEY REFERENCES runs, replay TEXT NOT NULL);",
};

#define SELECT_SONGS                                                                                       \
    "SELECT iif(loaded, key, ''), track_id, title, artist, source, duration, favourite, played_at, path, " \
    "folded FROM songs "
#define SELECT_RUNS                                                                                          \
    "SELECT id, played_at, score, max_combo, accuracy, rank, EXISTS (SELECT 1 FROM replays WHERE run = id) " \
    "FROM runs WHERE hash = ? AND mode = ? AND difficulty = ? "
#define BOARD_VALUES(board)                                           \
    sql_text((board).hash), sql_text(level_mode_names[(board).mode]), \
        sql_text(difficulty_names[(board).difficulty])

enum { COLUMN_PATH = 8, COLUMN_FOLDED };

PlayerStore *player_store_open(const char *path, Error *err)
{
    return database_open(
        &(DatabaseOpts){.path = path, .migrations = migrations, .migration_count = COUNT_OF(migrations)},
        err);
}

void player_store_close(PlayerStore *store)
{
    database_close(store);
}

static void end_read(Rows *rows)
{
    Error error;
    if (!rows_end(rows, &error)) log_warn("%s", error.msg);
}

static char *read_text(Rows rows)
{
    char *text = rows_next(&rows) ? text_duplicate(rows_text(&rows, 0)) : NULL;
    end_read(&rows);
    return text;
}

static SongRef read_song(const Rows *rows)
{
    SongRef song = {
        .duration_s = rows_real(rows, 5), .favourite = rows_int(rows, 6), .played_at_s = rows_int(rows, 7)};
    text_copy(song.hash, sizeof song.hash, rows_text(rows, 0));
    text_copy(song.id, sizeof song.id, rows_text(rows, 1));
    text_copy(song.title, sizeof song.title, rows_text(rows, 2));
    text_copy(song.artist, sizeof song.artist, rows_text(rows, 3));
    text_copy(song.source, sizeof song.source, rows_text(rows, 4));
    song.kept = song.hash[0] && (kept_has_audio(song.hash) || files_exists(rows_text(rows, COLUMN_PATH)));
    song.cached = song.kept;
    return song;
}

static SongRefList read_songs(Rows rows)
{
    SongRefList songs = {0};
    while (rows_next(&rows)) LIST_PUSH(&songs, read_song(&rows));
    end_read(&rows);
    return songs;
}

static const char *key_of(const SongRef *song)
{
    return song->hash[0] ? song->hash : song->id;
}

static bool put_song(PlayerStore *store, const SongRef *song, const char *path, Error *err)
{
    char *names = text_format("%s %s", song->title, song->artist);
    char *folded = text_fold(names);
    bool ok = DATABASE_RUN(
        store, err,
        "INSERT INTO songs (key, loaded, track_id, path, title, artist, folded, source, duration)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET"
        " track_id = iif(?3 = '', track_id, ?3), path = coalesce(?4, path), title = ?5,"
        " artist = ?6, folded = ?7, source = ?8, duration = ?9",
        sql_text(key_of(song)), sql_int(song->hash[0] != '\0'), sql_text(song->id), sql_text(path),
        sql_text(song->title), sql_text(song->artist), sql_text(folded), sql_text(song->source),
        sql_real(song->duration_s));
    free(folded);
    free(names);
    return ok;
}

/* From now on the id means this audio, and a favourite made under the id is this song's. */
static bool bind_track(PlayerStore *store, const SongRef *song, Error *err)
{
    SqlValue hash = sql_text(song->hash), id = sql_text(song->id);
    return DATABASE_RUN(store, err,
                        "UPDATE songs SET favourite = 1 WHERE key = ?"
                        " AND EXISTS (SELECT 1 FROM songs WHERE key = ? AND favourite)",
                        hash, id) &&
           DATABASE_RUN(store, err, "DELETE FROM songs WHERE key = ? AND NOT loaded", id) &&
           DATABASE_RUN(store, err, "UPDATE songs SET track_id = '' WHERE key != ? AND track_id = ?", hash,
                        id);
}

bool player_store_remember(PlayerStore *store, const SongRef *song, const char *path, Error *err)
{
    if (!database_begin(store, err)) return false;
    bool ok = put_song(store, song, path, err) && (!song->id[0] || bind_track(store, song, err));
    return database_finish(store, ok, err);
}

void player_store_recall(PlayerStore *store, SongRef *song)
{
    Rows rows = song->hash[0] ? DATABASE_QUERY(store, SELECT_SONGS "WHERE key = ?", sql_text(song->hash))
                              : DATABASE_QUERY(store, SELECT_SONGS "WHERE track_id = ?", sql_text(song->id));
    if (key_of(song)[0] && rows_next(&rows)) {
        SongRef known = read_song(&rows);
        memcpy(song->hash, known.hash, sizeof song->hash);
        song->kept = known.kept;
        song->cached |= known.kept;
        song->favourite = known.favourite;
        song->played_at_s = known.played_at_s;
    }
    end_read(&rows);
}

char *player_store_path(PlayerStore *store, const char *hash)
{
    return read_text(
        DATABASE_QUERY(store, "SELECT path FROM songs WHERE key = ? AND path NOT NULL", sql_text(hash)));
}

static bool has_all_words(const char *text, const TextList *words)
{
    LIST_EACH(word, words)
        if (!strstr(text, *word)) return false;
    return true;
}

SongRefList player_store_search(PlayerStore *store, const char *words)
{
    char *folded = text_fold(words);
    TextList wanted = text_split(folded, " ");
    SongRefList songs = {0};
    Rows rows = DATABASE_QUERY(store, SELECT_SONGS "WHERE loaded = ? ORDER BY played_at DESC", sql_int(1));
    while (songs.count < LIST_LIMIT && rows_next(&rows)) {
        if (!has_all_words(rows_text(&rows, COLUMN_FOLDED), &wanted)) continue;
        SongRef song = read_song(&rows);
        if (song.kept) LIST_PUSH(&songs, song);
    }
    end_read(&rows);
    text_list_release(&wanted);
    free(folded);
    return songs;
}

SongRefList player_store_history(PlayerStore *store)
{
    return read_songs(DATABASE_QUERY(
        store,
        SELECT_SONGS "WHERE played_at ORDER BY (SELECT max(id) FROM runs WHERE hash = key) DESC LIMIT ?",
        sql_int(LIST_LIMIT)));
}

SongRefList player_store_favourites(PlayerStore *store)
{
    return read_songs(DATABASE_QUERY(store, SELECT_SONGS "WHERE favourite = ? ORDER BY folded", sql_int(1)));
}

bool player_store_set_favourite(PlayerStore *store, const SongRef *song, bool favourite, Error *err)
{
    SongRef known = *song;
    player_store_recall(store, &known);
    return (known.hash[0] || put_song(store, &known, NULL, err)) &&
           DATABASE_RUN(store, err, "UPDATE songs SET favourite = ? WHERE key = ?", sql_int(favourite),
                        sql_text(key_of(&known)));
}

SongFixes player_store_fixes(PlayerStore *store, const char *hash)
{
    SongFixes fixes = {0};
    Rows rows = DATABASE_QUERY(
        store, "SELECT tempo_fix, downbeat_shift, nudge_ms, detector, preset FROM songs WHERE key = ?",
        sql_text(hash));
    if (rows_next(&rows)) {
        fixes.level =
            (LevelFixes){(TempoFix)rows_int(&rows, 0), (int)rows_int(&rows, 1), (int)rows_int(&rows, 2)};
        text_copy(fixes.detector, sizeof fixes.detector, rows_text(&rows, 3));
        text_copy(fixes.preset, sizeof fixes.preset, rows_text(&rows, 4));
    }
    end_read(&rows);
    return fixes;
}

bool player_store_set_fixes(PlayerStore *store, const char *hash, const SongFixes *fixes, Error *err)
{
    return DATABASE_RUN(store, err,
                        "UPDATE songs SET tempo_fix = ?, downbeat_shift = ?, nudge_ms = ?, detector = ?, "
                        "preset = ? WHERE key = ?",
                        sql_int(fixes->level.tempo), sql_int(fixes->level.downbeat_shift),
                        sql_int(fixes->level.nudge_ms), sql_text(fixes->detector), sql_text(fixes->preset),
                        sql_text(hash));
}

static bool drop_old_replays(PlayerStore *store, int64_t latest_run, Error *err)
{
    return DATABASE_RUN(store, err,
                        "DELETE FROM replays WHERE run <= ? AND run IS NOT (SELECT best.id FROM runs this"
                        " JOIN runs best USING (hash, mode, difficulty) WHERE this.id = run AND best.finished"
                        " ORDER BY best.score DESC, best.id LIMIT 1)",
                        sql_int(latest_run - STORED_REPLAYS));
}

int64_t player_store_add_run(PlayerStore *store, Board board, const Results *results, const char *replay,
                             Error *err)
{
    if (!database_begin(store, err)) return 0;
    const SimStatus *status = &results->status;
    SqlValue now = sql_int(clock_wall_us() / US_PER_SECOND);
    bool ok =
        DATABASE_RUN(store, err,
                     "INSERT INTO runs (hash, mode, difficulty, played_at, finished, score, max_combo,"
                     " accuracy, rank) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     BOARD_VALUES(board), now, sql_int(status->state == SIM_FINISHED), sql_int(status->score),
                     sql_int(status->max_combo), sql_real(status->accuracy), sql_text(results->rank));
    int64_t id = database_last_id(store);
    ok =
        ok && DATABASE_RUN(store, err, "INSERT INTO replays VALUES (?, ?)", sql_int(id), sql_text(replay)) &&
        DATABASE_RUN(store, err, "UPDATE songs SET played_at = ? WHERE key = ?", now, sql_text(board.hash)) &&
        drop_old_replays(store, id, err);
    return database_finish(store, ok, err) ? id : 0;
}

static int read_runs(Rows rows, PastRun *out)
{
    int count = 0;
    for (; rows_next(&rows); count++) {
        out[count] = (PastRun){.id = rows_int(&rows, 0),
                               .played_at_s = rows_int(&rows, 1),
                               .score = rows_int(&rows, 2),
                               .max_combo = (int)rows_int(&rows, 3),
                               .accuracy = (float)rows_real(&rows, 4),
                               .has_replay = rows_int(&rows, 6)};
        text_copy(out[count].rank, sizeof out[count].rank, rows_text(&rows, 5));
    }
    end_read(&rows);
    return count;
}

PastRun player_store_best(PlayerStore *store, Board board)
{
    PastRun best = {0};
    read_runs(DATABASE_QUERY(store, SELECT_RUNS "AND finished ORDER BY score DESC, id LIMIT 1",
                             BOARD_VALUES(board)),
              &best);
    return best;
}

int player_store_recent(PlayerStore *store, Board board, PastRun out[PAST_RUNS_MAX])
{
    return read_runs(DATABASE_QUERY(store, SELECT_RUNS "ORDER BY id DESC LIMIT ?", BOARD_VALUES(board),
                                    sql_int(PAST_RUNS_MAX)),
                     out);
}

char *player_store_replay(PlayerStore *store, int64_t run_id)
{
    return read_text(DATABASE_QUERY(store, "SELECT replay FROM replays WHERE run = ?", sql_int(run_id)));
}
