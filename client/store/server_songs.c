#include "client/store/server_songs.h"

#include "client/store/statements.h"

char *server_songs_find(PlayerStore *store, const char *server, const char *recording)
{
    return store_read_text(
        DATABASE_QUERY(store, "SELECT track_id FROM server_songs WHERE server = ? AND recording = ?",
                       sql_text(server), sql_text(recording)));
}

bool server_songs_add(PlayerStore *store, const char *server, const char *recording, const char *track_id,
                      Error *err)
{
    return STORE_RUN(store, err,
                     "INSERT INTO server_songs VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET track_id = ?3"
                     " WHERE track_id != ?3",
                     sql_text(server), sql_text(recording), sql_text(track_id));
}

bool server_songs_remove(PlayerStore *store, const char *server, const char *recording, Error *err)
{
    return STORE_RUN(store, err, "DELETE FROM server_songs WHERE server = ? AND recording = ?",
                     sql_text(server), sql_text(recording));
}
