#include "server/store/opus_copies.h"

#include "common/base/text.h"
#include "server/store/internal.h"

char *store_name_opus(const StoredTrack *original)
{
    return text_format(OPUS_COPY_PREFIX "%s", original->sha256);
}

bool store_commit_opus(Store *store, const StoredTrack *original, const StoredTrack *copy, Error *err)
{
    char *name = store_name_opus(original);
    LockedDatabase *writer = store_take_writer(store);
    bool ok = store_record_uses(store, err) &&
              DATABASE_RUN(
                  writer->db, err,
                  "INSERT OR REPLACE INTO tracks"
                  " (id, title, artist, album, duration, audio_id, size, sha256, is_upload, use_order)"
                  " SELECT ?, '', '', '', 0, ?, ?, ?, 0, " NEXT_USE_ORDER " FROM tracks WHERE audio_id = ?",
                  sql_text(name), sql_int(copy->audio_id), sql_int(copy->size_bytes), sql_text(copy->sha256),
                  sql_int(original->audio_id)) &&
              store_enforce_limits(store, err);
    free(name);
    return store_finish(store, writer, ok, err);
}
