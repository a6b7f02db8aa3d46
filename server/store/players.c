/* The table of players. */
#include "server/store/board_rows.h"

#include "common/base/text.h"

#define PLAYER_COLUMNS "id, name, account, joined"

static Player player_from_row(const Rows *rows)
{
    Player player = {.id = rows_int(rows, 0), .joined_s = rows_int(rows, 3)};
    text_copy(player.name, sizeof player.name, rows_text(rows, 1));
    text_copy(player.account, sizeof player.account, rows_text(rows, 2));
    return player;
}

static bool find_player(Database *db, int64_t id, const char *account, Player *out, Error *err)
{
    Rows rows = DATABASE_QUERY(db, "SELECT " PLAYER_COLUMNS " FROM players WHERE id = ? OR account = ?",
                               sql_int(id), sql_text(account));
    bool found = rows_next(&rows);
    if (found) *out = player_from_row(&rows);
    return rows_end_found(&rows, found, "player", err);
}

bool store_player_of_account(Store *store, const char *account, Player *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    return store_finish(store, reader, find_player(reader->db, 0, account, out, err), err);
}

bool store_player(Store *store, int64_t id, Player *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    return store_finish(store, reader, find_player(reader->db, id, NULL, out, err), err);
}

bool store_players(Store *store, Players *out, Error *err)
{
    LockedDatabase *reader = store_take_reader(store);
    Rows rows =
        database_query(reader->db,
                       "SELECT " PLAYER_COLUMNS ", (SELECT count(*) FROM scores WHERE player_id = players.id)"
                       " FROM players ORDER BY id",
                       NULL, 0);
    while (rows_next(&rows)) {
        LIST_PUSH(out, player_from_row(&rows));
        LIST_LAST(out).scores = rows_int(&rows, 4);
    }
    return store_finish(store, reader, rows_end(&rows, err), err);
}

static bool check_name_is_free(Database *db, const PlayerName *name, int64_t own_id, Error *err)
{
    Rows rows = DATABASE_QUERY(db, "SELECT name FROM players WHERE likeness = ? AND id != ?",
                               sql_text(name->likeness), sql_int(own_id));
    bool is_taken = rows_next(&rows);
    if (is_taken && text_equal(name->text, rows_text(&rows, 0)))
        error_fill(err, ERROR_CONFLICT, "the name \"%s\" is taken; choose another", name->text);
    else if (is_taken)
        error_fill(err, ERROR_CONFLICT, "that looks too like \"%s\", which is taken; choose another name",
                   rows_text(&rows, 0));
    return rows_end(&rows, err) && !is_taken;
}

static bool check_share_has_room(Database *db, const NewPlayer *player, Error *err)
{
    int64_t count = 0;
    if (!player->share_id) return true;
    return rows_number(DATABASE_QUERY(db, "SELECT count(*) FROM players WHERE share_id = ?",
                                      sql_int(player->share_id)),
                       &count, err) &&
           (count < player->most_in_share ||
            error_set(err, ERROR_FORBIDDEN,
                      "this address is full: %d players may join through it (limit.players); "
                      "ask the server's owner for an address of your own",
                      player->most_in_share));
}

static bool add_player(Database *db, const NewPlayer *player, Player *out, Error *err)
{
    if (find_player(db, 0, player->account, out, err)) return true;
    return err->code == ERROR_NOT_FOUND && check_share_has_room(db, player, err) &&
           check_name_is_free(db, player->name, 0, err) &&
           DATABASE_RUN(db, err,
                        "INSERT INTO players (account, name, likeness, share_id, joined)"
                        " VALUES (?, ?, ?, ?, unixepoch())",
                        sql_text(player->account), sql_text(player->name->text),
                        sql_text(player->name->likeness), sql_int(player->share_id)) &&
           find_player(db, 0, player->account, out, err);
}

bool store_add_player(Store *store, const NewPlayer *player, Player *out, Error *err)
{
    bool ok = store_begin_lasting(store, sizeof *out, err) && add_player(store->writer.db, player, out, err);
    return store_end_lasting(store, ok, err);
}

bool store_rename_player(Store *store, int64_t id, const PlayerName *name, Error *err)
{
    Database *db = store->writer.db;
    bool ok = store_begin_lasting(store, 0, err) && find_player(db, id, NULL, &(Player){0}, err) &&
              check_name_is_free(db, name, id, err) &&
              DATABASE_RUN(db, err, "UPDATE players SET name = ?, likeness = ? WHERE id = ?",
                           sql_text(name->text), sql_text(name->likeness), sql_int(id));
    return store_end_lasting(store, ok, err);
}

bool store_remove_player(Store *store, int64_t id, Error *err)
{
    Database *db = store->writer.db;
    bool ok = store_begin_lasting(store, 0, err) &&
              DATABASE_RUN(db, err, "DELETE FROM players WHERE id = ?", sql_int(id)) &&
              store_release_boards(db, err);
    return store_end_lasting(store, ok, err);
}
