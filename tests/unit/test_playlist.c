/* Playlists as the players of each system save them. */
#include "tests/unit/support/scratch.h"

#include "common/audio/playlist.h"
#include "common/base/text.h"
#include "server/ranking/words.h"

#define assert_entries(bytes, wanted) assert_new_text(entries_of(bytes, sizeof(bytes) - 1), wanted)

static char *entries_of(const char *bytes, size_t size)
{
    Playlist playlist = playlist_parse("/no/music/lists/Trip.m3u", bytes, size);
    char *joined = words_join(&playlist.paths, "|");
    playlist_release(&playlist);
    return joined;
}

static void every_spelling_gives_the_same_songs(void **state)
{
    (void)state;
    const char *wanted = "/no/music/Bö/a b.mp3|/no/music/lists/c.mp3";
    assert_entries("../Bö/a b.mp3\nc.mp3\n", wanted);
    assert_entries("\uFEFF#EXTM3U\r\n#EXTINF:1,A - B\r\n..\\Bö\\a b.mp3\r\n\r\n# note\r\n.\\c.mp3", wanted);
    assert_entries("\uFEFF../Bö/a b.mp3\rc.mp3\r\x1A", wanted);
    assert_entries("../B\xF6/a b.mp3\nc.mp3", wanted);
    assert_entries("file:///no/music/B%C3%B6/a%20b.mp3\nFILE://localhost/no/music/lists/c.mp3", wanted);
    assert_entries("  \"/no//music/./Bö/a b.mp3\"\t\nhttp://radio.invalid/stream\nc.mp3 ", wanted);
    assert_entries("\xFF\xFE/\0\xF6\0\r\0\n\0", "/ö");
    assert_entries("\xFE\xFF\0/\0\xF6", "/ö");
    assert_entries("It\x92s 100%25.mp3", "/no/music/lists/It’s 100%25.mp3");
    assert_entries("C:\\Music\\a.mp3\nfile:///C:/Music/a.mp3\n../../../../b.mp3",
                   "/C:/Music/a.mp3|/C:/Music/a.mp3|/b.mp3");
    assert_entries("", "");
}

static void a_file_that_is_there_settles_what_a_line_means(void **state)
{
    (void)state;
    const char *const names[] = {"#1 Crush.mp3", "AC\\DC.mp3", "a b.mp3", "caf\xE9.mp3"};
    for (size_t i = 0; i < 4; i++) write_text_file(names[i], "");
    write_text_file("x.M3U8",
                    "#PLAYLIST: Été\n#1 Crush.mp3\n#\n#2 is a note\nAC\\DC.mp3\na%20b.mp3\ncaf\xE9.mp3\n");
    Playlist playlist;
    assert_true(playlist_is_named("x.M3U8") && playlist_read("x.M3U8", &playlist, NULL));
    assert_string_equal(playlist.name, "Été");
    assert_int_equal(playlist.paths.count, 4);
    for (size_t i = 0; i < 4; i++) assert_string_equal(basename(playlist.paths.items[i]), names[i]);
    playlist_release(&playlist);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_spelling_gives_the_same_songs),
                                       scratch_test(a_file_that_is_there_settles_what_a_line_means)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
