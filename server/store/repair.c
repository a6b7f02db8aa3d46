#include "server/store/repair.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/folder/folder.h"
#include "server/store/internal.h"
#include "server/store/salvage.h"

#define REQUEST_FILE "needs-repair"
#define PARTIAL_FILE "repairing.db"
#define WHOLE_FILE "repaired.db"

enum { HEADER_PAGE_COUNT_OFFSET = 28 };

/* Leaves the cached songs' audio out of the copy. */
#define SKIP_CACHE                                                                        \
    "CREATE TEMP TRIGGER skip_cache BEFORE INSERT ON main.chunks"                         \
    " WHEN EXISTS (SELECT 1 FROM tracks WHERE audio_id = NEW.audio_id AND NOT is_upload)" \
    " BEGIN SELECT RAISE(IGNORE); END"

/* An upload's id is the hash of its audio, so only its names are lost with its track. */
#define MEND_LINKS                                                                                         \
    "INSERT OR IGNORE INTO tracks (id, title, artist, album, duration, audio_id, size, sha256, is_upload," \
    " use_order) SELECT track_id, 'Recovered upload', '', '', 0, audio_id, 0, '', 1, 0 FROM uploaders;"    \
    "INSERT OR IGNORE INTO uploaders SELECT id, 0, audio_id FROM tracks"                                   \
    " WHERE is_upload AND id NOT IN (SELECT track_id FROM uploaders);"                                     \
    "INSERT OR IGNORE INTO audio (id) SELECT audio_id FROM tracks UNION SELECT audio_id FROM chunks"       \
    " UNION SELECT audio_id FROM attachments"

/* Scores outlive their player's row and their board's. A player who lost theirs is made again, with no token.
 * Each player's best is marked afresh, as the marked one may be gone. */
#define MEND_BOARDS                                                                              \
    "INSERT OR IGNORE INTO players SELECT DISTINCT player_id, 'joined.lost-' || player_id,"      \
    " 'Lost player ' || player_id, player_id, 0, 0 FROM scores;"                                 \
    "DELETE FROM scores WHERE player_id NOT IN (SELECT id FROM players);"                        \
    "DELETE FROM fixes WHERE player_id NOT IN (SELECT id FROM players);"                         \
    "DELETE FROM runs WHERE score_id NOT IN (SELECT id FROM scores);"                            \
    "UPDATE scores SET is_best = 0 WHERE is_best;"                                               \
    "UPDATE scores SET is_best = 1 WHERE id IN (SELECT DISTINCT first_value(id)"                 \
    " OVER (PARTITION BY course, player_id ORDER BY points DESC, id) FROM scores);"              \
    "INSERT OR IGNORE INTO boards SELECT recording, mode, difficulty, fix, course, player_id, 0" \
    " FROM scores WHERE is_best ORDER BY id"

bool store_needs_repair(const char *folder)
{
    return folder_has(folder, REQUEST_FILE) || folder_has(folder, WHOLE_FILE);
}

bool repair_request(const char *folder, Error *err)
{
    char *path = text_format("%s/" REQUEST_FILE, folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600); /* an empty file fits on a full disk */
    bool ok = (fd >= 0 || error_set_errno(err, "cannot write %s", path)) && folder_sync(folder, ".", err);
    if (fd >= 0) close(fd);
    free(path);
    return ok;
}

static void remove_partial(const char *folder)
{
    static const char *const names[] = {PARTIAL_FILE "-journal", PARTIAL_FILE "-wal", PARTIAL_FILE "-shm",
                                        PARTIAL_FILE};
    for (size_t i = 0; i < COUNT_OF(names); i++) folder_remove(folder, names[i], NULL);
}

static bool read_first_page(const char *path, char page[static STORE_PAGE_BYTES], Error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok =
        (fd >= 0 && read(fd, page, STORE_PAGE_BYTES) >= 0) || error_set_errno(err, "cannot read %s", path);
    if (fd >= 0) close(fd);
    return ok;
}

/* The first page says where each table starts, and without it SQLite reads nothing. Tables start at the same
 * places in every store, so the first page of a new one serves. The old page is kept beside the file. */
static bool replace_first_page(const char *damaged_path, const char *partial_path, Error *err)
{
    char old_page[STORE_PAGE_BYTES] = {0}, page[STORE_PAGE_BYTES] = {0};
    char *kept_path = text_format("%s-first-page", damaged_path);
    Database *model = store_connect(partial_path, OPEN_TO_WRITE, STORE_VERSION, err);
    bool ok = model && database_script(model, "PRAGMA wal_checkpoint(TRUNCATE)", err);
    database_close(model);
    ok = ok && read_first_page(partial_path, page, err) && read_first_page(damaged_path, old_page, err) &&
         (files_exists(kept_path) || files_write_atomic(kept_path, old_page, sizeof old_page, 0600, err));
    memset(page + HEADER_PAGE_COUNT_OFFSET, 0, 4); /* 0 tells SQLite to go by the file's size */
    int fd = ok ? open(damaged_path, O_WRONLY | O_CLOEXEC) : -1;
    ok = ok && ((fd >= 0 && files_write_all(fd, page, sizeof page)) ||
                error_set_errno(err, "cannot write %s", damaged_path));
    if (fd >= 0) close(fd);
    free(kept_path);
    return ok;
}

