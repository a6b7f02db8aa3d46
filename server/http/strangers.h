/* strangers.h: connections that have shown no token. When the server is nearly full, the oldest of them
 * makes way for each new one, so they can never keep a player out. Any thread. */
#pragma once

#include <pthread.h>

#include "common/base/list.h"

typedef struct {
    pthread_mutex_t lock;
    int crowded_at, open_connections;
    LIST(int) sockets; /* oldest first */
} Strangers;

void strangers_init(Strangers *strangers, int max_connections);
void strangers_release(Strangers *strangers);

/* For every connection: once it is accepted, and before its socket is closed. */
void strangers_arrive(Strangers *strangers, int fd);
void strangers_leave(Strangers *strangers, int fd);
void strangers_trust(Strangers *strangers, int fd);
