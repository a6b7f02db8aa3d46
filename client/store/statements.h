/* statements.h: how the files of this folder read and write the database. */
#pragma once

#include "common/base/database.h"

/* Runs `change` in a transaction, and again for as long as the disk is full and room can be made. */
bool store_write(Database *db, bool (*change)(Database *db, void *context, Error *err), void *context,
                 Error *err);
/* The same for one statement. */
bool store_run(Database *db, const char *sql, const SqlValue *values, size_t count, Error *err);
#define STORE_RUN(db, err, sql, ...) store_run(db, sql, SQL_VALUES(__VA_ARGS__), err)
/* Logs a failure. */
void store_end_read(Rows *rows);
/* The first column of the first row, which the caller frees; or NULL. */
char *store_read_text(Rows rows);
