/* library.h: what the library offers beyond the source interface. `self` is what source_library opened. */
#pragma once

#include "server/sources/sources.h"

LibraryState library_state(void *self);
/* True until the first scan since opening has ended. */
bool library_is_new(void *self);
/* Waits for the first scan, so that a search just after starting finds a small library whole. It does not
 * wait once that scan has proved to be a long one. */
void library_await(void *self, int64_t deadline_us, const Cancel *cancel);
