/* embed.h: builds a file into the program. */
#pragma once

#include <stddef.h>

/* At file scope, on one line and with a literal path from the repository's root, which is how the Makefile
 * learns of the dependency. Defines `name`: the bytes, 64-byte aligned and followed by a NUL. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.balign 64\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n" \
            ".byte 0\n.popsection");                                                               \
    extern const char name##_end[] __attribute__((visibility("hidden")));                          \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT(bugprone-macro-parentheses) */

/* Without the NUL. */
#define EMBED_SIZE(name) ((size_t)(name##_end - (name)))
