/* Filters and sorts a listing's songs. */
#include "server/catalogue/listing.h"

#include <math.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/timeline/key_names.h"
#include "server/catalogue/paging.h"

enum { ANY_FIELD, TITLE_FIELD, ARTIST_FIELD, ALBUM_FIELD, FIELD_COUNT };
enum { STEPS_FROM_NOTHING = 4 }; /* between having a key and having none */

typedef struct {
    const Listing *listing;
    const TrackQuery *query;
    const Places *order; /* NULL, or the only songs that count, in their usual order */
    Places named;        /* by their ids or recordings */
    uint8_t *votes;      /* for each song, in how many of the lists that it must be in it is */
    int lists;
    uint32_t only_folder;
    uint32_t *words_found;              /* for each name; NULL when no words are sought */
    uint32_t words_wanted[FIELD_COUNT]; /* their bits */
    uint64_t title_key, album_key;
    char isrc[ISRC_SIZE];
    bool needs_analysis;
    float key_steps[KEY_INDICES]; /* from the key of the query's `near` */
} Search;

static void require_among(Search *search, const Places *songs)
{
    if (!search->votes) search->votes = NEW_ARRAY(uint8_t, search->listing->songs.count + 1);
    LIST_EACH(song, songs) search->votes[*song] += search->votes[*song] == search->lists;
    search->lists++;
}

/* The last list gives the order. */
static void take_order(Search *search, const Places *songs)
{
    if (search->order) require_among(search, search->order);
    search->order = songs;
}

static void require_names(Search *search, GroupKind kind, const char *names)
{
    TextList parts = text_split(names ? names : "", ";");
    LIST_EACH(part, &parts) {
        const Group *group = groups_find(&search->listing->groups[kind], name_key(*part));
        require_among(search, group ? &group->songs : &(Places){0});
    }
    text_list_release(&parts);
}

static bool require_group(Search *search, GroupKind kind, const char *id, const char *noun, Error *err)
{
    if (!id) return true;
    const Groups *groups = &search->listing->groups[kind];
    const Group *group = groups_find(groups, group_key_of_id(id));
    if (!group)
        return error_set(err, ERROR_NOT_FOUND, "no %s has the id \"%.80s\"; /v1/%ss lists them", noun, id,
                         noun);
    take_order(search, &group->songs);
    if (kind == GROUP_FOLDER && search->query->skips_subfolders)
        search->only_folder = (uint32_t)(group - groups->all.items);
    return true;
}

static Places places_of(const Listing *listing, const char *list, bool is_of_recordings)
{
    Places places = {0};
    TextList ids = text_split(list, ",");
    for (size_t i = 0; i < MIN(ids.count, QUERY_MOST_IDS); i++) {
        uint32_t place = is_of_recordings ? key_map_get(&listing->by_recording, recording_key(ids.items[i]))
                                          : key_map_get(&listing->by_id, key_of_text(0, ids.items[i]));
        if (place == NOWHERE) continue;
        const Song *song = &listing->songs.items[place];
        if (!is_of_recordings || (song->is_analyzed && text_starts_with(song->recording, ids.items[i])))
            LIST_PUSH(&places, place);
    }
    text_list_release(&ids);
    return places;
}

static void require_words(Search *search)
{
    const TrackQuery *query = search->query;
    const char *texts[FIELD_COUNT] = {query->words, query->title_words, query->artist_words,
                                      query->album_words};
    TextList words = {0};
    for (int field = 0; field < FIELD_COUNT; field++) {
        size_t before = words.count;
        if (texts[field]) names_add_sought(&words, texts[field]);
        for (size_t i = before; i < MIN(words.count, MOST_SOUGHT_WORDS); i++)
            search->words_wanted[field] |= UINT32_C(1) << i;
    }
    search->words_found = names_find_words(&search->listing->names, &words);
    text_list_release(&words);
}

static void count_key_steps(Search *search, SongKey from)
{
    for (int index = 0; index < KEY_INDICES; index++) {
        SongKey key = {.found = index < 2 * PITCH_CLASSES,
                       .tonic = index % PITCH_CLASSES,
                       .is_minor = index >= PITCH_CLASSES};
        int steps = key.found == from.found ? 0 : STEPS_FROM_NOTHING;
        if (key.found && from.found) {
            int hours = abs(key_camelot_number(key) - key_camelot_number(from));
            steps = MIN(hours, PITCH_CLASSES - hours) + (key.is_minor != from.is_minor);
        }
        search->key_steps[index] = (float)steps;
    }
}