/* The copy has the damaged file's version, and is migrated afterwards like any other file. */
static bool copy_rows(const char *damaged_path, const char *partial_path, bool keeps_cache, Error *err)
{
    Database *damaged = store_connect(damaged_path, OPEN_TO_SALVAGE, STORE_VERSION, err);
    size_t version = damaged ? MAX(database_version(damaged), 1) : 0;
    Database *copy = damaged ? store_connect(partial_path, OPEN_TO_WRITE, version, err) : NULL;
    /* A copy that fails is thrown away, so it needs no journal. */
    bool ok =
        copy &&
        database_script(
            copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF", err) &&
        (keeps_cache || database_script(copy, SKIP_CACHE, err)) && salvage_database(damaged, copy, err);
    database_close(copy);
    database_close(damaged);
    return ok;
}

static bool check_track(Database *db, const StoredTrack *stored, int *lost_uploads, Error *err)
{
    const Track *track = &stored->track;
    if (!track->cached) return true;
    int64_t size_bytes = 0;
    char sha256[HASH_HEX_SIZE];
    store_hash_audio(db, stored->audio_id, &size_bytes, sha256);
    bool is_upload = track->source == SOURCE_UPLOAD;
    if (is_upload ? text_starts_with(sha256, strchr(track->id, '-') + 1) : text_equal(sha256, stored->sha256))
        return DATABASE_RUN(db, err, "UPDATE tracks SET size = ?, sha256 = ?, is_upload = ? WHERE id = ?",
                            sql_int(size_bytes), sql_text(sha256), sql_int(is_upload), sql_text(track->id));
    if (is_upload)
        log_fields(LOG_LEVEL_ERROR, "upload lost", "track", track->id, "title", track->title, NULL);
    *lost_uploads += is_upload;
    return DATABASE_RUN(db, err, "DELETE FROM tracks WHERE id = ?", sql_text(track->id));
}

/* Drops each track whose audio no longer matches its hash. Its chunks go with the next upkeep. */
static bool check_tracks(Database *db, Error *err)
{
    LIST(StoredTrack) tracks = {0};
    StoredTrack stored;
    Rows rows = database_query(db, "SELECT " TRACK_COLUMNS ", " HAS_CHUNKS " FROM tracks", NULL, 0);
    while (rows_next(&rows))
        if (store_track_from_row(&rows, &stored)) LIST_PUSH(&tracks, stored);
    bool ok = rows_end(&rows, err);
    int uploads = 0, lost_uploads = 0;
    LIST_EACH(track, &tracks) {
        uploads += track->track.source == SOURCE_UPLOAD;
        ok = ok && check_track(db, track, &lost_uploads, err);
    }
    LIST_RELEASE(&tracks);
    if (ok)
        log_warn("repair: %d of the %d uploads that were found are intact", uploads - lost_uploads, uploads);
    return ok;
}

static bool check_copy(const char *partial_path, Error *err)
{
    Database *db = store_connect(partial_path, OPEN_TO_WRITE, STORE_VERSION, err);
    if (!db) return false;
    bool ok = database_begin(db, err) &&
              database_script(db, "PRAGMA defer_foreign_keys = ON;" MEND_LINKS ";" MEND_BOARDS, err) &&
              check_tracks(db, err);
    /* Leaving WAL mode moves the journal into the file, and says so if it cannot. */
    ok = database_finish(db, ok, err) && database_script(db, "PRAGMA journal_mode = DELETE", err);
    database_close(db);
    return ok;
}

static bool rebuild(const char *folder, bool keeps_cache, Error *err)
{
    char *damaged_path = text_format("%s/" STORE_FILE, folder);
    char *partial_path = text_format("%s/" PARTIAL_FILE, folder);
    remove_partial(folder);
    bool ok = copy_rows(damaged_path, partial_path, keeps_cache, err);
    if (!ok && err->code == ERROR_DAMAGED) {
        remove_partial(folder);
        ok = replace_first_page(damaged_path, partial_path, err);
        remove_partial(folder);
        ok = ok && copy_rows(damaged_path, partial_path, keeps_cache, err);
    }
    ok = ok && check_copy(partial_path, err) && folder_sync(folder, PARTIAL_FILE, err) &&
         folder_rename(folder, PARTIAL_FILE, WHOLE_FILE, err) && folder_sync(folder, ".", err);
    remove_partial(folder);
    free(partial_path);
    free(damaged_path);
    return ok;
}

/* Named after the time of the repaired file, which is the same for a second try. */
static char *name_for_damaged(const char *folder)
{
    struct stat status = {0};
    char *path = text_format("%s/" WHOLE_FILE, folder);
    stat(path, &status);
    free(path);
    return text_format("damaged-%lld%03ld.db", (long long)status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec / 1000000);
}

static bool swap_files(const char *folder, Error *err)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-first-page"};
    char *aside = name_for_damaged(folder);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(suffixes); i++) {
        char *from = text_format(STORE_FILE "%s", suffixes[i]), *to = text_format("%s%s", aside, suffixes[i]);
        ok = folder_rename(folder, from, to, err) || err->code == ERROR_NOT_FOUND;
        free(from);
        free(to);
    }
    ok = ok && (folder_remove(folder, REQUEST_FILE, err) || err->code == ERROR_NOT_FOUND) &&
         folder_sync(folder, ".", err) && folder_rename(folder, WHOLE_FILE, STORE_FILE, err) &&
         folder_sync(folder, ".", err);
    if (ok) log_warn("the database has been repaired; the damaged file is kept as %s/%s", folder, aside);
    free(aside);
    return ok;
}

bool repair_run(const char *folder, Error *err)
{
    if (folder_has(folder, WHOLE_FILE)) return swap_files(folder, err);
    if (!folder_has(folder, STORE_FILE)) return folder_remove(folder, REQUEST_FILE, err);
    log_warn("repairing the database in %s", folder);
    return repair_request(folder, err) &&
           (rebuild(folder, true, err) || (err->code == ERROR_NO_SPACE && rebuild(folder, false, err))) &&
           swap_files(folder, err);
}
