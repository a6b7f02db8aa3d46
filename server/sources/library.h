/* library.h: what the library offers beyond the source interface. */
#pragma once

#include "server/sources/indexer.h"

/* `self` is what source_library opened. NULL when it was opened only to be checked. */
Indexer *library_indexer(void *self);
