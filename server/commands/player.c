/* tactusd player and tactusd score. They work on the data folder, whether or not the server is running. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "common/base/text.h"
#include "server/boards/player_name.h"
#include "server/boards/roster.h"
#include "server/commands/commands.h"
#include "server/commands/folder_command.h"
#include "server/folder/folder.h"

#define PLAYER_USAGE "tactusd player list | address PLAYER | rename PLAYER NAME | remove PLAYER [OPTION]..."
#define SCORE_USAGE "tactusd score list [PLAYER] | remove ID [OPTION]..."

enum { SCORES_AT_ONCE = 500, DATE_SIZE = 24 };

static const char *date_of(int64_t time_s, char date[static DATE_SIZE])
{
    strftime(date, DATE_SIZE, "%F %R", localtime_r(&(time_t){time_s}, &(struct tm){0}));
    return date;
}

/* 0 unless the text is all digits. */
static int64_t id_from_text(const char *text)
{
    return text[strspn(text, "0123456789")] ? 0 : strtoll(text, NULL, 10);
}

static bool has_name(const Player *player, const char *typed)
{
    PlayerName wanted, own;
    return player_name_read(typed, &wanted, NULL) && player_name_read(player->name, &own, NULL) &&
           text_equal(wanted.likeness, own.likeness);
}

/* Digits are always an id, so that nobody can name themselves after another player's. */
static bool find_player(Roster roster, const char *typed, Player *out, Error *err)
{
    Players players = {0};
    int64_t id = id_from_text(typed);
    bool ok = roster_list(roster, &players, err);
    *out = (Player){0};
    LIST_EACH(player, &players)
        if (id ? player->id == id : has_name(player, typed)) *out = *player;
    LIST_RELEASE(&players);
    return ok && (out->id ||
                  error_set(err, ERROR_NOT_FOUND,
                            "there is no player %s; `tactusd player list` gives their ids and names", typed));
}

static bool list_players(Roster roster, Error *err)
{
    Players players = {0};
    char date[DATE_SIZE];
    bool ok = roster_list(roster, &players, err);
    if (ok) printf("%5s  %-16s  %6s  %-19s  %s\n", "ID", "JOINED", "SCORES", "TOKEN", "NAME");
    LIST_EACH(player, &players)
        printf("%5" PRId64 "  %s  %6" PRId64 "  %-19s  %s\n", player->id, date_of(player->joined_s, date),
               player->scores, player->account, player->name);
    LIST_RELEASE(&players);
    return ok;
}

static bool print_address(Roster roster, const Player *player, Error *err)
{
    char *token = roster_token(roster, player, err);
    char *address = token ? address_read(roster.folder, token, err) : NULL;
    bool found = address != NULL;
    if (found) puts(address);
    free(address);
    free(token);
    return found;
}

static bool is_action(const ArgumentList *operands, const char *action, size_t count)
{
    return text_equal(operands->items[0], action) && operands->count == count;
}

static bool manage_players(Roster roster, const ArgumentList *operands, Error *err)
{
    Player player;
    if (is_action(operands, "list", 1)) return list_players(roster, err);
    if (is_action(operands, "address", 2))
        return find_player(roster, operands->items[1], &player, err) && print_address(roster, &player, err);
    if (is_action(operands, "rename", 3))
        return find_player(roster, operands->items[1], &player, err) &&
               roster_rename(roster, player.id, operands->items[2], err);
    if (!is_action(operands, "remove", 2)) return error_set(err, ERROR_USAGE, "usage: " PLAYER_USAGE);
    if (!find_player(roster, operands->items[1], &player, err) || !roster_remove(roster, player.id, err))
        return false;
    fprintf(stderr, "Removed %s, with %" PRId64 " score%s.\n", player.name, player.scores,
            player.scores == 1 ? "" : "s");
    return true;
}

static void print_score(const FullScore *full)
{
    char date[DATE_SIZE];
    printf("%7" PRId64 "  %s  %8" PRId64 "  %-6s  %-10s  %-16s  %s%s%s\n", full->score.id,
           date_of(full->score.time_s, date), full->score.points, level_mode_names[full->board.mode],
           difficulty_names[full->board.difficulty], full->score.player, full->track.artist,
           *full->track.artist ? " - " : "", full->track.title);
}

static bool list_scores(Store *store, int64_t player_id, Error *err)
{
    printf("%7s  %-16s  %8s  %-6s  %-10s  %-16s  %s\n", "ID", "SENT", "SCORE", "MODE", "DIFFICULTY", "PLAYER",
           "SONG");
    bool ok = true;
    for (int64_t below_id = INT64_MAX; ok && below_id && !ferror(stdout);) {
        FullScores scores = {0};
        ok = store_scores(store, player_id, below_id, SCORES_AT_ONCE, &scores, err);
        LIST_EACH(full, &scores) print_score(full);
        below_id = scores.count ? LIST_LAST(&scores).score.id : 0;
        LIST_RELEASE(&scores);
    }
    return ok;
}

static bool manage_scores(Roster roster, const ArgumentList *operands, Error *err)
{
    Player player;
    if (is_action(operands, "list", 1)) return list_scores(roster.store, 0, err);
    if (is_action(operands, "list", 2))
        return find_player(roster, operands->items[1], &player, err) &&
               list_scores(roster.store, player.id, err);
    if (is_action(operands, "remove", 2))
        return store_remove_score(roster.store, id_from_text(operands->items[1]), err);
    return error_set(err, ERROR_USAGE, "usage: " SCORE_USAGE);
}

typedef bool Manager(Roster roster, const ArgumentList *operands, Error *err);

static bool with_roster(Manager *manage, const char *folder, const ArgumentList *operands, Error *err)
{
    Store *store = folder_become_owner(folder, err) ? store_attach(folder, err) : NULL;
    bool ok = store && manage((Roster){store, folder}, operands, err);
    store_close(store);
    return ok;
}

static bool run_player(const char *folder, const ArgumentList *operands, Error *err)
{
    return with_roster(manage_players, folder, operands, err);
}

static bool run_score(const char *folder, const ArgumentList *operands, Error *err)
{
    return with_roster(manage_scores, folder, operands, err);
}

int command_player(int argc, char **argv)
{
    FolderCommand command = {.usage = PLAYER_USAGE,
                             .about =
                                 "Lists the players, prints one's own address, renames one, or removes one "
                                 "with their token and scores. PLAYER is an id or a name. A running "
                                 "server follows at once.",
                             .least_operands = 1,
                             .most_operands = 3,
                             .run = run_player};
    return folder_command_run(argc, argv, &command);
}

int command_score(int argc, char **argv)
{
    FolderCommand command = {.usage = SCORE_USAGE,
                             .about =
                                 "Lists scores, newest first, or removes one. PLAYER is an id or a name.",
                             .least_operands = 1,
                             .most_operands = 2,
                             .run = run_score};
    return folder_command_run(argc, argv, &command);
}
