#include "client/store/statements.h"

#include "client/platform/storage.h"
#include "common/base/log.h"
#include "common/base/text.h"

bool store_write(Database *db, bool (*change)(Database *db, void *context, Error *err), void *context,
                 Error *err)
{
    for (Error why; !(database_begin(db, &why) && database_finish(db, change(db, context, &why), &why));)
        if (why.code != ERROR_NO_SPACE || !storage_make_room(ROOM_FOR_SCORES))
            return error_set(err, why.code, "%s", why.msg);
    return true;
}

typedef struct {
    const char *sql;
    const SqlValue *values;
    size_t count;
} Statement;

static bool run_statement(Database *db, void *context, Error *err)
{
    const Statement *statement = context;
    return database_run(db, statement->sql, statement->values, statement->count, err);
}

bool store_run(Database *db, const char *sql, const SqlValue *values, size_t count, Error *err)
{
    return store_write(db, run_statement, &(Statement){sql, values, count}, err);
}

void store_end_read(Rows *rows)
{
    Error error;
    if (!rows_end(rows, &error)) log_warn("%s", error.msg);
}

char *store_read_text(Rows rows)
{
    char *text = rows_next(&rows) ? text_duplicate(rows_text(&rows, 0)) : NULL;
    store_end_read(&rows);
    return text;
}
