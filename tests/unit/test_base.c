#include <signal.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/json_writer.h"
#include "common/base/log.h"
#include "common/base/process.h"
#include "common/base/text.h"
#include "tests/unit/support/scratch.h"

static Error err;

static void text_is_cut_between_characters_and_repaired(void **state)
{
    (void)state;
    char small[6];
    text_copy(small, sizeof small, "夜夜");
    assert_string_equal(small, "夜");
    assert_new_text(text_valid("a\xFF\xC3z"), "a\uFFFD\uFFFDz");
}

static void folding_ignores_case_accents_and_width(void **state)
{
    (void)state;
    assert_new_text(text_fold("MOTÖRHEAD Straße ＡＢ"), "motorhead strasse ab");
    assert_new_text(text_fold("Beyonce\u0301 사이렌 夜"), "beyonce 사이렌 夜");
}

static void a_swap_is_one_typo(void **state)
{
    (void)state;
    assert_int_equal(text_distance("tunnel", "tunenl"), 1);
    assert_int_equal(text_distance("kitten", "sitting"), 3);
    assert_int_equal(text_distance("", "abc"), 3);
}

static void a_long_context_keeps_the_cause(void **state)
{
    (void)state;
    error_fill(&err, ERROR_NOT_AUDIO, "no audio stream");
    error_prefix(&err, "reading %02000d", 0);
    assert_true(text_ends_with(err.msg, ": no audio stream"));
    assert_int_equal(error_code_from_name(error_code_name(err.code)), ERROR_NOT_AUDIO);
}

static void json_numbers_are_short_and_exact(void **state)
{
    (void)state;
    char *text = NULL;
    size_t size = 0;
    JsonWriter json = {.out = open_memstream(&text, &size)};
    json_write_floats(&json, "n", (float[]){0, 1, 0.05F, -9.1F, -0.0001F, 123.4567F, 0.9996F}, 7, 3);
    json_write_text(&json, "t", "\"\n\xFF");
    fclose(json.out);
    assert_new_text(text, "\"n\":[0.0,1.0,0.05,-9.1,0.0,123.457,1.0],\"t\":\"\\\"\\n\uFFFD\"");
}

static void reading_stops_at_the_limit(void **state)
{
    (void)state;
    assert_null(files_read("/dev/zero", 1000, NULL, &err));
    assert_int_equal(err.code, ERROR_TOO_LARGE);
    write_text_file("a/b/c", "12345");
    assert_new_text(files_read("a/b/c", 5, NULL, &err), "12345");
    assert_false(files_write_atomic("a/b/c/d", "", 0, 0600, &err));
    assert_text_has(err.msg, "cannot make the folder a/b/c");
}

static void a_title_cannot_forge_a_log_line(void **state)
{
    (void)state;
    FILE *real = stderr;
    char *text = NULL;
    size_t size = 0;
    stderr = open_memstream(&text, &size);
    log_fields(LOG_LEVEL_WARN, "one\ntwo\033", "title", "a\"\nb", NULL);
    log_debug("not shown");
    fclose(stderr);
    stderr = real;
    assert_true(text_ends_with(text, "Z warn  one\\x0atwo\\x1b title=\"a\\\"\\nb\"\n"));
    free(text);
}

static void a_child_gets_its_words_and_variables_unchanged(void **state)
{
    (void)state;
    Process child;
    ProcessOpts opts = {
        .argv = (const char *[]){"sh", "-c", "printf '%s %s' \"$HOME\" \"$0\"; exit 7", "$(x); y", NULL},
        .variables = (const char *[]){"HOME=there", NULL},
        .output = STREAM_PIPE};
    assert_true(process_start(&child, &opts, &err));
    char printed[32] = "";
    assert_true(read(child.output_fd, printed, sizeof printed - 1) > 0);
    assert_string_equal(printed, "there $(x); y");
    assert_int_equal(process_wait(&child), 7);
    assert_false(
        process_start(&child, &(ProcessOpts){.argv = (const char *[]){"no-such-program", NULL}}, &err));
    assert_int_equal(err.code, ERROR_NOT_FOUND);
}

static void stopping_a_child_ends_what_it_started(void **state)
{
    (void)state;
    Process child;
    ProcessOpts opts = {.argv = (const char *[]){"sh", "-c", "sleep 600 & echo; wait", NULL},
                        .output = STREAM_PIPE};
    assert_true(process_start(&child, &opts, &err));
    char byte;
    assert_int_equal(read(child.output_fd, &byte, 1), 1);
    process_signal(&child, SIGTERM);
    assert_int_equal(read(child.output_fd, &byte, 1), 0); /* sleep held the pipe open too */
    assert_int_equal(process_wait(&child), -SIGTERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_cut_between_characters_and_repaired),
        cmocka_unit_test(folding_ignores_case_accents_and_width),
        cmocka_unit_test(a_swap_is_one_typo),
        cmocka_unit_test(a_long_context_keeps_the_cause),
        cmocka_unit_test(json_numbers_are_short_and_exact),
        scratch_test(reading_stops_at_the_limit),
        cmocka_unit_test(a_title_cannot_forge_a_log_line),
        cmocka_unit_test(a_child_gets_its_words_and_variables_unchanged),
        cmocka_unit_test(stopping_a_child_ends_what_it_started),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
