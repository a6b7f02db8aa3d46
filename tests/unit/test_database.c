#include "tests/unit/support/scratch.h"

#include "common/base/database.h"

static const char *const migrations[] = {
    "CREATE TABLE songs (title TEXT NOT NULL)",
    "ALTER TABLE songs ADD COLUMN plays INTEGER NOT NULL DEFAULT 7",
    "CREATE TABLE half_done (x); this is not SQL",
};

static Database *open_version(size_t version, Error *err)
{
    return database_open(
        &(DatabaseOpts){.path = "test.db", .migrations = migrations, .migration_count = version}, err);
}

static int64_t number(Database *db, const char *sql)
{
    Rows rows = database_query(db, sql, NULL, 0);
    assert_true(rows_next(&rows));
    int64_t value = rows_int(&rows, 0);
    assert_true(rows_end(&rows, NULL));
    return value;
}

static void migrations_keep_data_and_a_newer_file_is_refused(void **state)
{
    (void)state;
    Error err;
    Database *db = open_version(1, &err);
    assert_true(DATABASE_RUN(db, &err, "INSERT INTO songs VALUES (?)", sql_text("'); DROP TABLE songs; --")));
    database_close(db);

    assert_null(open_version(3, &err));
    db = open_version(2, &err);
    assert_int_equal(number(db, "SELECT plays FROM songs WHERE title LIKE '%DROP%'"), 7);
    assert_int_equal(number(db, "SELECT count(*) FROM sqlite_schema"), 1);
    database_close(db);

    assert_null(open_version(1, &err));
    assert_int_equal(err.code, ERROR_VERSION);
    assert_text_has(err.msg, "test.db");
}

static void a_failed_transaction_changes_nothing(void **state)
{
    (void)state;
    Error err;
    Database *db = open_version(1, &err);
    bool ok = database_begin(db, &err) &&
              DATABASE_RUN(db, &err, "INSERT INTO songs VALUES (?)", sql_text("One")) &&
              DATABASE_RUN(db, &err, "INSERT INTO songs VALUES (?)", sql_text(NULL));
    assert_false(database_finish(db, ok, &err));
    assert_text_has(err.msg, "NOT NULL");
    assert_int_equal(number(db, "SELECT count(*) FROM songs"), 0);
    database_close(db);
}

static void a_file_that_is_no_database_is_called_damaged(void **state)
{
    (void)state;
    Error err;
    write_text_file("test.db", "These words are long enough to be taken for the header of a database.");
    assert_null(open_version(1, &err));
    assert_int_equal(err.code, ERROR_DAMAGED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(migrations_keep_data_and_a_newer_file_is_refused),
        scratch_test(a_failed_transaction_changes_nothing),
        scratch_test(a_file_that_is_no_database_is_called_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
