/* Makes a new listing whenever songs have come or gone, and puts it in the old one's place. */
#include "server/catalogue/internal.h"

#include "common/base/clock.h"
#include "common/base/text.h"

enum { LARGEST_SMALL_LISTING = 10000 };
enum { RESTS_FOR_A_LISTING = 4 }; /* so that a long scan of a large library does not keep a core listing */

static const int64_t check_us = 250 * US_PER_MS, longest_wait_us = 60 * US_PER_SECOND,
                     tidy_interval_us = 24 * US_PER_SECOND * 3600;

typedef struct {
    Listing *listing;
    SourceSet sources;   /* that are on */
    TextList absent_ids; /* of library tracks and uploads that have a record and are not listed */
} Draft;

int64_t catalogue_changes(Catalogue *catalogue)
{
    return catalogue->changes + (catalogue->indexer ? indexer_changes(catalogue->indexer) : 0);
}

void catalogue_wake(Catalogue *catalogue)
{
    pthread_mutex_lock(&catalogue->lock);
    pthread_cond_broadcast(&catalogue->changed);
    pthread_mutex_unlock(&catalogue->lock);
}

static void apply_change(Catalogue *catalogue, const SongChange *change)
{
    Song *song = listing_find(catalogue->listing, change->track_id);
    TrackRecord record;
    if (song && change->what == SONG_ANALYZED)
        listing_set_record(catalogue->listing, song,
                           records_find(catalogue->records, change->track_id, &record) ? &record : NULL);
    else if (song)
        song->cached = change->what == SONG_CACHED;
}

void catalogue_change_song(Catalogue *catalogue, const char *track_id, SongEvent what)
{
    SongChange change = {.what = what};
    text_copy(change.track_id, sizeof change.track_id, track_id);
    pthread_rwlock_wrlock(&catalogue->listing_lock);
    apply_change(catalogue, &change);
    if (catalogue->is_listing) LIST_PUSH(&catalogue->missed, change);
    pthread_rwlock_unlock(&catalogue->listing_lock);
}

static void add_library_song(void *context, const IndexedSong *indexed)
{
    Listing *listing = context;
    Song *song = listing_add(listing, &indexed->track);
    if (song->path) return; /* a second copy */
    song->path = names_keep(&listing->names, indexed->path);
    song->stamp_key = key_of_text(0, indexed->stamp);
    song->added_s = indexed->found_us / US_PER_SECOND;
}

/* An upload exists only while it is stored, and a remote song also while its source is on. */
static void add_record(void *context, const TrackRecord *record, const Track *track)
{
    Draft *draft = context;
    bool is_remote = track && track->source != SOURCE_UPLOAD && draft->sources & SOURCE_BIT(track->source);
    Song *song =
        is_remote ? listing_add(draft->listing, track) : listing_find(draft->listing, record->track_id);
    if (song) listing_set_record(draft->listing, song, record);
    if (song && track && !*song->isrc) song->isrc = names_keep(&draft->listing->names, track->isrc);
    if (!song && (!track || track->source == SOURCE_UPLOAD))
        LIST_PUSH(&draft->absent_ids, text_duplicate(record->track_id));
}

/* A library without folders is as good as switched off, and what was cached from it is all there is. */
static void add_stored(Catalogue *catalogue, Listing *listing, bool has_library)
{
    TrackList stored = sources_list_stored(catalogue->sources);
    LIST_EACH(track, &stored) {
        Song *song = track->source == SOURCE_LIBRARY && has_library ? listing_find(listing, track->id)
                                                                    : listing_add(listing, track);
        if (song) song->cached = true;
    }
    LIST_RELEASE(&stored);
}

/* False if the library could not be read. */
static bool fill(Catalogue *catalogue, Draft *draft)
{
    TextList roots = {0}, playlists = {0};
    bool ok = true;
    if (catalogue->indexer) {
        indexer_copy_paths(catalogue->indexer, &roots, &playlists);
        ok = indexer_each_song(catalogue->indexer, add_library_song, draft->listing);
    }
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        draft->sources |= sources_enabled(catalogue->sources, source) ? SOURCE_BIT(source) : 0;
    add_stored(catalogue, draft->listing, roots.count > 0);
    records_each(catalogue->records, add_record, draft);
    listing_finish(draft->listing, &roots);
    listing_add_playlists(draft->listing, &playlists);
    remote_shelves_list(catalogue, draft->listing);
    listing_rank_groups(draft->listing);
    text_list_release(&roots);
    text_list_release(&playlists);
    return ok;
}

