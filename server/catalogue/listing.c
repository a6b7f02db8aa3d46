#include "server/catalogue/listing.h"

#include <inttypes.h>

#include "common/base/text.h"

Listing *listing_new(void)
{
    Listing *listing = NEW(Listing);
    names_init(&listing->names);
    LIST_RESERVE(&listing->songs, 1); /* these spare qsort a NULL */
    LIST_RESERVE(&listing->by_path, 1);
    return listing;
}

void listing_free(Listing *listing)
{
    if (!listing) return;
    for (Groups *groups = listing->groups; groups < listing->groups + GROUP_KINDS; groups++) {
        LIST_EACH(group, &groups->all) LIST_RELEASE(&group->songs);
        LIST_RELEASE(&groups->all);
        key_map_release(&groups->by_key);
    }
    for (SortBy by = 0; by < SORT_STARS; by++) free(listing->sort_values[by]);
    names_release(&listing->names);
    LIST_RELEASE(&listing->songs);
    LIST_RELEASE(&listing->by_path);
    key_map_release(&listing->by_id);
    key_map_release(&listing->by_recording);
    free(listing);
}

Song *listing_find(const Listing *listing, const char *track_id)
{
    uint32_t place = key_map_get(&listing->by_id, key_of_text(0, track_id));
    return place == NOWHERE ? NULL : &listing->songs.items[place];
}

Song *listing_add(Listing *listing, const Track *track)
{
    Song *known = listing_find(listing, track->id);
    if (known) return known;
    Names *names = &listing->names;
    Song song = {.id = names_keep(names, track->id),
                 .id_key = key_of_text(0, track->id),
                 .source = (uint8_t)track->source,
                 .title = names_add(names, track->title),
                 .artist = names_add(names, track->artist),
                 .album = names_add(names, track->album),
                 .album_artist = names_add(names, track->album_artist),
                 .genre = names_add(names, track->genre),
                 .isrc = *track->isrc ? names_keep(names, track->isrc) : "",
                 .recording = "",
                 .disc_number = track->disc_number,
                 .track_number = track->track_number,
                 .summary.duration_s = track->duration_s,
                 .album_group = NOWHERE,
                 .folder = NOWHERE,
                 .album_rank = NOWHERE,
                 .path_rank = NOWHERE};
    key_map_put(&listing->by_id, song.id_key, (uint32_t)listing->songs.count);
    LIST_PUSH(&listing->songs, song);
    return &LIST_LAST(&listing->songs);
}

uint64_t recording_key(const char *recording)
{
    char start[GROUP_ID_SIZE];
    text_copy(start, sizeof start, recording);
    return key_of_text(0, start);
}

void listing_set_record(Listing *listing, Song *song, const TrackRecord *record)
{
    song->is_analyzed = record != NULL;
    song->is_current = record && record->is_current && key_of_text(0, record->stamp) == song->stamp_key;
    if (record) song->summary = record->summary.song;
    if (record && !song->added_s) song->added_s = record->added_s;
    if (listing->sort_values[SORT_TITLE]) listing_update_sort_values(listing, song);
    if (!record) return;
    memcpy(song->stars_tenths, record->summary.stars_tenths, sizeof song->stars_tenths);
    if (!text_equal(song->recording, record->summary.recording))
        song->recording = names_keep(&listing->names, record->summary.recording);
    key_map_put(&listing->by_recording, recording_key(song->recording),
                (uint32_t)(song - listing->songs.items));
}

static int by_artist(const void *a, const void *b, void *context)
{
    const Name *names = context;
    const Song *first = a, *second = b;
    const int64_t differences[] = {(int64_t)names[first->artist].rank - names[second->artist].rank,
                                   (int64_t)names[first->album].rank - names[second->album].rank,
                                   (int64_t)first->disc_number - second->disc_number,
                                   (int64_t)first->track_number - second->track_number,
                                   (int64_t)names[first->title].rank - names[second->title].rank};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i]) return differences[i] < 0 ? -1 : 1;
    return strcmp(first->id, second->id);
}

static int by_path(const void *a, const void *b, void *context)
{
    const Song *songs = context;
    return strverscmp(songs[*(const uint32_t *)a].path, songs[*(const uint32_t *)b].path);
}

void listing_finish(Listing *listing, const TextList *roots)
{
    Song *songs = listing->songs.items;
    names_rank(&listing->names);
    qsort_r(songs, listing->songs.count, sizeof *songs, by_artist, listing->names.all.items);
    for (uint32_t place = 0; place < listing->songs.count; place++) {
        key_map_put(&listing->by_id, songs[place].id_key, place);
        if (songs[place].is_analyzed)
            key_map_put(&listing->by_recording, recording_key(songs[place].recording), place);
        if (songs[place].path) LIST_PUSH(&listing->by_path, place);
    }
    qsort_r(listing->by_path.items, listing->by_path.count, sizeof(uint32_t), by_path, songs);
    for (uint32_t rank = 0; rank < listing->by_path.count; rank++)
        songs[listing->by_path.items[rank]].path_rank = rank;
    listing_group_songs(listing, roots);
}

ListedTrack listing_describe(const Listing *listing, const Song *song)
{
    const Name *names = listing->names.all.items;
    ListedTrack listed = {.track = {.source = song->source,
                                    .cached = song->cached,
                                    .disc_number = song->disc_number,
                                    .track_number = song->track_number,
                                    .duration_s = song->summary.duration_s},
                          .is_analyzed = song->is_analyzed,
                          .summary.song = song->summary};
    Track *track = &listed.track;
    text_copy(track->id, sizeof track->id, song->id);
    text_copy(track->title, sizeof track->title, names[song->title].text);
    text_copy(track->artist, sizeof track->artist, names[song->artist].text);
    text_copy(track->album, sizeof track->album, names[song->album].text);
    text_copy(track->album_artist, sizeof track->album_artist, names[song->album_artist].text);
    text_copy(track->genre, sizeof track->genre, names[song->genre].text);
    text_copy(track->isrc, sizeof track->isrc, song->isrc);
    text_copy(listed.summary.recording, sizeof listed.summary.recording, song->recording);
    memcpy(listed.summary.stars_tenths, song->stars_tenths, sizeof song->stars_tenths);
    if (song->album_group != NOWHERE)
        snprintf(listed.album_id, sizeof listed.album_id, "%016" PRIx64,
                 listing->groups[GROUP_ALBUM].all.items[song->album_group].key);
    return listed;
}
