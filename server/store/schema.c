/* The tables of the store, version by version. */
#include "server/store/internal.h"

#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"

static const char *const migrations[] = {
    "CREATE TABLE audio (id INTEGER PRIMARY KEY AUTOINCREMENT, attached_size INTEGER NOT NULL DEFAULT 0);"
    "CREATE TABLE chunks (audio_id INTEGER NOT NULL REFERENCES audio, number INTEGER NOT NULL,"
    "  checksum INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (audio_id, number));"
    "CREATE TABLE attachments (audio_id INTEGER NOT NULL REFERENCES audio ON DELETE CASCADE,"
    "  name TEXT NOT NULL, media_type TEXT NOT NULL, checksum INTEGER NOT NULL, bytes BLOB NOT NULL,"
    "  PRIMARY KEY (audio_id, name));"
    "CREATE TABLE tracks (id TEXT PRIMARY KEY, title TEXT NOT NULL, artist TEXT NOT NULL,"
    "  album TEXT NOT NULL, duration REAL NOT NULL, audio_id INTEGER NOT NULL UNIQUE REFERENCES audio,"
    "  size INTEGER NOT NULL, sha256 TEXT NOT NULL, is_upload INTEGER NOT NULL, used_us INTEGER NOT NULL);"
    "CREATE INDEX tracks_by_use ON tracks (is_upload, used_us);",

    /* Version 2 moves no audio, so it is quick and needs next to no room. A track gets its recording when it
     * is next analysed. Until then its version 1 timelines stay among its attachments, beside the cover. */
    "ALTER TABLE tracks RENAME COLUMN used_us TO use_order;"
    "ALTER TABLE tracks ADD COLUMN stamp TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD COLUMN recording TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD COLUMN extension TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD COLUMN album_artist TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD COLUMN genre TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE tracks ADD COLUMN disc_number INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE tracks ADD COLUMN track_number INTEGER NOT NULL DEFAULT 0;"
    "CREATE TABLE analyses (id TEXT NOT NULL, format TEXT NOT NULL, recording TEXT NOT NULL,"
    "  fingerprint TEXT NOT NULL, duration REAL NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,"
    "  bytes BLOB NOT NULL, PRIMARY KEY (id, format));"
    /* The audio id is repeated here so that a repair can rebuild an upload whose track was damaged.
     * Token 0 stands for someone unknown, whose upload only the owner can delete. */
    "CREATE TABLE uploaders (track_id TEXT NOT NULL REFERENCES tracks ON DELETE CASCADE,"
    "  token_id INTEGER NOT NULL, audio_id INTEGER NOT NULL, PRIMARY KEY (track_id, token_id));"
    "INSERT INTO uploaders SELECT id, 0, audio_id FROM tracks WHERE is_upload;"
    "CREATE INDEX tracks_by_recording ON tracks (recording, is_upload);"
    "CREATE INDEX analyses_by_fingerprint ON analyses (fingerprint);"
    "CREATE INDEX analyses_by_recording ON analyses (recording, size);",

    /* A player's share is that of the address they joined through, or 0. A board's payer is the player whose
     * allowance its course counts against, or 0 until it is played. A score repeats its board, so that a
     * repair can rebuild either from the other. `took_from` is the player whose record it took, or 0. */
    "CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL UNIQUE,"
    "  name TEXT NOT NULL, likeness TEXT NOT NULL UNIQUE, share_id INTEGER NOT NULL, joined INTEGER NOT "
    "NULL);"
    "CREATE TABLE songs (track_id TEXT NOT NULL, recording TEXT NOT NULL, stamp TEXT NOT NULL,"
    "  title TEXT NOT NULL, artist TEXT NOT NULL, duration REAL NOT NULL, UNIQUE (recording, track_id));"
    "CREATE TABLE courses (id TEXT PRIMARY KEY, level BLOB NOT NULL);"
    "CREATE TABLE boards (recording TEXT NOT NULL, mode TEXT NOT NULL, difficulty TEXT NOT NULL,"
    "  fix TEXT NOT NULL, course TEXT NOT NULL, payer INTEGER NOT NULL, size INTEGER NOT NULL,"
    "  UNIQUE (recording, mode, difficulty, fix, course));"
    "CREATE TABLE scores (id INTEGER PRIMARY KEY AUTOINCREMENT, recording TEXT NOT NULL, mode TEXT NOT NULL,"
    "  difficulty TEXT NOT NULL, fix TEXT NOT NULL, course TEXT NOT NULL, track_id TEXT NOT NULL,"
    "  player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE, time INTEGER NOT NULL,"
    "  points INTEGER NOT NULL, accuracy REAL NOT NULL, rank TEXT NOT NULL, max_combo INTEGER NOT NULL,"
    "  fingerprint TEXT NOT NULL UNIQUE, is_best INTEGER NOT NULL, took_from INTEGER NOT NULL,"
    "  size INTEGER NOT NULL);"
    "CREATE TABLE runs (score_id INTEGER PRIMARY KEY REFERENCES scores ON DELETE CASCADE, run BLOB NOT NULL);"
    "CREATE TABLE fixes (recording TEXT NOT NULL, player_id INTEGER NOT NULL REFERENCES players"
    "  ON DELETE CASCADE, fix TEXT NOT NULL, UNIQUE (recording, player_id));"
    "CREATE TABLE days (day INTEGER PRIMARY KEY, track_id TEXT NOT NULL, title TEXT NOT NULL,"
    "  artist TEXT NOT NULL, duration REAL NOT NULL);"
    "CREATE INDEX songs_by_track ON songs (track_id);"
    "CREATE INDEX boards_by_course ON boards (course);"
    "CREATE INDEX boards_by_payer ON boards (payer, size);"
    "CREATE INDEX scores_by_player ON scores (player_id, id, size);"
    "CREATE INDEX bests_by_points ON scores (course, points DESC) WHERE is_best;"
    "CREATE UNIQUE INDEX bests_by_player ON scores (course, player_id) WHERE is_best;"
    "CREATE INDEX records_taken ON scores (took_from) WHERE took_from;"
    "CREATE INDEX fixes_by_player ON fixes (player_id);"
    "CREATE TRIGGER last_board AFTER DELETE ON boards BEGIN"
    "  DELETE FROM courses WHERE id = OLD.course AND id NOT IN (SELECT course FROM boards);"
    "  DELETE FROM songs WHERE recording = OLD.recording AND recording NOT IN (SELECT recording FROM boards);"
    " END;",
};

