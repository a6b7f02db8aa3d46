/* cancel.h: a flag that any thread may raise to ask long work to give up. Zeroed means not raised. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool raised;
} Cancel;

static inline void cancel_request(Cancel *cancel)
{
    atomic_store(&cancel->raised, true);
}

/* NULL is never cancelled. */
static inline bool cancel_requested(const Cancel *cancel)
{
    return cancel && atomic_load(&cancel->raised);
}
