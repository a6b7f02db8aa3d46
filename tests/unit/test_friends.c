/* Challenge links, and what the game keeps about servers. */
#include "client/friends/challenge_link.h"
#include "client/net/tracks.h"
#include "client/store/memberships.h"
#include "client/store/outbox.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "tests/unit/support/scratch.h"

static void test_a_link_is_read_as_it_is_pasted(void **state)
{
    (void)state;
    char link[CHALLENGE_LINK_SIZE];
    challenge_link_format("https://music.example:8443/tactus", 17, "1a2b3c4d5e6f", link);
    assert_string_equal(link, "https://music.example:8443/tactus/play/#challenge=17&course=1a2b3c4d");
    const char *wrappings[][2] = {{"", ""}, {" \"", "\"\r\n"}, {"<", ">"}, {"Beat this: ", "."}};
    for (size_t i = 0; i < COUNT_OF(wrappings); i++) {
        char *pasted = text_format("%s%s%s", wrappings[i][0], link, wrappings[i][1]);
        ChallengeLink read;
        assert_true(challenge_link_parse(pasted, &read, NULL));
        assert_int_equal(read.score_id, 17);
        assert_string_equal(read.host, "music.example:8443");
        assert_string_equal(read.course, "1a2b3c4d");
        free(pasted);
    }
}

static void test_a_broken_link_is_refused(void **state)
{
    (void)state;
    const char *broken[] = {"",
                            "https://a/play/",
                            "https://a/play/#challenge=",
                            "https://a/play/#challenge=-3",
                            "https://a/play/#challenge=0",
                            "https://a/play/#challenge=99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        Error error = {0};
        assert_false(challenge_link_parse(broken[i], &(ChallengeLink){0}, &error));
        assert_int_equal(error.code, ERROR_INVALID);
    }
}

static void test_a_token_is_kept_for_its_server_alone(void **state)
{
    (void)state;
    PlayerStore *store = player_store_open(":memory:", NULL);
    ServerAddress joined = {.url = "https://a:1", .token = "shared", .pin = "pin"};
    assert_true(memberships_keep(store, &joined, &(Membership){3, "Ada", "own"}, NULL));
    ServerAddress moved = {.url = "https://b:2", .token = "shared", .pin = "pin"};
    assert_string_equal(memberships_find(store, &moved).own_token, "own");
    ServerAddress renewed = {.url = "https://a:1", .token = "new", .pin = "pin"};
    assert_int_equal(memberships_find(store, &renewed).player_id, 0);
    assert_string_equal(memberships_find_joined(store, &renewed).own_token, "own");
    ServerAddress others[] = {{.url = "https://a:1", .token = "shared", .pin = "another"},
                              {.url = "https://a:1", .token = "shared"}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(memberships_find(store, &others[i]).player_id, 0);
        assert_int_equal(memberships_find_joined(store, &others[i]).player_id, 0);
    }
    player_store_close(store);
}

static int64_t next_id(PlayerStore *store, const char *player, int64_t after_id)
{
    UnsentRun run = outbox_next(store, player, after_id);
    free(run.replay);
    return run.id;
}

static void test_a_players_unsent_runs_take_turns(void **state)
{
    (void)state;
    PlayerStore *store = player_store_open(":memory:", NULL);
    UnsentRun first = {.replay = "1"}, others = first, second = first;
    assert_true(outbox_add(store, "ada", &first, NULL) && outbox_add(store, "bo", &others, NULL) &&
                outbox_add(store, "ada", &second, NULL));
    assert_int_equal(next_id(store, "ada", 0), first.id);
    assert_int_equal(next_id(store, "ada", first.id), second.id);
    assert_int_equal(next_id(store, "ada", second.id), first.id);
    assert_int_equal(next_id(store, "cy", 0), 0);
    assert_true(outbox_remove(store, first.id, NULL));
    assert_int_equal(outbox_count(store, "ada"), 1);
    assert_int_equal(outbox_count(store, "bo"), 1);
    player_store_close(store);
}

static void test_a_public_song_belongs_to_no_one_server(void **state)
{
    (void)state;
    PlayerStore *store = player_store_open(":memory:", NULL);
    const struct {
        const char *source;
        bool is_own;
    } cases[] = {
        {"library", true}, {"upload", true}, {"subsonic", true}, {"youtube", false}, {"archive", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *track = json_pack("{ss, ss}", "id", "any", "source", cases[i].source);
        SongRef song;
        assert_true(track_read(track, store, true, &song));
        assert_int_equal(song.is_own, cases[i].is_own);
        json_decref(track);
    }
    player_store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_link_is_read_as_it_is_pasted),
        cmocka_unit_test(test_a_broken_link_is_refused),
        cmocka_unit_test(test_a_token_is_kept_for_its_server_alone),
        cmocka_unit_test(test_a_players_unsent_runs_take_turns),
        cmocka_unit_test(test_a_public_song_belongs_to_no_one_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