_Static_assert(COUNT_OF(migrations) == STORE_VERSION, "raise STORE_VERSION");

enum { REWRITTEN_VERSION = 2 };

/* Lets the file shrink again. That takes a rewrite, so it is done only while the file is new. */
static void allow_shrinking(Database *db)
{
    Rows rows = database_query(
        db, "SELECT 1 FROM pragma_auto_vacuum WHERE auto_vacuum = 0 AND NOT EXISTS (SELECT 1 FROM audio)",
        NULL, 0);
    bool is_new = rows_next(&rows);
    rows_end(&rows, NULL);
    if (is_new) database_script(db, "PRAGMA auto_vacuum = INCREMENTAL; VACUUM", NULL);
}

static Database *open_version(const char *path, StoreAccess access, size_t version, Error *err)
{
    char *setup = text_format("PRAGMA page_size = %d; PRAGMA secure_delete = OFF;"
                              "PRAGMA journal_size_limit = 16777216;",
                              STORE_PAGE_BYTES);
    DatabaseOpts opts = {.path = path,
                         .migrations = migrations,
                         .migration_count = version,
                         .setup_sql = setup,
                         .read_only = access != OPEN_TO_WRITE,
                         .tolerates_damage = access == OPEN_TO_SALVAGE};
    Database *db = database_open(&opts, err);
    free(setup);
    if (db && access == OPEN_TO_WRITE) allow_shrinking(db);
    return db;
}

/* The rewrite of a new file moves its tables, and a repair needs them to be at the same places in every
 * store. So a new file is made as the stores in use were, and then migrated like them. */
Database *store_connect(const char *path, StoreAccess access, size_t version, Error *err)
{
    if (access == OPEN_TO_WRITE && version > REWRITTEN_VERSION && !files_exists(path))
        database_close(open_version(path, access, REWRITTEN_VERSION, NULL));
    return open_version(path, access, version, err);
}
