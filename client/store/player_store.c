#include "client/store/player_store.h"

#include "client/platform/storage.h"
#include "client/store/song_levels.h"
#include "client/store/statements.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"

enum { LIST_LIMIT = 200 };

/* A favourite that has never been loaded has no recording yet, so its key is its track id. */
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

    /* Rows keep the hash of their file as their key until their audio is next seen. */
    "ALTER TABLE songs ADD identified INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE songs ADD file_hash TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE songs ADD meter TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE songs ADD world TEXT NOT NULL DEFAULT '';"
    "UPDATE songs SET file_hash = key WHERE loaded;"
    "ALTER TABLE runs RENAME hash TO recording;"
    "ALTER TABLE runs ADD course TEXT;"
    "ALTER TABLE runs ADD no_fail INTEGER NOT NULL DEFAULT 0;"
    "DROP INDEX runs_by_board;"
    "CREATE INDEX runs_by_course ON runs (recording, course, finished, score);",

    /* What lists show of a song, and the player's music folders. */
    "ALTER TABLE songs ADD album TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE songs ADD own INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE songs ADD tempo REAL NOT NULL DEFAULT 0;"
    "CREATE TABLE stars (song TEXT NOT NULL, mode TEXT NOT NULL, difficulty TEXT NOT NULL,"
    "  tenths INTEGER NOT NULL, PRIMARY KEY (song, mode, difficulty)) WITHOUT ROWID;"
    "CREATE TABLE music_folders (path TEXT PRIMARY KEY);",

    "CREATE TABLE memberships (server TEXT NOT NULL, given_token_hash TEXT NOT NULL, own_token TEXT NOT NULL,"
    "  player_id INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (server, given_token_hash));"
    "CREATE TABLE seen_news (player TEXT PRIMARY KEY, cursor INTEGER NOT NULL);"
    "CREATE TABLE server_songs (server TEXT NOT NULL, recording TEXT NOT NULL, track_id TEXT NOT NULL,"
    "  PRIMARY KEY (server, recording));"
    "CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, player TEXT NOT NULL, track_id TEXT NOT NULL,"
    "  title TEXT NOT NULL, replay TEXT NOT NULL);",
};

#define SELECT_SONGS                                                                                       \
    "SELECT iif(loaded, key, ''), track_id, title, artist, source, duration, favourite, played_at, path, " \
    "folded, identified, file_hash, album, own, tempo, key FROM songs "
#define LATEST_FIRST "ORDER BY (SELECT max(id) FROM runs WHERE recording = key) DESC "
#define FIXES "tempo_fix, downbeat_shift, nudge_ms, detector, preset, world, meter"

enum {
    COLUMN_PATH = 8,
    COLUMN_FOLDED,
    COLUMN_IDENTIFIED,
    COLUMN_FILE_HASH,
    COLUMN_ALBUM,
    COLUMN_OWN,
    COLUMN_TEMPO,
    COLUMN_KEY
};

typedef struct {
    const SongRef *song;
    const char *path;
    bool favourite;
} SongChange;

typedef struct {
    const char *recording;
    const SongFixes *fixes;
} FixesChange;

PlayerStore *player_store_open(const char *path, Error *err)
{
    DatabaseOpts opts = {.path = path, .migrations = migrations, .migration_count = COUNT_OF(migrations)};
    Error why;
    PlayerStore *store = database_open(&opts, &why);
    while (!store && why.code == ERROR_NO_SPACE && storage_make_room(ROOM_FOR_SCORES))
        store = database_open(&opts, &why);
    if (!store) error_fill(err, why.code, "%s", why.msg);
    return store;
}

void player_store_close(PlayerStore *store)
{
    database_close(store);
}

static bool has_kept_audio(const char *file_hash)
{
    char *opus = text_format("%s" OPUS_COPY_SUFFIX, file_hash);
    bool found = storage_has(KEPT_AUDIO, file_hash) || storage_has(KEPT_AUDIO, opus);
    free(opus);
    return found;
}

static SongRef read_song(const Rows *rows)
{
    SongRef song = {
        .duration_s = rows_real(rows, 5), .favourite = rows_int(rows, 6), .played_at_s = rows_int(rows, 7)};
    text_copy(song.recording, sizeof song.recording, rows_text(rows, 0));
    text_copy(song.id, sizeof song.id, rows_text(rows, 1));
    text_copy(song.title, sizeof song.title, rows_text(rows, 2));
    text_copy(song.artist, sizeof song.artist, rows_text(rows, 3));
    text_copy(song.source, sizeof song.source, rows_text(rows, 4));
    text_copy(song.file_hash, sizeof song.file_hash, rows_text(rows, COLUMN_FILE_HASH));
    song.identified = rows_int(rows, COLUMN_IDENTIFIED);
    song.kept = has_kept_audio(song.file_hash) || files_exists(rows_text(rows, COLUMN_PATH));
    song.cached = song.kept;
    text_copy(song.album, sizeof song.album, rows_text(rows, COLUMN_ALBUM));
    song.is_own = rows_int(rows, COLUMN_OWN);
    song.tempo_bpm = (float)rows_real(rows, COLUMN_TEMPO);
    song_levels_read(rows->db, rows_text(rows, COLUMN_KEY), &song);
    return song;
}

