/* The catalogue's parts: packed timelines, keys, albums, pages and records. */
#include "tests/unit/support/scratch.h"

#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/timeline/key_names.h"
#include "server/catalogue/listing.h"
#include "server/catalogue/pack.h"
#include "server/commands/analyze/csv.h"
#include "server/ranking/words.h"
#include "tests/unit/support/made_up_song.h"

static void a_packed_timeline_comes_back_whole_and_damage_is_noticed(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 4; seed++) {
        Timeline song = seed ? made_up_random_song(seed, 240) : made_up_pop_song(128), back;
        song.key = (SongKey){seed > 1, seed > 1 ? 9 : 0, seed > 2, seed > 1 ? 0.7F : 0};
        timeline_round(&song);
        ByteList packed = timeline_pack(&song);
        assert_in_range(packed.count, 100, 80000);
        assert_true(timeline_unpack(packed.items, packed.count, &back));
        char *json = timeline_to_json(&song, NULL);
        assert_new_text(timeline_to_json(&back, NULL), json);
        free(json);
        timeline_release(&back);
        assert_false(timeline_unpack(packed.items, packed.count - 1, &back));
        packed.items[packed.count / 2] ^= 1;
        assert_false(timeline_unpack(packed.items, packed.count, &back));
        LIST_RELEASE(&packed);
        timeline_release(&song);
    }
}

static void keys_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const char *const spellings[][2] = {{"Am", "A minor"},
                                               {"a-min", "A minor"},
                                               {"08a", "A minor"},
                                               {"1m", "A minor"},
                                               {"AM", "A major"},
                                               {"am", "A minor"},
                                               {"8B", "C major"},
                                               {"1d", "C major"},
                                               {"b", "B major"},
                                               {"bb", "Bb major"},
                                               {"Bbm", "Bb minor"},
                                               {"A♯ MINOR", "Bb minor"},
                                               {"G♭", "F# major"},
                                               {"F#:maj", "F# major"},
                                               {"f sharp minor", "F# minor"},
                                               {"11A", "F# minor"},
                                               {"Cb", "B major"},
                                               {"1A", "G# minor"},
                                               {"12B", "E major"},
                                               {"none", ""}};
    SongKey key;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_true(key_parse(spellings[i][0], &key));
        KeyNames names = key_names(key);
        assert_string_equal(names.name, spellings[i][1]);
    }
    static const char *const others[] = {"", "H", "13A", "0B", "8", "A dorian", "C##"};
    for (size_t i = 0; i < COUNT_OF(others); i++) assert_false(key_parse(others[i], &key));
    for (int number = 0; number < 2 * PITCH_CLASSES; number++) {
        SongKey named = {true, number / 2, number % 2, 0};
        KeyNames names = key_names(named);
        assert_true(key_parse(names.name, &key) && key_set_of(key) == key_set_of(named));
        assert_true(key_parse(names.camelot, &key) && key_set_of(key) == key_set_of(named));
    }
}

typedef struct {
    const char *path, *artist, *album, *album_artist;
    int number;
} Row;

/* Each song's title and id are its path. */
static Listing *listing_of(const Row *rows, size_t count)
{
    Listing *listing = listing_new();
    for (const Row *row = rows; row < rows + count; row++) {
        Track track = {.source = SOURCE_LIBRARY, .track_number = row->number};
        text_copy(track.id, sizeof track.id, row->path);
        track_set_text(track.title, basename(row->path));
        track_set_text(track.artist, row->artist);
        track_set_text(track.album, row->album);
        track_set_text(track.album_artist, row->album_artist);
        const char *path = names_keep(&listing->names, row->path);
        listing_add(listing, &track)->path = path;
    }
    listing_finish(listing, &(TextList){0});
    listing_rank_groups(listing);
    return listing;
}

static void assert_albums(const Row *rows, size_t count, const char *wanted)
{
    Listing *listing = listing_of(rows, count);
    GroupPage page = {0};
    assert_true(listing_find_groups(listing, &(GroupQuery){.kind = GROUP_ALBUM}, &page, NULL));
    TextList albums = {0};
    LIST_EACH(album, &page.groups)
        LIST_PUSH(&albums, text_format("%s by %s (%zu)", album->name, album->artist, album->tracks));
    assert_new_text(words_join(&albums, ", "), wanted);
    text_list_release(&albums);
    group_page_release(&page);
    listing_free(listing);
}

#define ALBUMS(wanted, ...) assert_albums((Row[]){__VA_ARGS__}, COUNT_OF(((Row[]){__VA_ARGS__})), wanted)

