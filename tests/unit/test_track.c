#include "common/audio/album_folder.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/library/path_names.h"
#include "tests/unit/support/scratch.h"

static void any_subsonic_item_survives_its_id(void **state)
{
    (void)state;
    for (int byte = 1; byte < 256; byte++) {
        char item[] = {'a', (char)byte, '~', '4', '1', '\0'};
        Track track;
        TrackId parsed;
        assert_true(track_init(&track, SOURCE_SUBSONIC, item));
        assert_null(strpbrk(track.id, "/?#%& +\\"));
        assert_true(track_id_parse(track.id, &parsed, NULL));
        assert_int_equal(parsed.source, SOURCE_SUBSONIC);
        assert_string_equal(parsed.item, item);
    }
}

static void ids_cannot_name_files_or_urls(void **state)
{
    (void)state;
    static const char *const refused[] = {
        "",
        "-",
        "library",
        "library-",
        "napster-1",
        "library-..~2F..~2Fsong.mp3",
        "library-0123456789abcdef0123456",
        "LIBRARY-0123456789abcdef01234567",
        "youtube-short",
        "youtube-aaaaaaaaa~26a",
        "youtube-~61aaaaaaaaaa",
        "archive-...0123456789ab",
        "archive-a~2Fb.0123456789ab",
        "archive-item",
        "archive-item.0123456789aX",
        "audius-..",
        "audius-a~3Fb",
        "subsonic-a~00b",
        "subsonic-a~2fb",
        "subsonic-a/b",
        "subsonic-a~",
        "upload-xyz",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        TrackId parsed;
        Error err;
        if (track_id_parse(refused[i], &parsed, &err)) fail_msg("accepted %s", refused[i]);
        assert_int_equal(err.code, ERROR_NOT_FOUND);
    }
}

static void an_item_too_long_for_an_id_is_refused(void **state)
{
    (void)state;
    char item[100] = {0};
    memset(item, '/', sizeof item - 1);
    Track track;
    assert_false(track_init(&track, SOURCE_SUBSONIC, item));
}

static void text_is_repaired_trimmed_and_cut_between_characters(void **state)
{
    (void)state;
    char field[TRACK_TEXT_SIZE], long_text[3 * 200 + 1] = {0};
    track_set_text(field, " \tCaf\xE9\r\n  noir\x1B ");
    assert_string_equal(field, "Caf\uFFFD noir");
    for (int i = 0; i < 200; i++) memcpy(long_text + 3 * i, (char[]){'\xE5', '\xA4', '\x9C'}, 3);
    track_set_text(field, long_text);
    assert_int_equal(strlen(field), 255);
}

static void file_names_give_title_and_artist(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a/03 - Ada - Night_Drive.mp3", "Ada", "Night Drive"},
        {"07 Intro.flac", "", "Intro"},
        {"12. Outro.ogg", "", "Outro"},
        {"50 Cent - In Da Club.mp3", "50 Cent", "In Da Club"},
        {"99 Luftballons.mp3", "", "99 Luftballons"},
        {"1979.mp3", "", "1979"},
        {"01.mp3", "", "01"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Track track = {0};
        track_set_from_file_name(&track, cases[i][0]);
        assert_string_equal(track.artist, cases[i][1]);
        assert_string_equal(track.title, cases[i][2]);
    }
}

static void folders_give_artist_album_and_disc(void **state)
{
    (void)state;
    write_text_file("m/Ada/Tides/01 Shore.mp3", "");
    static const char *const cases[][2] = {
        {"m/Ada/Tides/CD2/03 Kelp.mp3", "Ada|Tides|2|3|Kelp"},
        {"m/Ada/Tides/Disc 02 - Live/03. Kelp.mp3", "Ada|Tides|2|3|Kelp"},
        {"m/Ada/Tides (disk 2)/03_Kelp.mp3", "Ada|Tides|2|3|Kelp"},
        {"m/Ada/Tides/2-13 Kelp.m4a", "Ada|Tides|2|13|Kelp"},
        {"m/Ada/Tides/12 Kelp.mp3", "Ada|Tides|0|12|Kelp"},
        {"m/Ada - Tides/CD1/03 Kelp.mp3", "Ada|Tides|1|3|Kelp"},
        {"m/Tides/cd2/Kelp.mp3", "|Tides|2|0|Kelp"},
        {"m/Nena/Hits/99 Luftballons.mp3", "Nena|Hits|0|0|99 Luftballons"},
        {"m/ACDC/Disco 2000/Kelp.mp3", "ACDC|Disco 2000|0|0|Kelp"},
        {"m/CD2/Kelp.mp3", "||2|0|Kelp"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Track track = {0};
        path_names_complete(&track, cases[i][0], cases[i][0] + 1);
        assert_new_text(text_format("%s|%s|%d|%d|%s", track.artist, track.album, track.disc_number,
                                    track.track_number, track.title),
                        cases[i][1]);
    }
}

static void a_disc_has_its_albums_cover_and_an_album_not_its_artists(void **state)
{
    (void)state;
    const char *files[] = {"Ada/folder.jpg", "Ada/Tides/back.jpg", "Ada/Tides/FOLDER.JPEG",
                           "Ada/Tides/Cover.PNG", "Ada/Tides/CD2/front.webp"};
    for (size_t i = 0; i < COUNT_OF(files); i++) write_text_file(files[i], "");
    assert_new_text(album_folder_find_cover("Ada/Tides/CD1/a.mp3"), "Ada/Tides/Cover.PNG");
    assert_new_text(album_folder_find_cover("Ada/Tides/CD2/a.mp3"), "Ada/Tides/CD2/front.webp");
    assert_null(album_folder_find_cover("Ada/Other/a.mp3"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_subsonic_item_survives_its_id),
        cmocka_unit_test(ids_cannot_name_files_or_urls),
        cmocka_unit_test(an_item_too_long_for_an_id_is_refused),
        cmocka_unit_test(text_is_repaired_trimmed_and_cut_between_characters),
        cmocka_unit_test(file_names_give_title_and_artist),
        scratch_test(folders_give_artist_album_and_disc),
        scratch_test(a_disc_has_its_albums_cover_and_an_album_not_its_artists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
