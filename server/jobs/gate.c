#include "server/jobs/gate.h"

void gate_init(Gate *gate, int places, int player_places)
{
    *gate = (Gate){.places = places, .player_places = player_places};
    pthread_mutex_init(&gate->lock, NULL);
    pthread_cond_init(&gate->changed, NULL);
}

void gate_release(Gate *gate)
{
    LIST_RELEASE(&gate->line);
}

/* The place in the line of whoever may go in now, or its length if nobody may. */
static size_t next_in(const Gate *gate)
{
    if (gate->inside >= gate->places + gate->player_places) return gate->line.count;
    for (size_t place = 0; place < gate->line.count; place++)
        if ((*gate->line.items[place])->waiting_players > 0) return place;
    return gate->inside < gate->places ? 0 : gate->line.count;
}

bool gate_enter(Gate *gate, const Demand *demand)
{
    /* Threads may share a demand, so each is known in the line by the address of its own argument. */
    const Demand *const *ticket = &demand;
    pthread_mutex_lock(&gate->lock);
    LIST_PUSH(&gate->line, ticket);
    size_t place = 0;
    bool cancelled = false;
    for (;; pthread_cond_wait(&gate->changed, &gate->lock)) {
        for (place = 0; gate->line.items[place] != ticket;) place++;
        cancelled = cancel_requested(&demand->cancel);
        if (cancelled || next_in(gate) == place) break;
    }
    gate->line.count--;
    memmove(gate->line.items + place, gate->line.items + place + 1,
            (gate->line.count - place) * sizeof ticket);
    gate->inside += !cancelled;
    pthread_cond_broadcast(&gate->changed);
    pthread_mutex_unlock(&gate->lock);
    return !cancelled;
}

void gate_leave(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->inside--;
    pthread_cond_broadcast(&gate->changed);
    pthread_mutex_unlock(&gate->lock);
}

void gate_wake(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    pthread_cond_broadcast(&gate->changed);
    pthread_mutex_unlock(&gate->lock);
}

size_t gate_line_length(Gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    size_t length = gate->line.count;
    pthread_mutex_unlock(&gate->lock);
    return length;
}
