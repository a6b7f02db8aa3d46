/* libc_gaps.h: what the shared code uses and Emscripten's C library lacks. Every file is compiled with it. */
#pragma once

#include <errno.h>
#include <libgen.h> /* before its basename is replaced */
#include <stdlib.h>
#include <string.h>

#define reallocarray browser_reallocarray
static inline void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes = 0;
    return __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(block, bytes);
}

/* GNU's, which leaves the path unchanged. */
#define basename browser_basename
static inline char *basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (char *)(slash ? slash + 1 : path);
}

/* There is no other thread to wait for. */
#define pthread_cond_clockwait(condition, lock, clock, deadline) \
    ((void)(condition), (void)(lock), (void)(deadline), ETIMEDOUT)
