#include "common/base/memory.h"

#include <stdio.h>
#include <string.h>

#include "common/base/maths.h"

enum { SIMD_ALIGNMENT = 64 };

void *memory_require(void *block)
{
    if (block) return block;
    fputs("out of memory\n", stderr);
    abort();
}

void *memory_alloc(size_t count, size_t size)
{
    return memory_require(calloc(MAX(count, 1), size));
}

void *memory_alloc_aligned(size_t count, size_t size)
{
    size_t bytes = 0;
    void *block = NULL;
    if (__builtin_mul_overflow(MAX(count, 1), size, &bytes) || posix_memalign(&block, SIMD_ALIGNMENT, bytes))
        block = NULL;
    return memset(memory_require(block), 0, bytes);
}

void *memory_copy(const void *from, size_t size)
{
    void *block = memory_require(malloc(MAX(size, 1)));
    return size ? memcpy(block, from, size) : block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_require(reallocarray(block, MAX(count, 1), size));
}
