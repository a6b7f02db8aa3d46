#include "common/base/hash.h"
#include "common/base/maths.h"
#include "server/ranking/index_rows.h"
#include "server/ranking/match.h"
#include "server/ranking/spellings.h"
#include "server/ranking/words.h"

/* Prefixes of up to five letters have indexes of their own: without one, a prefix takes as long as it has
 * hits. The tables files, former_ids and roots belong to server/library. */
static const char *const migrations[] = {
    "CREATE TABLE tracks (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, source INTEGER NOT NULL,"
    "  title TEXT NOT NULL, artist TEXT NOT NULL, album TEXT NOT NULL, duration REAL NOT NULL);"
    "CREATE INDEX tracks_by_name ON tracks (artist = '', artist COLLATE NOCASE, title COLLATE NOCASE);"
    "CREATE VIRTUAL TABLE words USING fts5 (text, detail = none, columnsize = 0, prefix = '1 2 3 4 5',"
    "  tokenize = \"ascii tokenchars '=@'\");"
    "CREATE TABLE spellings (spelling TEXT, word TEXT, PRIMARY KEY (spelling, word)) WITHOUT ROWID;"
    "CREATE TABLE files (key INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL,"
    "  id TEXT NOT NULL, on_other_device INTEGER NOT NULL);"
    "CREATE INDEX files_by_id ON files (id);",

    /* With `touched` empty, the next scan reads every file again and so fills the new columns. */
    "ALTER TABLE tracks ADD album_artist TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD genre TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD path TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD disc INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE tracks ADD track INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE files ADD touched TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE files ADD fingerprint TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE files ADD found_us INTEGER NOT NULL DEFAULT 0;"
    "CREATE INDEX files_by_fingerprint ON files (fingerprint);"
    "CREATE TABLE former_ids (id TEXT PRIMARY KEY, path TEXT NOT NULL, fingerprint TEXT NOT NULL,"
    "  duration REAL NOT NULL, title TEXT NOT NULL, lost_us INTEGER NOT NULL);"
    "CREATE INDEX former_ids_by_path ON former_ids (path);"
    "CREATE TABLE roots (path TEXT PRIMARY KEY, inode INTEGER NOT NULL);",

    "ALTER TABLE tracks ADD isrc TEXT NOT NULL DEFAULT ''; UPDATE files SET touched = '';",
};

Database *index_open(const char *path, Error *err)
{
    return database_open(&(DatabaseOpts){.path = path,
                                         .migrations = migrations,
                                         .setup_sql = "PRAGMA cache_size = -16384",
                                         .migration_count = COUNT_OF(migrations)},
                         err);
}

Database *index_open_to_read(const char *path, Error *err)
{
    return database_open(
        &(DatabaseOpts){.path = path, .migration_count = COUNT_OF(migrations), .read_only = true}, err);
}

Track index_read_track(const Rows *rows)
{
    Track track = {.source = (SourceKind)((uint64_t)rows_int(rows, 2) % SOURCE_COUNT),
                   .duration_s = rows_real(rows, 6),
                   .disc_number = (int)rows_int(rows, 10),
                   .track_number = (int)rows_int(rows, 11)};
    text_copy(track.id, sizeof track.id, rows_text(rows, 1));
    text_copy(track.title, sizeof track.title, rows_text(rows, 3));
    text_copy(track.artist, sizeof track.artist, rows_text(rows, 4));
    text_copy(track.album, sizeof track.album, rows_text(rows, 5));
    text_copy(track.album_artist, sizeof track.album_artist, rows_text(rows, 7));
    text_copy(track.genre, sizeof track.genre, rows_text(rows, 8));
    text_copy(track.path, sizeof track.path, rows_text(rows, 9));
    text_copy(track.isrc, sizeof track.isrc, rows_text(rows, 12));
    return track;
}

char *index_name_token(const char *name)
{
    TextList words = words_of(name);
    char *token = words.count ? words_join(&words, "") : memory_alloc(HASH_HEX_SIZE, 1);
    if (!words.count && *name) hash_bytes(name, strlen(name), token);
    text_list_release(&words);
    return token;
}

