#include "tests/unit/support/scratch.h"

#include "server/spotify/ids.h"

/* Programs store these, so a change of spelling would break them. */
static void ids_keep_their_spelling(void **state)
{
    (void)state;
    assert_string_equal(spotify_id_of_track("library-0123456789abcdef01234567").text,
                        "000001FuQFnAexnkzB86JV");
    assert_string_equal(spotify_id_of_track("youtube-a_b-cdefghi").text, "0000001mm6OXBN8hScF0CZ");
    assert_string_equal(spotify_id_of_track("subsonic-tr~2F1234567890").text,
                        "1ferCJbWr6dxcboTTMf8WqEfPnmsfUFsk");
}

static void each_id_leads_back_to_its_track(void **state)
{
    (void)state;
    char longest[TRACK_ID_SIZE - 3] = "subsonic-";
    memset(longest + strlen(longest), 'z', sizeof longest - 1 - strlen(longest));
    const struct {
        const char *id;
        bool is_short;
    } tracks[] = {
        {"library-000000000000000000000000", true},
        {"upload-ffffffffffffffffffffffffffffffff", true},
        {"upload-0123456789abcdef0", false},
        {"youtube-zzzzzzzzzzz", true},
        {"audius-D7KyDzz", true},
        {"archive-some_item.0123456789ab", false},
        {longest, false},
    };
    for (size_t i = 0; i < sizeof tracks / sizeof *tracks; i++) {
        SpotifyId id = spotify_id_of_track(tracks[i].id);
        char track_id[TRACK_ID_SIZE];
        assert_true(spotify_id_read(id.text, track_id, NULL));
        assert_string_equal(track_id, tracks[i].id);
        assert_int_equal(strlen(id.text) == 22, tracks[i].is_short);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ids_keep_their_spelling),
                                       cmocka_unit_test(each_id_leads_back_to_its_track)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
