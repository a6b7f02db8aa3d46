/* Keeps the cache and the uploads within their limits. A timeline counts with the uploads if an upload is its
 * recording, and otherwise with the cache. */
#include "server/store/internal.h"

#include <inttypes.h>

#include "common/base/text.h"
#include "server/store/opus_copies.h"

#define TRACKS_WITH_AUDIO "tracks JOIN audio ON audio.id = audio_id"
#define TRACK_BYTES "iif(" HAS_CHUNKS ", size, 0) + attached_size"
#define IS_SONG "tracks.id NOT GLOB '" OPUS_COPY_PREFIX "*'"
#define ANALYSES "analyses INDEXED BY analyses_by_recording" /* which spares reading the timelines' pages */
#define HAS_TRACK "EXISTS (SELECT 1 FROM tracks WHERE tracks.recording = analyses.recording)"
#define HAS_UPLOAD "EXISTS (SELECT 1 FROM tracks WHERE tracks.recording = analyses.recording AND is_upload)"
#define DROP_OLDEST_ANALYSIS(condition)                                                        \
    "DELETE FROM analyses WHERE rowid = (SELECT min(rowid) FROM " ANALYSES " WHERE " condition \
    ") RETURNING size"

static bool read_usage(Database *db, StoreUsage *out, int64_t *kept_upload_bytes, Error *err)
{
    Rows rows =
        database_query(db,
                       "SELECT * FROM (SELECT total(" IS_SONG "), total(" TRACK_BYTES
                       ") FROM " TRACKS_WITH_AUDIO " WHERE is_upload = 0),"
                       " (SELECT count(*), total(size + attached_size), max(size) FROM " TRACKS_WITH_AUDIO
                       " WHERE is_upload = 1),"
                       " (SELECT total(size), total(size * " HAS_UPLOAD ") FROM " ANALYSES ")",
                       NULL, 0);
    *out = (StoreUsage){0};
    if (rows_next(&rows)) {
        int64_t timeline_bytes = rows_int(&rows, 5), upload_timeline_bytes = rows_int(&rows, 6);
        *kept_upload_bytes = rows_int(&rows, 3);
        *out = (StoreUsage){.cached_tracks = rows_int(&rows, 0),
                            .cached_bytes = rows_int(&rows, 1) + timeline_bytes - upload_timeline_bytes,
                            .uploads = rows_int(&rows, 2),
                            .upload_bytes = *kept_upload_bytes + upload_timeline_bytes,
                            .largest_upload_bytes = rows_int(&rows, 4)};
    }
    return rows_end(&rows, err);
}

bool store_usage(Store *store, StoreUsage *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    return store_finish(store, reader, read_usage(reader->db, out, &(int64_t){0}, err), err);
}

bool store_refresh_usage(Store *store, StoreUsage *out, Error *err)
{
    int64_t kept_bytes = 0;
    if (!read_usage(store->writer.db, out, &kept_bytes, err)) return false;
    store->kept_upload_bytes = kept_bytes;
    return true;
}

bool store_check_upload_limit(const Store *store, int64_t size_bytes, Error *err)
{
    int64_t kept_bytes = store->kept_upload_bytes;
    return size_bytes <= store->opts.upload_bytes - kept_bytes ||
           error_set(err, ERROR_NO_SPACE,
                     "no room for this upload: uploads take %" PRId64 " of the %" PRId64
                     " MB that limit.uploads_mb allows",
                     kept_bytes / MEGABYTE, store->opts.upload_bytes / MEGABYTE);
}

bool store_check_room(Store *store, int64_t size_bytes, bool is_upload, Error *err)
{
    return (!is_upload || store_check_upload_limit(store, size_bytes, err)) &&
           store_check_disk(store, size_bytes, err);
}

bool store_claim_upload_room(Store *store, int64_t size_bytes, Error *err)
{
    int64_t arriving_bytes = atomic_fetch_add(&store->arriving_upload_bytes, size_bytes) + size_bytes;
    if (store_check_upload_limit(store, arriving_bytes, err)) return true;
    store_return_upload_room(store, size_bytes);
    return false;
}

