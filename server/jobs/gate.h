/* gate.h: lets a few threads in at once: first those that a player waits for, then the rest in turn. */
#pragma once

#include <pthread.h>

#include "common/base/cancel.h"
#include "common/base/list.h"

/* Who wants a piece of work. Any thread may change it; call gate_wake afterwards. */
typedef struct {
    atomic_int waiting_players;
    Cancel cancel;
} Demand;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int places, player_places; /* the second are in addition, and for players only */
    int inside;
    LIST(const Demand *const *) line;
} Gate;

void gate_init(Gate *gate, int places, int player_places);
void gate_release(Gate *gate);
/* False if cancelled first. */
bool gate_enter(Gate *gate, const Demand *demand);
void gate_leave(Gate *gate);
void gate_wake(Gate *gate);
size_t gate_line_length(Gate *gate);
