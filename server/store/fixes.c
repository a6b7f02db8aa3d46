/* The beat fixes that players share. */
#include "server/store/board_rows.h"

#include "common/base/text.h"

enum { MOST_FIXES_A_PLAYER = 10000 };

bool store_add_fix(Database *db, const char *recording, int64_t player_id, const char *fix, Error *err)
{
    return DATABASE_RUN(db, err, "INSERT OR IGNORE INTO fixes VALUES (?, ?, ?)", sql_text(recording),
                        sql_int(player_id), sql_text(fix)) &&
           DATABASE_RUN(
               db, err,
               "DELETE FROM fixes WHERE rowid IN"
               " (SELECT rowid FROM fixes WHERE player_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
               sql_int(player_id), sql_int(MOST_FIXES_A_PLAYER));
}

bool store_share_fix(Store *store, const char *recording, int64_t player_id, const char *fix, Error *err)
{
    Database *db = store->writer.db;
    bool ok = store_begin_lasting(store, sizeof(SharedFix), err) &&
              DATABASE_RUN(db, err, "DELETE FROM fixes WHERE recording = ? AND player_id = ?",
                           sql_text(recording), sql_int(player_id)) &&
              (!*fix || store_add_fix(db, recording, player_id, fix, err));
    return store_end_lasting(store, ok, err);
}

bool store_shared_fixes(Store *store, const char *recording, SharedFixes *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows = DATABASE_QUERY(reader->db,
                               "SELECT fix, name, id FROM fixes JOIN players ON id = player_id"
                               " WHERE recording = ? WINDOW same AS (PARTITION BY fix)"
                               " ORDER BY count(*) OVER same DESC, min(fixes.rowid) OVER same, fixes.rowid",
                               sql_text(recording));
    while (rows_next(&rows)) {
        SharedFix shared = {.player_id = rows_int(&rows, 2)};
        text_copy(shared.fix, sizeof shared.fix, rows_text(&rows, 0));
        text_copy(shared.player, sizeof shared.player, rows_text(&rows, 1));
        LIST_PUSH(out, shared);
    }
    return store_finish(store, reader, rows_end(&rows, err), err);
}
