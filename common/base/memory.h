/* memory.h: allocation that ends the program when memory is out. Sizes that come from outside are
 * checked against their limits first, so no caller has a use for NULL. Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define MEMORY_FRESH __attribute__((malloc, returns_nonnull, warn_unused_result))

/* Zeroed. */
void *memory_alloc(size_t count, size_t size) MEMORY_FRESH;
/* Zeroed, on a 64-byte boundary, for SIMD. */
void *memory_alloc_aligned(size_t count, size_t size) MEMORY_FRESH;
void *memory_copy(const void *from, size_t size) MEMORY_FRESH;
/* Added bytes are not zeroed. */
void *memory_resize(void *block, size_t count, size_t size)
    __attribute__((returns_nonnull, warn_unused_result));
/* For what a library allocated: returns `block`, or ends the program if it is NULL. */
void *memory_require(void *block) __attribute__((returns_nonnull));

#define NEW(Type) ((Type *)memory_alloc(1, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_alloc(count, sizeof(Type)))