static void publish(Catalogue *catalogue, Listing *listing, int64_t changes)
{
    pthread_rwlock_wrlock(&catalogue->listing_lock);
    Listing *old = catalogue->listing;
    catalogue->listing = listing;
    LIST_EACH(change, &catalogue->missed) apply_change(catalogue, change);
    LIST_RELEASE(&catalogue->missed);
    catalogue->is_listing = false;
    catalogue->is_small = listing->songs.count <= LARGEST_SMALL_LISTING;
    catalogue->listed_changes = changes;
    pthread_rwlock_unlock(&catalogue->listing_lock);
    catalogue_wake(catalogue);
    background_wake(catalogue->background);
    listing_free(old);
}

static void list_all(Catalogue *catalogue, int64_t *tidy_due_us)
{
    pthread_rwlock_wrlock(&catalogue->listing_lock);
    catalogue->is_listing = true;
    pthread_rwlock_unlock(&catalogue->listing_lock);
    bool is_whole = !catalogue->indexer || !indexer_is_scanning(catalogue->indexer);
    int64_t changes = catalogue_changes(catalogue);
    Draft draft = {.listing = listing_new()};
    is_whole &= fill(catalogue, &draft);
    publish(catalogue, draft.listing, changes);
    if (is_whole && clock_now_us() >= *tidy_due_us) {
        records_tidy(catalogue->records, &draft.absent_ids, clock_wall_us() / US_PER_SECOND);
        *tidy_due_us = clock_now_us() + tidy_interval_us;
    }
    text_list_release(&draft.absent_ids);
}

/* False when the server stops. */
static bool wait_for_changes(Catalogue *catalogue, int64_t rested_us)
{
    pthread_mutex_lock(&catalogue->lock);
    while (!cancel_requested(&catalogue->stopping) &&
           (catalogue->listed_changes == catalogue_changes(catalogue) ||
            (clock_now_us() < rested_us && !catalogue->waiting_readers)))
        condition_wait_until(&catalogue->changed, &catalogue->lock, clock_now_us() + check_us);
    pthread_mutex_unlock(&catalogue->lock);
    return !cancel_requested(&catalogue->stopping);
}

void *lister_run(void *catalogue)
{
    for (int64_t rested_us = 0, tidy_due_us = 0; wait_for_changes(catalogue, rested_us);) {
        int64_t began_cpu_us = clock_thread_cpu_us();
        list_all(catalogue, &tidy_due_us);
        rested_us = clock_now_us() + RESTS_FOR_A_LISTING * (clock_thread_cpu_us() - began_cpu_us);
    }
    return NULL;
}

void catalogue_await_listing(Catalogue *catalogue, double wait_s)
{
    if (catalogue->indexer) {
        sources_follow_games(catalogue->sources);
        if (catalogue->is_small || catalogue->listed_changes < 0)
            indexer_await(catalogue->indexer, clock_now_us() + (int64_t)(wait_s * US_PER_SECOND),
                          &catalogue->stopping);
    }
    int64_t wanted = catalogue->is_small ? catalogue_changes(catalogue) : 0;
    if (catalogue->listed_changes >= wanted) return;
    int64_t deadline_us = clock_now_us() + longest_wait_us;
    pthread_mutex_lock(&catalogue->lock);
    catalogue->waiting_readers++;
    pthread_cond_broadcast(&catalogue->changed);
    while (catalogue->listed_changes < wanted && !cancel_requested(&catalogue->stopping) &&
           condition_wait_until(&catalogue->changed, &catalogue->lock, deadline_us))
        continue;
    catalogue->waiting_readers--;
    pthread_mutex_unlock(&catalogue->lock);
}