static void songs_make_the_albums_that_their_owner_sees(void **state)
{
    (void)state;
    ALBUMS("Hits by Ada (1), Hits by Bo (1)", {"/a/1", "Ada", "Hits", "", 1}, {"/b/2", "Bo", "Hits", "", 2});
    ALBUMS("Hits by Ada (2), Hits by Bo (1)", {"/1", "Ada", "Hits", "", 1}, {"/2", "Ada", "Hits", "", 2},
           {"/3", "Bo", "Hits", "", 1});
    ALBUMS("Hits by Ada (1), Hits by Bo (1)", {"/1", "Ada", "Hits", "", 0}, {"/2", "Bo", "Hits", "", 0},
           {"/3", "Cy", "", "", 0});
    ALBUMS("Now by Various Artists (2)", {"/n/1", "Ada", "Now", "", 1}, {"/n/2", "Bo", "Now", "", 2});
    ALBUMS("Now by Various Artists (2)", {"/n/CD1/1", "Ada", "Now", "", 0}, {"/n/CD2/1", "Bo", "Now", "", 0});
    ALBUMS("Now by Various Artists (2)", {"/ada/1", "Ada", "Now", "Various Artists", 1},
           {"/bo/2", "Bo", "Now", "Various Artists", 2});
    ALBUMS("Mix by DJ Cy (3)", {"/a/1", "Ada", "Mix", "DJ Cy", 1}, {"/b/2", "Bo", "mix", "dj cy", 2},
           {"/b/3", "Bo", "Mix", "", 3});
    ALBUMS("Tides by Ada (3)", {"/1", "Ada", "Tides", "", 1}, {"/2", "Ada feat. Bo", "Tides", "", 2},
           {"/3", "Ada; Cy", "Tides", "", 3});
    ALBUMS("+ by Ed (1), = by Ed (1), Vol. 2 by Ed (1), Vol. 10 by Ed (1)", {"/1", "Ed", "Vol. 10", "", 1},
           {"/2", "Ed", "Vol. 2", "", 1}, {"/3", "Ed", "=", "", 1}, {"/4", "Ed", "+", "", 1});
}

static char *titles_of(const Listing *listing, TrackQuery query, PageInfo *info)
{
    TrackPage page = {0};
    assert_true(listing_find_tracks(listing, &query, NULL, &page, NULL));
    TextList titles = {0};
    LIST_EACH(listed, &page.tracks) LIST_PUSH(&titles, listed->track.title);
    char *joined = words_join(&titles, " ");
    if (info) *info = page.info;
    LIST_RELEASE(&titles);
    LIST_RELEASE(&page.tracks);
    return joined;
}