void store_return_upload_room(Store *store, int64_t size_bytes)
{
    store->arriving_upload_bytes -= size_bytes;
}

bool store_record_uses(Store *store, Error *err)
{
    pthread_mutex_lock(&store->holds_lock);
    TextList used = store->used;
    store->used = (TextList){0};
    pthread_mutex_unlock(&store->holds_lock);
    if (!used.count) return true;
    Database *db = store->writer.db;
    bool ok = database_begin(db, err);
    LIST_EACH(id, &used)
        ok = ok &&
             DATABASE_RUN(db, err,
                          "UPDATE tracks SET use_order = " NEXT_USE_ORDER " WHERE id = ? AND NOT is_upload",
                          sql_text(*id));
    text_list_release(&used);
    return database_finish(db, ok, err);
}

static bool drop_analysis(Store *store, const char *sql, int64_t *freed_bytes, Error *err)
{
    Rows rows = database_query(store->writer.db, sql, NULL, 0);
    *freed_bytes = rows_next(&rows) ? rows_int(&rows, 0) : -1;
    return rows_end(&rows, err);
}

/* The least recently used cached song that nobody is reading. */
static bool drop_track(Store *store, bool spares_newest, int64_t *freed_bytes, Error *err)
{
    char id[TRACK_ID_SIZE] = "";
    Rows rows =
        DATABASE_QUERY(store->writer.db,
                       "SELECT tracks.id, audio_id, " TRACK_BYTES " FROM " TRACKS_WITH_AUDIO
                       " WHERE is_upload = 0 AND use_order < " NEXT_USE_ORDER " - ? ORDER BY use_order",
                       sql_int(spares_newest));
    while (!*id && rows_next(&rows)) {
        if (store_is_held(store, rows_int(&rows, 1))) continue;
        text_copy(id, sizeof id, rows_text(&rows, 0));
        *freed_bytes = rows_int(&rows, 2);
    }
    return rows_end(&rows, err) && (!*id || store_remove_track(store, id, err));
}

/* First go timelines whose songs have gone, then songs, then the timelines of the songs that must stay. */
bool store_evict_one(Store *store, bool spares_newest, int64_t *freed_bytes, Error *err)
{
    return drop_analysis(store, DROP_OLDEST_ANALYSIS("NOT " HAS_TRACK), freed_bytes, err) &&
           (*freed_bytes >= 0 || drop_track(store, spares_newest, freed_bytes, err)) &&
           (*freed_bytes >= 0 ||
            drop_analysis(store,
                          DROP_OLDEST_ANALYSIS("NOT " HAS_UPLOAD
                                               " AND rowid < (SELECT max(rowid) FROM " ANALYSES
                                               " WHERE NOT " HAS_UPLOAD ")"),
                          freed_bytes, err));
}

/* The newest song and the newest timeline always stay, so that a client who was told to ask again finds them,
 * however small the cache. */
bool store_enforce_limits(Store *store, Error *err)
{
    StoreUsage usage;
    if (!store_record_uses(store, err) || !store_refresh_usage(store, &usage, err)) return false;
    for (int64_t freed = 0; freed >= 0 && usage.cached_bytes > store->opts.cache_bytes;
         usage.cached_bytes -= freed)
        if (!store_evict_one(store, true, &freed, err)) return false;
    /* Lowering the limit below what is kept, as to 0, only refuses new uploads. */
    if (store->kept_upload_bytes > store->opts.upload_bytes) return true;
    for (int64_t freed = 0; freed >= 0 && usage.upload_bytes > store->opts.upload_bytes;
         usage.upload_bytes -= freed)
        if (!drop_analysis(store, DROP_OLDEST_ANALYSIS(HAS_UPLOAD), &freed, err)) return false;
    return true;
}