static bool add_name(Database *db, TextList *tokens, const char *mark, const char *name, Error *err)
{
    char *token = index_name_token(name);
    LIST_PUSH(tokens, text_format("%s%s", mark, token));
    free(token);
    return !strchr(name, ' ') || spellings_put_name(db, LIST_LAST(tokens), err);
}

/* Frees the text. */
static TextList words_in_every_split(char *text)
{
    TextList words = words_of(text);
    words_add(&words, text, WORDS_JOINED);
    words_add(&words, text, WORDS_APART);
    free(text);
    return words;
}

static bool add_words(Database *db, TextList *tokens, const Track *track, Error *err)
{
    bool ok = true;
    TextList words = words_in_every_split(text_format("%s %s %s", track->title, track->artist, track->album));
    LIST_EACH(word, &words) {
        if (words_contain(tokens, *word)) continue;
        LIST_PUSH(tokens, text_duplicate(*word));
        ok = ok && spellings_put_word(db, *word, err);
    }
    text_list_release(&words);
    return ok;
}

static void add_extra_words(TextList *tokens, const Track *track)
{
    char *text = text_format("%s %s %s", track->album_artist, track->genre, track->path);
    for (char *at = text; (at = strchr(at, '/'));) *at = ' ';
    TextList words = words_in_every_split(text);
    LIST_EACH(word, &words)
        if (!words_contain(tokens, *word)) LIST_PUSH(tokens, text_format(INDEX_EXTRA_MARK "%s", *word));
    text_list_release(&words);
}

static bool put_tokens(Database *db, int64_t key, const Track *track, Error *err)
{
    TextList tokens = {0};
    bool ok = add_name(db, &tokens, INDEX_TITLE_MARK, match_title_parts(track->title).name, err) &&
              add_name(db, &tokens, INDEX_ARTIST_MARK, track->artist, err) &&
              add_words(db, &tokens, track, err);
    add_extra_words(&tokens, track);
    char *text = words_join(&tokens, " ");
    ok = ok &&
         DATABASE_RUN(db, err, "INSERT INTO words (rowid, text) VALUES (?, ?)", sql_int(key), sql_text(text));
    free(text);
    text_list_release(&tokens);
    return ok;
}

bool index_put(Database *db, const Track *track, Error *err)
{
    return index_remove(db, track->id, err) &&
           DATABASE_RUN(db, err, "INSERT INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        sql_text(track->id), sql_int(track->source), sql_text(track->title),
                        sql_text(track->artist), sql_text(track->album), sql_real(track->duration_s),
                        sql_text(track->album_artist), sql_text(track->genre), sql_text(track->path),
                        sql_int(track->disc_number), sql_int(track->track_number), sql_text(track->isrc)) &&
           put_tokens(db, database_last_id(db), track, err);
}

bool index_remove(Database *db, const char *id, Error *err)
{
    Rows rows = DATABASE_QUERY(db, "SELECT key FROM tracks WHERE id = ?", sql_text(id));
    int64_t key = rows_next(&rows) ? rows_int(&rows, 0) : 0;
    if (!rows_end(&rows, err)) return false;
    return key == 0 || (DATABASE_RUN(db, err, "DELETE FROM words WHERE rowid = ?", sql_int(key)) &&
                        DATABASE_RUN(db, err, "DELETE FROM tracks WHERE key = ?", sql_int(key)));
}

bool index_compact(Database *db, Error *err)
{
    return database_script(db,
                           "INSERT INTO words (words) VALUES ('optimize');"
                           "PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory",
                           err);
}

bool index_get(Database *db, const char *id, Track *out, Error *err)
{
    Rows rows = DATABASE_QUERY(db, "SELECT " INDEX_TRACK_COLUMNS " FROM tracks WHERE id = ?", sql_text(id));
    bool found = rows_next(&rows);
    if (found) *out = index_read_track(&rows);
    return rows_end(&rows, err) && (found || error_set(err, ERROR_NOT_FOUND, "no track has the id %s", id));
}
