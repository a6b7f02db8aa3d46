#include "client/store/outbox.h"

#include "client/store/statements.h"
#include "common/base/text.h"

bool outbox_add(PlayerStore *store, const char *player, UnsentRun *run, Error *err)
{
    if (!STORE_RUN(store, err, "INSERT INTO outbox (player, track_id, title, replay) VALUES (?, ?, ?, ?)",
                   sql_text(player), sql_text(run->track_id), sql_text(run->title), sql_text(run->replay)))
        return false;
    run->id = database_last_id(store);
    return true;
}

int outbox_count(PlayerStore *store, const char *player)
{
    Rows rows = DATABASE_QUERY(store, "SELECT count(*) FROM outbox WHERE player = ?", sql_text(player));
    int count = rows_next(&rows) ? (int)rows_int(&rows, 0) : 0;
    store_end_read(&rows);
    return count;
}

UnsentRun outbox_next(PlayerStore *store, const char *player, int64_t after_id)
{
    UnsentRun run = {0};
    Rows rows = DATABASE_QUERY(store,
                               "SELECT id, track_id, title, replay FROM outbox WHERE id ="
                               " (SELECT id FROM outbox WHERE player = ? ORDER BY id <= ?, id)",
                               sql_text(player), sql_int(after_id));
    if (rows_next(&rows)) {
        run.id = rows_int(&rows, 0);
        text_copy(run.track_id, sizeof run.track_id, rows_text(&rows, 1));
        text_copy(run.title, sizeof run.title, rows_text(&rows, 2));
        run.replay = text_duplicate(rows_text(&rows, 3));
    }
    store_end_read(&rows);
    return run;
}

bool outbox_remove(PlayerStore *store, int64_t id, Error *err)
{
    return STORE_RUN(store, err, "DELETE FROM outbox WHERE id = ?", sql_int(id));
}
