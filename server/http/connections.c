#include "server/http/connections.h"

#include <sys/socket.h>

#include "common/base/maths.h"
#include "server/folder/share.h"

enum { HELD_FOR_EACH_FREE = 3 };

void connections_init(Connections *connections, int max_connections)
{
    /* Below the limit, because an ended connection keeps its place until its thread has finished. */
    *connections = (Connections){.crowded_at = MAX(max_connections - MAX(max_connections / 8, 1), 1)};
    pthread_mutex_init(&connections->lock, NULL);
}

void connections_release(Connections *connections)
{
    LIST_RELEASE(&connections->open);
}

static void end_connection(Connection *connection)
{
    connection->is_ended = true;
    shutdown(connection->fd, SHUT_RDWR);
}

/* False if the token has none that may go. Without a token, even a busy one may. */
static bool end_oldest(Connections *connections, int64_t token_id)
{
    LIST_EACH(open, &connections->open) {
        if ((*open)->is_ended || (*open)->token_id != token_id || (token_id && (*open)->is_busy)) continue;
        end_connection(*open);
        return true;
    }
    return false;
}

Connection *connections_add(Connections *connections, int fd, const ClientAddress *peer)
{
    Connection *connection = NEW(Connection);
    connection->fd = fd;
    connection->peer = *peer;
    pthread_mutex_lock(&connections->lock);
    if (connections->open.count >= (size_t)connections->crowded_at) end_oldest(connections, 0);
    LIST_PUSH(&connections->open, connection);
    pthread_mutex_unlock(&connections->lock);
    return connection;
}

void connections_remove(Connections *connections, Connection *connection)
{
    pthread_mutex_lock(&connections->lock);
    size_t kept = 0;
    LIST_EACH(open, &connections->open)
        if (*open != connection) connections->open.items[kept++] = *open;
    connections->open.count = kept;
    pthread_mutex_unlock(&connections->lock);
    free(connection);
}

ShareVerdict connections_assign(Connections *connections, Connection *connection, int64_t token_id)
{
    if (connection->token_id == token_id) return SHARE_HAS_ROOM;
    pthread_mutex_lock(&connections->lock);
    ShareTally tally = {.token_id = token_id};
    LIST_EACH(open, &connections->open)
        if (!(*open)->is_ended && (*open)->token_id) share_count(&tally, (*open)->token_id, 1);
    ShareVerdict verdict = SHARE_HAS_ROOM;
    if (tally.own > 0 && !share_has_room(&tally, connections->crowded_at, HELD_FOR_EACH_FREE))
        verdict = end_oldest(connections, token_id) ? SHARE_MADE_ROOM : SHARE_IS_FULL;
    if (verdict != SHARE_IS_FULL) connection->token_id = token_id;
    pthread_mutex_unlock(&connections->lock);
    return verdict;
}

void connections_end_token(Connections *connections, int64_t token_id)
{
    pthread_mutex_lock(&connections->lock);
    LIST_EACH(open, &connections->open)
        if ((*open)->token_id == token_id) end_connection(*open);
    pthread_mutex_unlock(&connections->lock);
}