static bool prepare(Search *search, Error *err)
{
    const TrackQuery *query = search->query;
    if (!require_group(search, GROUP_FOLDER, query->folder_id, "folder", err) ||
        !require_group(search, GROUP_ALBUM, query->album_id, "album", err) ||
        !require_group(search, GROUP_PLAYLIST, query->playlist_id, "playlist", err))
        return false;
    if (query->ids || query->recordings) {
        search->named = places_of(search->listing, query->ids ? query->ids : query->recordings, !query->ids);
        take_order(search, &search->named);
    }
    require_names(search, GROUP_ARTIST, query->artist);
    require_names(search, GROUP_GENRE, query->genre);
    require_words(search);
    if (query->near) count_key_steps(search, query->near->song.key);
    if (query->title) search->title_key = name_key(query->title);
    if (query->album) search->album_key = name_key(query->album);
    if (query->isrc) tags_tidy_isrc(query->isrc, search->isrc);
    search->needs_analysis = query->only_analyzed || query->keys || query->near || query->tempo.is_set ||
                             query->energy.is_set || query->stars.is_set;
    return true;
}

static bool has_words(const Search *search, const Song *song)
{
    const uint32_t *found = search->words_found, *wanted = search->words_wanted;
    uint32_t title = found[song->title], artist = found[song->artist] | found[song->album_artist],
             album = found[song->album];
    return !((wanted[ANY_FIELD] & ~(title | artist | album | found[song->genre])) |
             (wanted[TITLE_FIELD] & ~title) | (wanted[ARTIST_FIELD] & ~artist) |
             (wanted[ALBUM_FIELD] & ~album));
}

/* As floats, so that a bound which was copied from a reply includes its song. */
static bool is_within(const Bounds *bounds, double value)
{
    return !bounds->is_set || ((float)value >= (float)bounds->min && (float)value <= (float)bounds->max);
}

static bool sounds_right(const TrackQuery *query, const Song *song)
{
    const SongSummary *summary = &song->summary;
    return song->is_analyzed && (!query->keys || query->keys & key_set_of(summary->key)) &&
           is_within(&query->tempo, summary->tempo) && is_within(&query->energy, summary->energy) &&
           is_within(&query->stars, song->stars_tenths[query->mode][query->difficulty] / 10.0) &&
           !(query->near && summary->tempo == query->near->song.tempo &&
             text_equal(song->recording, query->near->recording));
}

static bool passes(const Search *search, uint32_t place)
{
    const TrackQuery *query = search->query;
    const Song *song = &search->listing->songs.items[place];
    const Name *names = search->listing->names.all.items;
    return (!search->votes || search->votes[place] == search->lists) &&
           (!query->sources || query->sources & SOURCE_BIT(song->source)) &&
           (!search->words_found || has_words(search, song)) &&
           (!search->needs_analysis || sounds_right(query, song)) &&
           (!query->only_unanalyzed || !song->is_analyzed) &&
           (!query->duration.is_set || is_within(&query->duration, song->summary.duration_s)) &&
           (search->only_folder == NOWHERE || song->folder == search->only_folder) &&
           (!query->title || names[song->title].key == search->title_key) &&
           (!query->album || names[song->album].key == search->album_key) &&
           (!query->isrc || (*song->isrc && text_equal(song->isrc, search->isrc)));
}

/* One step is a tempo 4% off, the next key on the Camelot wheel, or 0.05 of energy. Half or double the tempo
 * is two steps. */
static float steps_between(const Search *search, const SongSummary *a)
{
    const SongSummary *b = &search->query->near->song;
    float tempo = a->tempo == b->tempo ? 0 : 3 * STEPS_FROM_NOTHING;
    if (a->tempo > 0 && b->tempo > 0) {
        float octaves = fabsf(log2f((float)(a->tempo / b->tempo))), step = 0.0566F;
        tempo = MIN(octaves / step, fabsf(octaves - 1) / step + 2);
    }
    return tempo + search->key_steps[key_index_of(a->key)] + fabsf(a->energy - b->energy) / 0.05F;
}

static uint32_t in_thousandths(double value)
{
    return (uint32_t)CLAMP(1000 * value + 0.5, 0, INT32_MAX);
}

