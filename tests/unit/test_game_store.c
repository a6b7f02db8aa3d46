#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/store/kept_songs.h"
#include "client/store/player_store.h"
#include "common/base/database.h"
#include "common/base/embed.h"
#include "common/base/files.h"
#include "common/sim/replay.h"
#include "tests/unit/support/scratch.h"

EMBED(first_store, "tests/unit/formats/player-1.sqlite");

static const SongRef ace = {
    .id = "archive-ace", .hash = "aaaa", .title = "Ace of Spades", .artist = "Motörhead"};
static const Board board = {"aaaa", MODE_TUNNEL, DIFFICULTY_HARD};

static PlayerStore *open_store(void)
{
    char *folder = getcwd(NULL, 0);
    setenv("XDG_DATA_HOME", folder, true);
    free(folder);
    return memory_require(player_store_open("player.sqlite", NULL));
}

static int64_t add_run(PlayerStore *store, int64_t score, SimState state)
{
    Results results = {.status = {.state = state, .score = score}, .rank = "A"};
    int64_t id = player_store_add_run(store, board, &results, "the replay", NULL);
    assert_int_not_equal(id, 0);
    return id;
}

static void keep_file(const char *hash, size_t size, time_t used_s)
{
    char *path = kept_audio_path(hash), *bytes = NEW_ARRAY(char, size);
    assert_true(files_write_atomic(path, bytes, size, 0600, NULL));
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_sec = used_s}, {.tv_sec = used_s}}, 0);
    free(bytes);
    free(path);
}

static size_t count_of(SongRefList songs)
{
    size_t count = songs.count;
    LIST_RELEASE(&songs);
    return count;
}

static void test_the_best_is_a_finished_run_of_that_mode_and_difficulty(void **state)
{
    (void)state;
    PlayerStore *store = open_store();
    assert_true(player_store_remember(store, &ace, NULL, NULL));
    assert_int_equal(count_of(player_store_history(store)), 0);
    int64_t best = add_run(store, 500, SIM_FINISHED);
    add_run(store, 900, SIM_FAILED);
    add_run(store, 500, SIM_FINISHED);
    player_store_close(store);
    store = open_store();
    assert_int_equal(player_store_best(store, board).id, best);
    assert_int_equal(player_store_best(store, (Board){"aaaa", MODE_ROAD, DIFFICULTY_HARD}).id, 0);
    PastRun recent[PAST_RUNS_MAX];
    assert_int_equal(player_store_recent(store, board, recent), 3);
    assert_int_equal(recent[1].score, 900);
    assert_int_equal(count_of(player_store_history(store)), 1);
    player_store_close(store);
}

static void test_old_replays_go_but_never_the_best(void **state)
{
    (void)state;
    PlayerStore *store = open_store();
    int64_t poor = add_run(store, 1, SIM_FINISHED), best = add_run(store, 900, SIM_FINISHED);
    for (int i = 0; i < STORED_REPLAYS; i++) add_run(store, 5, SIM_FINISHED);
    assert_null(player_store_replay(store, poor));
    assert_new_text(player_store_replay(store, best), "the replay");
    assert_new_text(player_store_replay(store, best + 1), "the replay");
    player_store_close(store);
}

static void test_a_favourite_and_fixes_follow_the_audio_wherever_it_comes_from(void **state)
{
    (void)state;
    PlayerStore *store = open_store();
    SongRef hit = {.id = "archive-ace", .title = "Ace"};
    assert_true(player_store_set_favourite(store, &hit, true, NULL));
    assert_true(player_store_remember(store, &ace, NULL, NULL));
    SongFixes fixes = {{TEMPO_HALF, 2, -35}, "grid", "rock"};
    assert_true(player_store_set_fixes(store, "aaaa", &fixes, NULL));
    SongRef dropped = {.hash = "aaaa", .title = "01 ace"};
    assert_true(player_store_remember(store, &dropped, "/music/01 ace.mp3", NULL));
    player_store_recall(store, &hit);
    assert_string_equal(hit.hash, "aaaa");
    assert_true(hit.favourite);
    assert_int_equal(count_of(player_store_favourites(store)), 1);
    SongFixes recalled = player_store_fixes(store, "aaaa");
    assert_memory_equal(&recalled, &fixes, sizeof fixes);
    assert_new_text(player_store_path(store, "aaaa"), "/music/01 ace.mp3");
    assert_true(player_store_set_favourite(store, &hit, false, NULL));
    assert_int_equal(count_of(player_store_favourites(store)), 0);
    player_store_close(store);
}