static SongRefList read_songs(Rows rows)
{
    SongRefList songs = {0};
    while (rows_next(&rows)) LIST_PUSH(&songs, read_song(&rows));
    store_end_read(&rows);
    return songs;
}

static const char *key_of(const SongRef *song)
{
    return song->recording[0] ? song->recording : song->id;
}

static bool put_song(PlayerStore *store, const SongRef *song, const char *path, Error *err)
{
    char *names = text_format("%s %s", song->title, song->artist);
    char *folded = text_fold(names);
    bool ok = DATABASE_RUN(
        store, err,
        "INSERT INTO songs (key, loaded, track_id, path, title, artist, folded, source, duration, identified,"
        " file_hash, album, own, tempo) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)"
        " ON CONFLICT DO UPDATE SET album = ?12, own = iif(?3 = '', own, ?13), tempo = iif(?14, ?14, tempo),"
        " track_id = iif(?3 = '', track_id, ?3), path = coalesce(?4, path), title = ?5,"
        " artist = ?6, folded = ?7, source = ?8, duration = ?9, identified = ?10,"
        " file_hash = iif(?11 = '', file_hash, ?11)",
        sql_text(key_of(song)), sql_int(song->recording[0] != '\0'), sql_text(song->id), sql_text(path),
        sql_text(song->title), sql_text(song->artist), sql_text(folded), sql_text(song->source),
        sql_real(song->duration_s), sql_int(song->identified), sql_text(path ? "" : song->file_hash),
        sql_text(song->album), sql_int(song->is_own), sql_real(song->tempo_bpm));
    free(folded);
    free(names);
    return ok && song_levels_write(store, key_of(song), song, err);
}

/* From now on the id means this audio, and a favourite made under the id is this song's. */
static bool bind_track(PlayerStore *store, const SongRef *song, Error *err)
{
    SqlValue recording = sql_text(song->recording), id = sql_text(song->id);
    return DATABASE_RUN(store, err,
                        "UPDATE songs SET favourite = 1 WHERE key = ?"
                        " AND EXISTS (SELECT 1 FROM songs WHERE key = ? AND favourite)",
                        recording, id) &&
           DATABASE_RUN(store, err, "DELETE FROM songs WHERE key = ? AND NOT loaded", id) &&
           DATABASE_RUN(store, err, "UPDATE songs SET track_id = '' WHERE key != ? AND track_id = ?",
                        recording, id);
}

/* Fixes that were made under the new key win. */
static bool merge_song(PlayerStore *store, const char *recording, const char *old_key, Error *err)
{
    SqlValue new = sql_text(recording), old = sql_text(old_key);
    return DATABASE_RUN(store, err,
                        "UPDATE songs SET (" FIXES ") = (SELECT " FIXES " FROM songs WHERE key = ?2)"
                        " WHERE key = ?1 AND (" FIXES ") = (0, 0, 0, '', '', '', '')",
                        new, old) &&
           DATABASE_RUN(
               store, err,
               "UPDATE songs SET favourite = songs.favourite OR old.favourite,"
               " played_at = max(songs.played_at, old.played_at), path = coalesce(songs.path, old.path),"
               " track_id = iif(songs.track_id = '', old.track_id, songs.track_id),"
               " file_hash = iif(songs.file_hash = '', old.file_hash, songs.file_hash)"
               " FROM (SELECT * FROM songs WHERE key = ?2) old WHERE songs.key = ?1",
               new, old) &&
           DATABASE_RUN(store, err, "UPDATE runs SET recording = ?1 WHERE recording = ?2", new, old) &&
           DATABASE_RUN(store, err, "DELETE FROM songs WHERE key = ?", old);
}

/* A file that was retagged before its row was re-keyed has another hash. It is then known by being in the
 * same place with the same length, to the millisecond. */
static bool take_over_old_rows(PlayerStore *store, const SongRef *song, const char *path, Error *err)
{
    TextList keys = {0};
    Rows rows = DATABASE_QUERY(store,
                               "SELECT key FROM songs WHERE loaded AND NOT identified AND (key = ?1 OR"
                               " abs(duration - ?2) < 0.001 AND (path = ?3 OR track_id = nullif(?4, '')))",
                               sql_text(song->file_hash), sql_real(song->duration_s), sql_text(path),
                               sql_text(song->id));
    while (rows_next(&rows)) LIST_PUSH(&keys, text_duplicate(rows_text(&rows, 0)));
    bool ok = rows_end(&rows, err);
    LIST_EACH(key, &keys) ok = ok && merge_song(store, song->recording, *key, err);
    text_list_release(&keys);
    return ok;
}

static bool remember(Database *db, void *context, Error *err)
{
    const SongChange *change = context;
    const SongRef *song = change->song;
    return put_song(db, song, change->path, err) &&
           (!song->identified || take_over_old_rows(db, song, change->path, err)) &&
           (!song->id[0] || bind_track(db, song, err));
}