static void words_are_sought_in_their_own_fields(void **state)
{
    (void)state;
    Listing *listing = listing_of((Row[]){{"/Thunder", "AC/DC", "Edge", "", 1},
                                          {"/Edge", "Motörhead; Ke$ha", "L'Amour", "", 1},
                                          {"/駆ける", "!!!", "", "", 1}},
                                  3);
    const struct {
        TrackQuery query;
        const char *titles;
    } cases[] = {{{.words = "edge"}, "Thunder Edge"},
                 {{.title_words = "edge"}, "Edge"},
                 {{.album_words = "ed", .artist_words = "acdc"}, "Thunder"},
                 {{.words = "amour MOTOR"}, "Edge"},
                 {{.words = "hunder"}, ""},
                 {{.words = "駆け"}, "駆ける"},
                 {{.words = "!!!"}, "駆ける"},
                 {{.artist = "kesha"}, "Edge"},
                 {{.artist = "motor"}, ""},
                 {{.artist = "ac dc"}, "Thunder"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_new_text(titles_of(listing, cases[i].query, NULL), cases[i].titles);
    listing_free(listing);
}

static void a_cursor_keeps_its_place_while_songs_come_and_go(void **state)
{
    (void)state;
    const Row rows[] = {{.path = "/a"}, {.path = "/b"}, {.path = "/c"},
                        {.path = "/d"}, {.path = "/e"}, {.path = "/f"}};
    Listing *before = listing_of(rows + 2, 4), *grown = listing_of(rows, 6),
            *shrunk = listing_of((Row[]){rows[2], rows[4], rows[5]}, 3);
    PageInfo first, second;
    TrackQuery query = {.sort.by = SORT_TITLE, .page.limit = 2};
    assert_new_text(titles_of(before, query, &first), "c d");
    query.page.cursor = first.next;
    assert_new_text(titles_of(grown, query, &second), "e f");
    assert_string_equal(second.next, "");
    assert_new_text(titles_of(shrunk, query, NULL), "e f");
    Listing *without_page = listing_of(rows + 4, 2), *without_break = listing_of(rows + 5, 1);
    assert_new_text(titles_of(without_page, query, NULL), "e f");
    Error error;
    assert_false(listing_find_tracks(without_break, &query, NULL, &(TrackPage){0}, &error));
    assert_non_null(strstr(error.msg, "start again"));
    listing_free(without_page);
    listing_free(without_break);
    listing_free(before);
    listing_free(grown);
    listing_free(shrunk);
}

static void pages_of_any_order_hold_each_song_once(void **state)
{
    (void)state;
    enum { SONGS = 190 };
    static char paths[SONGS][16];
    Row rows[SONGS];
    for (int i = 0; i < SONGS; i++) {
        snprintf(paths[i], sizeof paths[i], "/%d", i);
        rows[i] = (Row){paths[i], i % 7 ? paths[i % 13] : "", paths[i % 5], "", i % 3};
    }
    Listing *listing = listing_of(rows, SONGS);
    for (int i = 0; i < SONGS; i += 2)
        listing_set_record(listing, &listing->songs.items[i],
                           &(TrackRecord){.summary.song.tempo = 60 + i % 9});
    for (int order = 0; order < 2 * (SORT_RANDOM + 1); order++) {
        TrackQuery query = {.sort = {order / 2, order % 2, 5}, .page.limit = SONGS};
        char *whole = titles_of(listing, query, NULL);
        TextList pages = {0};
        PageInfo info = {0};
        for (query.page.limit = 17; !query.page.cursor || *info.next; query.page.cursor = info.next)
            LIST_PUSH(&pages, titles_of(listing, query, &info));
        assert_int_equal(info.total, SONGS);
        assert_new_text(words_join(&pages, " "), whole);
        query.page = (PageQuery){.offset = 3 * 17, .limit = 17};
        assert_new_text(titles_of(listing, query, NULL), pages.items[3]);
        text_list_release(&pages);
        free(whole);
    }
    listing_free(listing);
}

static void records_outlive_an_analyser_and_a_short_absence(void **state)
{
    (void)state;
    const int64_t day_s = 86400;
    Track track = {.id = "library-1"};
    Timeline song = made_up_pop_song(120);
    Findings findings = {.summary.recording = "abc"};
    findings_take_timeline(&findings, &song);
    Records *records = records_open(".", &(Analyzer){.revision = "1"}, NULL);
    assert_true(records_put(records, &track, "stamp", &findings) && records_has_recording(records, "abc"));
    records_close(records);

    records = records_open(".", &(Analyzer){.revision = "2"}, NULL);
    TrackRecord record;
    assert_false(records_has_recording(records, "abc"));
    TextList absent = {.items = (char *[]){track.id}, .count = 1};
    records_tidy(records, &absent, day_s);
    records_tidy(records, &(TextList){0}, 2 * day_s);
    records_tidy(records, &absent, 100 * day_s);
    records_tidy(records, &absent, 189 * day_s);
    assert_true(records_find(records, track.id, &record) && !record.is_current &&
                record.summary.song.tempo == 120);
    assert_true(record.summary.stars_tenths[0][DIFFICULTY_EXPERT] >
                record.summary.stars_tenths[0][DIFFICULTY_EASY]);
    records_tidy(records, &absent, 191 * day_s);
    assert_false(records_find(records, track.id, &record));
    records_close(records);
    LIST_RELEASE(&findings.timeline);
    timeline_release(&song);
}

static char *cell_of(const char *text)
{
    char *cell = NULL;
    FILE *out = open_memstream(&cell, &(size_t){0});
    csv_write_text(out, text);
    fclose(out);
    return cell;
}

static void text_stays_text_in_a_spreadsheet(void **state)
{
    (void)state;
    static const char *const guarded[] = {"=1+1", " =A1", "＝A1", "+44",  "-x",    "@SUM", "\tx",
                                          "007",  "1979", "1-2",  "3 AM", "May 1", "1E5",  "TRUE",
                                          "#N/A", "'Til", "$5",   "4:44", "(1)",   "50%"};
    static const char *const plain[] = {"", "Été", "99 Luftballons", "a=b", "May", "U2", "one, two\nthree"};
    for (size_t i = 0; i < COUNT_OF(guarded) + COUNT_OF(plain); i++) {
        const char *text = i < COUNT_OF(guarded) ? guarded[i] : plain[i - COUNT_OF(guarded)];
        char *wanted = text_format(i < COUNT_OF(guarded) ? "\"'%s\"" : "\"%s\"", text);
        assert_new_text(cell_of(text), wanted);
        free(wanted);
    }
    assert_new_text(cell_of("a \"b\" \xFF"), "\"a \"\"b\"\" \uFFFD\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packed_timeline_comes_back_whole_and_damage_is_noticed),
        cmocka_unit_test(keys_are_read_as_people_write_them),
        cmocka_unit_test(songs_make_the_albums_that_their_owner_sees),
        cmocka_unit_test(words_are_sought_in_their_own_fields),
        cmocka_unit_test(a_cursor_keeps_its_place_while_songs_come_and_go),
        cmocka_unit_test(pages_of_any_order_hold_each_song_once),
        scratch_test(records_outlive_an_analyser_and_a_short_absence),
        cmocka_unit_test(text_stays_text_in_a_spreadsheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
