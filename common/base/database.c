#include "common/base/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/list.h"
#include "common/base/text.h"

enum { BUSY_TIMEOUT_MS = 10000 };

struct Database {
    sqlite3 *handle;
    char *path;
    size_t version;
    int step_errno;            /* SQLite forgets the cause when it is the commit that fails */
    LIST(sqlite3_stmt *) idle; /* compiled, and not running */
};

static bool fail(Database *db, int status, Error *err)
{
    int cause = db->step_errno ? db->step_errno : sqlite3_system_errno(db->handle);
    db->step_errno = 0;
    bool is_io = status == SQLITE_IOERR || status == SQLITE_CANTOPEN;
    if (status == SQLITE_FULL || (is_io && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)))
        return error_set(err, ERROR_NO_SPACE, "no room on the disk for %s", db->path);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        return error_set(err, ERROR_DAMAGED, "the database %s is damaged", db->path);
    if (status == SQLITE_READONLY) return error_set(err, ERROR_IO, "the database %s is read-only", db->path);
    const char *words = is_io && cause ? strerror(cause) : sqlite3_errmsg(db->handle);
    return error_set(err, ERROR_IO, "database %s: %s", db->path, words);
}

static bool read_version(Database *db, size_t known, size_t *version, Error *err)
{
    Rows rows = database_query(db, "PRAGMA user_version", NULL, 0);
    *version = rows_next(&rows) ? (size_t)rows_int(&rows, 0) : 0;
    if (!rows_end(&rows, err)) return false;
    return *version <= known ||
           error_set(err, ERROR_VERSION,
                     "%s was written by a newer Tactus (format %zu; this one reads up to %zu)", db->path,
                     *version, known);
}

static bool migrate(Database *db, const DatabaseOpts *opts, Error *err)
{
    size_t version = 0;
    /* Read again inside the transaction: another process may have just done the work. */
    bool ok = database_begin(db, err) && read_version(db, opts->migration_count, &version, err);
    for (; ok && version < opts->migration_count; version++)
        ok = database_script(db, opts->migrations[version], err);
    char pragma[64];
    snprintf(pragma, sizeof pragma, "PRAGMA user_version = %zu", version);
    return database_finish(db, ok && database_script(db, pragma, err), err);
}

/* Changing the journal ignores the busy timeout, so two first starts at once must take turns here. */
static bool enter_wal_mode(Database *db, Error *err)
{
    enum { PAUSE_MS = 10 };
    int status = SQLITE_BUSY;
    for (int waited_ms = 0; status == SQLITE_BUSY && waited_ms < BUSY_TIMEOUT_MS; waited_ms += PAUSE_MS) {
        if (waited_ms) sqlite3_sleep(PAUSE_MS);
        status = sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    }
    return status == SQLITE_OK || fail(db, status, err);
}

static bool prepare_file(Database *db, const DatabaseOpts *opts, Error *err)
{
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    if (opts->tolerates_damage && !database_script(db, "PRAGMA writable_schema = ON", err)) return false;
    if (!database_script(db, "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL", err)) return false;
    if (!read_version(db, opts->migration_count, &db->version, err)) return false;
    if (opts->setup_sql && !database_script(db, opts->setup_sql, err)) return false;
    if (opts->read_only) return true;
    return enter_wal_mode(db, err) && (db->version == opts->migration_count || migrate(db, opts, err));
}

Database *database_open(const DatabaseOpts *opts, Error *err)
{
    Database *db = NEW(Database);
    db->path = text_duplicate(opts->path);
    /* Not by open and close, which would drop the locks that this process holds on the file. */
    if (!opts->read_only && !text_equal(opts->path, ":memory:")) mknod(opts->path, S_IFREG | 0600, 0);
    int flags = opts->read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    int status = sqlite3_open_v2(opts->path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK ? prepare_file(db, opts, err) : fail(db, status, err)) return db;
    database_close(db);
    return NULL;
}

void database_close(Database *db)
{
    if (!db) return;
    LIST_EACH(statement, &db->idle) sqlite3_finalize(*statement);
    LIST_RELEASE(&db->idle);
    sqlite3_close(db->handle);
    free(db->path);
    free(db);
}

void database_remove(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", ""};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        char *file = text_format("%s%s", path, suffixes[i]);
        unlink(file);
        free(file);
    }
}

struct sqlite3 *database_handle(Database *db)
{
    return db->handle;
}

size_t database_version(const Database *db)
{
    return db->version;
}

bool database_copy(Database *db, const char *to_path, Error *err)
{
    if (!DATABASE_RUN(db, err, "VACUUM INTO ?", sql_text(to_path))) return false;
    int fd = open(to_path, O_RDONLY | O_CLOEXEC); /* SQLite leaves such a copy unsynchronised */
    bool ok = (fd >= 0 && fsync(fd) == 0) || error_set_errno(err, "cannot write %s", to_path);
    if (fd >= 0) close(fd);
    return ok;
}