static void test_only_songs_that_can_be_played_are_found(void **state)
{
    (void)state;
    PlayerStore *store = open_store();
    assert_true(player_store_remember(store, &ace, NULL, NULL));
    assert_int_equal(count_of(player_store_search(store, "spades")), 0);
    keep_file("aaaa", 10, 1);
    assert_int_equal(count_of(player_store_search(store, "MOTORHEAD spad")), 1);
    assert_int_equal(count_of(player_store_search(store, "motorhead hearts")), 0);
    assert_int_equal(count_of(player_store_search(store, "%' OR 1 --")), 0);
    player_store_close(store);
}

static void test_the_least_recently_used_songs_make_room(void **state)
{
    (void)state;
    player_store_close(open_store());
    keep_file("old", 400, 1);
    keep_file("middle", 400, 2);
    keep_file("new", 400, 3);
    keep_file("mix", 5000, 4);
    kept_trim(1000);
    assert_true(kept_has_audio("new") && kept_has_audio("middle"));
    assert_false(kept_has_audio("old") || kept_has_audio("mix"));
}

static void test_two_games_never_write_one_download(void **state)
{
    (void)state;
    player_store_close(open_store());
    char *first_path = NULL, *second_path = NULL;
    SongBytes *first = kept_open_download("archive-ace", &first_path, NULL);
    assert_true(song_bytes_append(first, "half", 4, NULL));
    SongBytes *second = kept_open_download("archive-ace", &second_path, NULL);
    assert_string_not_equal(first_path, second_path);
    song_bytes_drop(first);
    song_bytes_drop(second);
    second = kept_open_download("archive-ace", &second_path, NULL);
    assert_int_equal(song_bytes_size(second), 4);
    song_bytes_drop(second);
    free(first_path);
    free(second_path);
}

static void test_a_store_from_a_newer_game_is_refused(void **state)
{
    (void)state;
    PlayerStore *store = open_store();
    assert_true(database_script(store, "PRAGMA user_version = 99", NULL));
    player_store_close(store);
    Error error;
    assert_null(player_store_open("player.sqlite", &error));
    assert_int_equal(error.code, ERROR_VERSION);
}

static void assert_best_replays_to(PlayerStore *store, LevelMode mode, int64_t score)
{
    PastRun best = player_store_best(store, (Board){"aaaa", mode, DIFFICULTY_HARD});
    assert_int_equal(best.score, score);
    char *replay = player_store_replay(store, best.id);
    Level level;
    Sim *sim = replay_load(replay, strlen(replay), &level, NULL);
    assert_non_null(sim);
    sim_advance(sim, INT32_MAX);
    assert_int_equal(sim_status(sim).state, SIM_FINISHED);
    assert_int_equal(sim_status(sim).score, score);
    sim_free(sim);
    level_release(&level);
    free(replay);
}

static void test_a_store_and_replays_of_the_first_version_are_read(void **state)
{
    (void)state;
    assert_true(files_write_atomic("player.sqlite", first_store, EMBED_SIZE(first_store), 0600, NULL));
    PlayerStore *store = open_store();
    SongRefList history = player_store_history(store);
    assert_string_equal(history.items[0].title, "Leçon");
    assert_int_equal(count_of(history), 1);
    assert_int_equal(count_of(player_store_favourites(store)), 1);
    SongFixes fixes = player_store_fixes(store, "aaaa"), wanted = {{TEMPO_HALF, 2, -35}, "grid", "rock"};
    assert_memory_equal(&fixes, &wanted, sizeof fixes);
    assert_best_replays_to(store, MODE_TUNNEL, 17168);
    assert_best_replays_to(store, MODE_ROAD, 19216);
    add_run(store, 1, SIM_FINISHED);
    player_store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(test_the_best_is_a_finished_run_of_that_mode_and_difficulty),
        scratch_test(test_old_replays_go_but_never_the_best),
        scratch_test(test_a_favourite_and_fixes_follow_the_audio_wherever_it_comes_from),
        scratch_test(test_only_songs_that_can_be_played_are_found),
        scratch_test(test_the_least_recently_used_songs_make_room),
        scratch_test(test_two_games_never_write_one_download),
        scratch_test(test_a_store_and_replays_of_the_first_version_are_read),
        scratch_test(test_a_store_from_a_newer_game_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
