/* scratch.h: cmocka, and a folder that lasts for one test. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The test runs with an empty folder as its working folder. */
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

void write_text_file(const char *path, const char *text);
void assert_file_holds(const char *path, const char *text);
void assert_text_has(const char *text, const char *part);
/* Frees `text`. */
void assert_new_text(char *text, const char *wanted);
