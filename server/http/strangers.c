#include "server/http/strangers.h"

#include <sys/socket.h>

#include "common/base/maths.h"

void strangers_init(Strangers *strangers, int max_connections)
{
    /* A dropped connection keeps its place until its thread has ended. */
    *strangers = (Strangers){.crowded_at = max_connections - MAX(max_connections / 8, 1)};
    pthread_mutex_init(&strangers->lock, NULL);
}

void strangers_release(Strangers *strangers)
{
    LIST_RELEASE(&strangers->sockets);
}

static void unlist(Strangers *strangers, int fd)
{
    size_t kept = 0;
    LIST_EACH(listed, &strangers->sockets)
        if (*listed != fd) strangers->sockets.items[kept++] = *listed;
    strangers->sockets.count = kept;
}

void strangers_arrive(Strangers *strangers, int fd)
{
    pthread_mutex_lock(&strangers->lock);
    if (++strangers->open_connections > strangers->crowded_at && strangers->sockets.count > 0) {
        shutdown(strangers->sockets.items[0], SHUT_RDWR);
        unlist(strangers, strangers->sockets.items[0]);
    }
    LIST_PUSH(&strangers->sockets, fd);
    pthread_mutex_unlock(&strangers->lock);
}

void strangers_leave(Strangers *strangers, int fd)
{
    pthread_mutex_lock(&strangers->lock);
    strangers->open_connections--;
    unlist(strangers, fd);
    pthread_mutex_unlock(&strangers->lock);
}

void strangers_trust(Strangers *strangers, int fd)
{
    pthread_mutex_lock(&strangers->lock);
    unlist(strangers, fd);
    pthread_mutex_unlock(&strangers->lock);
}
