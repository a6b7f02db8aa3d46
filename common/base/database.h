/* database.h: an SQLite file with numbered migrations, and statements that only take bound values.
 *
 *     Rows rows = DATABASE_QUERY(db, "SELECT title FROM tracks WHERE size > ?", sql_int(size));
 *     while (rows_next(&rows)) puts(rows_text(&rows, 0));
 *     return rows_end(&rows, err);
 *
 * Failures are ERROR_NO_SPACE (full disk), ERROR_DAMAGED (damaged file), ERROR_VERSION (written
 * by a newer version) or ERROR_IO, and their messages name the file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

typedef struct Database Database; /* one connection, used by one thread at a time */

typedef struct {
    const char *path; /* or ":memory:". A new file is readable by its owner only. */
    /* Entry N is the SQL that takes the schema from version N to N + 1. Only ever append. */
    const char *const *migrations;
    size_t migration_count;
    const char *setup_sql; /* may be NULL; pragmas, run before anything is written */
    bool read_only;        /* the file must exist, and is not migrated */
    bool tolerates_damage; /* opens a file that is cut short, or whose schema is partly damaged */
} DatabaseOpts;

/* In WAL mode: a commit survives a kill, and readers never wait. The caller owns the result. */
Database *database_open(const DatabaseOpts *opts, Error *err);
void database_close(Database *db);             /* accepts NULL */
struct sqlite3 *database_handle(Database *db); /* for what this header lacks */

/* Deletes a file that is closed, with its journal. */
void database_remove(const char *path);

/* The file's version when it was opened, before any migration. */
size_t database_version(const Database *db);
/* A consistent copy of the file, on the disk itself, at a path that does not exist yet. */
bool database_copy(Database *db, const char *to_path, Error *err);

/* Text and blobs are borrowed until the statement ends. */
typedef struct {
    enum { SQL_NULL, SQL_INT, SQL_REAL, SQL_TEXT, SQL_BLOB } kind;
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} SqlValue;

SqlValue sql_int(int64_t value);
SqlValue sql_real(double value);
SqlValue sql_text(const char *text);               /* NULL gives NULL */
SqlValue sql_blob(const void *bytes, size_t size); /* NULL gives NULL */

/* A running statement. A failure at any point ends the rows, and rows_end reports it. */
typedef struct {
    Database *db;
    struct sqlite3_stmt *statement;
    int status;
} Rows;

/* sql is one statement, and is compiled once for each connection. Always call rows_end. */
Rows database_query(Database *db, const char *sql, const SqlValue *values, size_t count);
bool rows_next(Rows *rows);
bool rows_end(Rows *rows, Error *err);

/* Columns count from 0. Text and blobs are borrowed until the next row; NULL text reads as "". */
int64_t rows_int(const Rows *rows, int column);
double rows_real(const Rows *rows, int column);
const char *rows_text(const Rows *rows, int column);
const void *rows_blob(const Rows *rows, int column, size_t *size);
SqlValue rows_value(const Rows *rows, int column); /* of whatever kind it is */

/* Runs one statement to its end. */
bool database_run(Database *db, const char *sql, const SqlValue *values, size_t count, Error *err);
/* Runs any number of statements that take no values. */
bool database_script(Database *db, const char *sql, Error *err);

#define SQL_VALUES(...) (const SqlValue[]){__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)
#define DATABASE_QUERY(db, sql, ...) database_query(db, sql, SQL_VALUES(__VA_ARGS__))
#define DATABASE_RUN(db, err, sql, ...) database_run(db, sql, SQL_VALUES(__VA_ARGS__), err)

int64_t database_last_id(Database *db);
int64_t database_changes(Database *db);

bool database_begin(Database *db, Error *err);
/* Commits when ok, else rolls back and leaves *err alone. True when committed. */
bool database_finish(Database *db, bool ok, Error *err);
