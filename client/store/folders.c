#include "client/store/folders.h"

#include "client/store/statements.h"
#include "common/base/text.h"

typedef struct {
    const char *path;
    bool wanted;
} FolderChange;

TextList folders_stored(PlayerStore *store)
{
    TextList paths = {0};
    Rows rows = database_query(store, "SELECT path FROM music_folders ORDER BY rowid", NULL, 0);
    while (rows_next(&rows)) LIST_PUSH(&paths, text_duplicate(rows_text(&rows, 0)));
    store_end_read(&rows);
    return paths;
}

static bool change_folder(Database *db, void *context, Error *err)
{
    const FolderChange *change = context;
    return DATABASE_RUN(db, err,
                        change->wanted ? "INSERT OR IGNORE INTO music_folders VALUES (?)"
                                       : "DELETE FROM music_folders WHERE path = ?",
                        sql_text(change->path));
}

bool folders_store(PlayerStore *store, const char *path, bool wanted, Error *err)
{
    return store_write(store, change_folder, &(FolderChange){path, wanted}, err);
}