SqlValue sql_int(int64_t value)
{
    return (SqlValue){.kind = SQL_INT, .integer = value};
}

SqlValue sql_real(double value)
{
    return (SqlValue){.kind = SQL_REAL, .real = value};
}

SqlValue sql_text(const char *text)
{
    return (SqlValue){.kind = text ? SQL_TEXT : SQL_NULL, .bytes = text, .size = text ? strlen(text) : 0};
}

SqlValue sql_blob(const void *bytes, size_t size)
{
    return (SqlValue){.kind = bytes ? SQL_BLOB : SQL_NULL, .bytes = bytes, .size = size};
}

static int bind_value(sqlite3_stmt *statement, int place, const SqlValue *value)
{
    switch (value->kind) {
    case SQL_INT: return sqlite3_bind_int64(statement, place, value->integer);
    case SQL_REAL: return sqlite3_bind_double(statement, place, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text64(statement, place, value->bytes, value->size, SQLITE_STATIC, SQLITE_UTF8);
    case SQL_BLOB: return sqlite3_bind_blob64(statement, place, value->bytes, value->size, SQLITE_STATIC);
    default: return sqlite3_bind_null(statement, place);
    }
}

static int take_statement(Database *db, const char *sql, sqlite3_stmt **out)
{
    LIST_EACH(statement, &db->idle) {
        if (strcmp(sqlite3_sql(*statement), sql) != 0) continue;
        *out = *statement;
        *statement = db->idle.items[--db->idle.count];
        return SQLITE_OK;
    }
    return sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, out, NULL);
}

Rows database_query(Database *db, const char *sql, const SqlValue *values, size_t count)
{
    Rows rows = {.db = db};
    rows.status = take_statement(db, sql, &rows.statement);
    for (size_t i = 0; i < count && rows.status == SQLITE_OK; i++)
        rows.status = bind_value(rows.statement, (int)i + 1, &values[i]);
    return rows;
}

bool rows_next(Rows *rows)
{
    if (rows->status != SQLITE_OK && rows->status != SQLITE_ROW) return false;
    errno = 0;
    rows->status = sqlite3_step(rows->statement);
    if (rows->status == SQLITE_IOERR) rows->db->step_errno = errno;
    return rows->status == SQLITE_ROW;
}

bool rows_end(Rows *rows, Error *err)
{
    int status = rows->status == SQLITE_ROW || rows->status == SQLITE_DONE ? SQLITE_OK : rows->status;
    if (rows->statement) {
        /* A write that is ended early commits here, and may fail here. */
        int ending = sqlite3_reset(rows->statement);
        if (status == SQLITE_OK) status = ending;
        sqlite3_clear_bindings(rows->statement);
        LIST_PUSH(&rows->db->idle, rows->statement);
        rows->statement = NULL;
    }
    return status == SQLITE_OK || fail(rows->db, status, err);
}

int64_t rows_int(const Rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

double rows_real(const Rows *rows, int column)
{
    return sqlite3_column_double(rows->statement, column);
}

const char *rows_text(const Rows *rows, int column)
{
    const char *text = (const char *)sqlite3_column_text(rows->statement, column);
    return text ? text : "";
}

const void *rows_blob(const Rows *rows, int column, size_t *size)
{
    const void *bytes = sqlite3_column_blob(rows->statement, column);
    *size = (size_t)sqlite3_column_bytes(rows->statement, column);
    return bytes ? bytes : "";
}

SqlValue rows_value(const Rows *rows, int column)
{
    int type = sqlite3_column_type(rows->statement, column);
    if (type == SQLITE_INTEGER) return sql_int(rows_int(rows, column));
    if (type == SQLITE_FLOAT) return sql_real(rows_real(rows, column));
    if (type == SQLITE_NULL) return sql_text(NULL);
    SqlValue value = {.kind = type == SQLITE_TEXT ? SQL_TEXT : SQL_BLOB};
    value.bytes = rows_blob(rows, column, &value.size);
    return value;
}

bool database_run(Database *db, const char *sql, const SqlValue *values, size_t count, Error *err)
{
    Rows rows = database_query(db, sql, values, count);
    while (rows_next(&rows)) continue;
    return rows_end(&rows, err);
}

bool database_script(Database *db, const char *sql, Error *err)
{
    int status = sqlite3_exec(db->handle, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || fail(db, status, err);
}

int64_t database_last_id(Database *db)
{
    return sqlite3_last_insert_rowid(db->handle);
}

int64_t database_changes(Database *db)
{
    return sqlite3_changes64(db->handle);
}

bool database_begin(Database *db, Error *err)
{
    return database_run(db, "BEGIN IMMEDIATE", NULL, 0, err);
}

bool database_finish(Database *db, bool ok, Error *err)
{
    if (ok && database_run(db, "COMMIT", NULL, 0, err)) return true;
    if (!sqlite3_get_autocommit(db->handle)) database_script(db, "ROLLBACK", NULL);
    return false;
}
