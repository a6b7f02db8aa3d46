/* worker.h: how a worker ends its work. */
#pragma once

#include "client/platform/work.h"

/* Keeps the work open when its `run` returns true. */
void worker_defer_end(void);
/* An error with no code is success. Borrows both. */
void worker_end(const Error *error, const ByteList *output);
