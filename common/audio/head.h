/* head.h: what a file's first bytes say about reading it front to back. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MP4, WAV and AIFF may describe their sound after it. True for these unless the description is seen first.
 */
bool head_needs_seeking(const uint8_t *head, size_t size);
