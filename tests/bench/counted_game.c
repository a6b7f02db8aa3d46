/* The game, with a note of every allocation. At exit it prints, for each, the time and the file of the code
 * that asked. */
#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/app/app.h"
#include "common/base/clock.h"

enum { MOST_NOTES = 1 << 22 };

typedef struct {
    int64_t clock_us;
    void *caller;
} Note;

static Note notes[MOST_NOTES];
static atomic_size_t note_count;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

static void *noted(void *block, void *caller)
{
    size_t index = note_count++;
    if (index < MOST_NOTES) notes[index] = (Note){clock_now_us(), caller};
    return block;
}

void *malloc(size_t size)
{
    return noted(__libc_malloc(size), __builtin_return_address(0));
}

void *calloc(size_t count, size_t size)
{
    return noted(__libc_calloc(count, size), __builtin_return_address(0));
}

void *realloc(void *block, size_t size)
{
    return noted(__libc_realloc(block, size), __builtin_return_address(0));
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

int main(int argc, char **argv)
{
    int status = app_main(argc, argv);
    size_t count = note_count;
    if (count > MOST_NOTES) return 1;
    for (const Note *note = notes; note < notes + count; note++) {
        struct link_map *file = NULL;
        struct dl_find_object found;
        if (_dl_find_object(note->caller, &found) == 0) file = found.dlfo_link_map;
        printf("%lld %s\n", (long long)note->clock_us,
               !file             ? "unknown"
               : file->l_name[0] ? file->l_name
                                 : "tactus");
    }
    return status;
}