bool player_store_remember(PlayerStore *store, const SongRef *song, const char *path, Error *err)
{
    return store_write(store, remember, &(SongChange){.song = song, .path = path}, err);
}

bool player_store_has_unidentified(PlayerStore *store)
{
    Rows rows = DATABASE_QUERY(store, "SELECT 1 FROM songs WHERE loaded AND identified = ?", sql_int(false));
    bool found = rows_next(&rows);
    store_end_read(&rows);
    return found;
}

void player_store_recall(PlayerStore *store, SongRef *song)
{
    Rows rows = song->recording[0]
                    ? DATABASE_QUERY(store, SELECT_SONGS "WHERE key = ?", sql_text(song->recording))
                    : DATABASE_QUERY(store, SELECT_SONGS "WHERE track_id = ?", sql_text(song->id));
    if (key_of(song)[0] && rows_next(&rows)) {
        SongRef known = read_song(&rows);
        memcpy(song->recording, known.recording, sizeof song->recording);
        memcpy(song->file_hash, known.file_hash, sizeof song->file_hash);
        song->identified = known.identified;
        song->kept = known.kept;
        song->cached |= known.kept;
        song->favourite = known.favourite;
        song->played_at_s = known.played_at_s;
        song_levels_take(song, &known);
    }
    store_end_read(&rows);
}

char *player_store_path(PlayerStore *store, const char *recording)
{
    return store_read_text(
        DATABASE_QUERY(store, "SELECT path FROM songs WHERE key = ? AND path NOT NULL", sql_text(recording)));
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
    Rows rows = DATABASE_QUERY(store, SELECT_SONGS "WHERE loaded = ? " LATEST_FIRST, sql_int(1));
    while (songs.count < LIST_LIMIT && rows_next(&rows)) {
        if (!has_all_words(rows_text(&rows, COLUMN_FOLDED), &wanted)) continue;
        SongRef song = read_song(&rows);
        if (song.kept) LIST_PUSH(&songs, song);
    }
    store_end_read(&rows);
    text_list_release(&wanted);
    free(folded);
    return songs;
}

SongRefList player_store_history(PlayerStore *store)
{
    return read_songs(
        DATABASE_QUERY(store, SELECT_SONGS "WHERE played_at " LATEST_FIRST "LIMIT ?", sql_int(LIST_LIMIT)));
}

SongRefList player_store_favourites(PlayerStore *store)
{
    return read_songs(DATABASE_QUERY(store, SELECT_SONGS "WHERE favourite = ? ORDER BY folded", sql_int(1)));
}

static bool set_favourite(Database *db, void *context, Error *err)
{
    const SongChange *change = context;
    SongRef known = *change->song;
    player_store_recall(db, &known);
    return (known.recording[0] || put_song(db, &known, NULL, err)) &&
           DATABASE_RUN(db, err, "UPDATE songs SET favourite = ? WHERE key = ?", sql_int(change->favourite),
                        sql_text(key_of(&known)));
}

bool player_store_set_favourite(PlayerStore *store, const SongRef *song, bool favourite, Error *err)
{
    return store_write(store, set_favourite, &(SongChange){.song = song, .favourite = favourite}, err);
}

SongFixes player_store_fixes(PlayerStore *store, const char *recording)
{
    SongFixes fixes = {0};
    Rows rows = DATABASE_QUERY(store, "SELECT " FIXES " FROM songs WHERE key = ?", sql_text(recording));
    if (rows_next(&rows)) {
        fixes.level =
            (LevelFixes){(TempoFix)rows_int(&rows, 0), (int)rows_int(&rows, 1), (int)rows_int(&rows, 2)};
        text_copy(fixes.detector, sizeof fixes.detector, rows_text(&rows, 3));
        text_copy(fixes.preset, sizeof fixes.preset, rows_text(&rows, 4));
        text_copy(fixes.world, sizeof fixes.world, rows_text(&rows, 5));
        text_copy(fixes.meter, sizeof fixes.meter, rows_text(&rows, 6));
    }
    store_end_read(&rows);
    return fixes;
}

static bool set_fixes(Database *db, void *context, Error *err)
{
    const FixesChange *change = context;
    const SongFixes *fixes = change->fixes;
    return DATABASE_RUN(db, err, "UPDATE songs SET (" FIXES ") = (?, ?, ?, ?, ?, ?, ?) WHERE key = ?",
                        sql_int(fixes->level.tempo), sql_int(fixes->level.downbeat_shift),
                        sql_int(fixes->level.nudge_ms), sql_text(fixes->detector), sql_text(fixes->preset),
                        sql_text(fixes->world), sql_text(fixes->meter), sql_text(change->recording));
}

bool player_store_set_fixes(PlayerStore *store, const char *recording, const SongFixes *fixes, Error *err)
{
    return store_write(store, set_fixes, &(FixesChange){recording, fixes}, err);
}