static uint32_t measured_value(const SongSummary *summary, SortBy by)
{
    switch (by) {
    case SORT_TEMPO: return summary->tempo > 0 ? in_thousandths(summary->tempo) : NOWHERE;
    case SORT_KEY:
        return summary->key.found ? (uint32_t)(2 * key_camelot_number(summary->key) + !summary->key.is_minor)
                                  : NOWHERE;
    case SORT_ENERGY: return in_thousandths(summary->energy);
    default: return in_thousandths(summary->loudness + 1000);
    }
}

static uint32_t value_of(const Listing *listing, const Song *song, SortBy by)
{
    switch (by) {
    case SORT_ARTIST: return song->artist ? (uint32_t)(song - listing->songs.items) : NOWHERE;
    case SORT_TITLE: return listing->names.all.items[song->title].rank;
    case SORT_ALBUM: return song->album_rank;
    case SORT_PATH: return song->path_rank;
    case SORT_ADDED: return value_of_date(song->added_s);
    case SORT_DURATION:
        return song->summary.duration_s > 0 ? in_thousandths(song->summary.duration_s) : NOWHERE;
    default: return song->is_analyzed ? measured_value(&song->summary, by) : NOWHERE;
    }
}

void listing_update_sort_values(Listing *listing, const Song *song)
{
    size_t first = song ? (size_t)(song - listing->songs.items) : 0,
           end = song ? first + 1 : listing->songs.count;
    for (SortBy by = SORT_ARTIST; !song && by < SORT_STARS; by++)
        listing->sort_values[by] = NEW_ARRAY(uint32_t, end + 1);
    for (size_t place = first; place < end; place++)
        for (SortBy by = SORT_ARTIST; by < SORT_STARS; by++)
            listing->sort_values[by][place] = value_of(listing, &listing->songs.items[place], by);
}

/* `position` is the song's in the search's order. */
static uint32_t sort_value(const Search *search, uint32_t place, uint32_t position)
{
    const TrackQuery *query = search->query;
    const Song *song = &search->listing->songs.items[place];
    switch (query->sort.by) {
    case SORT_USUAL: return query->near ? in_thousandths(steps_between(search, &song->summary)) : position;
    case SORT_STARS: return song->is_analyzed ? song->stars_tenths[query->mode][query->difficulty] : NOWHERE;
    case SORT_RANDOM: return key_of_pair(query->sort.seed, song->id_key) & INT32_MAX;
    default: return search->listing->sort_values[query->sort.by][place];
    }
}

static Hits collect(const Search *search)
{
    const TrackQuery *query = search->query;
    size_t songs = search->listing->songs.count, count = search->order ? search->order->count : songs;
    /* A playlist may repeat a song, which only its own order can show. */
    bool *is_taken =
        search->order && (query->sort.by != SORT_USUAL || query->near) ? NEW_ARRAY(bool, songs + 1) : NULL;
    Hits hits = {0};
    LIST_RESERVE(&hits, count);
    for (uint32_t position = 0; position < count; position++) {
        uint32_t place = search->order ? search->order->items[position] : position;
        if ((is_taken && is_taken[place]) || !passes(search, place)) continue;
        hits.items[hits.count++] =
            hit_make(sort_value(search, place, position), query->sort.is_reversed, place);
        if (is_taken) is_taken[place] = true;
    }
    free(is_taken);
    return hits;
}

static uint64_t song_key(const void *songs, uint32_t place)
{
    return ((const Song *)songs)[place].id_key;
}

bool listing_find_tracks(const Listing *listing, const TrackQuery *query, const Places *order, TrackPage *out,
                         Error *err)
{
    Search search = {.listing = listing, .query = query, .order = order, .only_folder = NOWHERE};
    bool ok = prepare(&search, err);
    Hits hits = ok ? collect(&search) : (Hits){0};
    PagedThings songs = {&listing->by_id, song_key, listing->songs.items, query->sort.by <= SORT_PATH};
    ok = ok && paging_select(&hits, &query->page, &songs, &out->info, err);
    if (ok) LIST_RESERVE(&out->tracks, hits.count);
    for (size_t i = 0; ok && i < hits.count; i++)
        LIST_PUSH(&out->tracks, listing_describe(listing, &listing->songs.items[hit_place(hits.items[i])]));
    LIST_RELEASE(&hits);
    LIST_RELEASE(&search.named);
    free(search.votes);
    free(search.words_found);
    return ok;
}
