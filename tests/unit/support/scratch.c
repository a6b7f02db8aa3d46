#include "tests/unit/support/scratch.h"

#include <unistd.h>

#include "common/base/files.h"
#include "common/base/text.h"

int scratch_enter(void **state)
{
    char *folder = *state = text_duplicate("/tmp/tactus-test-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int scratch_leave(void **state)
{
    bool removed = chdir("/") == 0 && files_remove_tree(*state, NULL);
    free(*state);
    return removed ? 0 : -1;
}

void write_text_file(const char *path, const char *text)
{
    assert_true(files_write_atomic(path, text, strlen(text), 0644, NULL));
}

void assert_file_holds(const char *path, const char *text)
{
    assert_new_text(files_read(path, SIZE_MAX, NULL, NULL), text);
}

void assert_text_has(const char *text, const char *part)
{
    if (!strstr(text, part)) fail_msg("\"%s\" does not contain \"%s\"", text, part);
}

void assert_new_text(char *text, const char *wanted)
{
    assert_non_null(text);
    assert_string_equal(text, wanted);
    free(text);
}
