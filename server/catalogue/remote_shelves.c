/* The albums and playlists of remote sources. Their names are fetched in the background and listed with the
 * library's. The songs of one are fetched when it is opened. */
#include "server/catalogue/internal.h"

#include "common/base/clock.h"

_Static_assert((int)GROUP_ALBUM == COLLECTION_ALBUM && (int)GROUP_PLAYLIST == COLLECTION_PLAYLIST,
               "kinds must agree");

static const int64_t retry_us = 5 * US_PER_SECOND;

static bool lists_equal(const CollectionList *a, const CollectionList *b)
{
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++) {
        const Collection *first = &a->items[i], *second = &b->items[i];
        if (strcmp(first->id, second->id) != 0 || strcmp(first->name, second->name) != 0 ||
            strcmp(first->artist, second->artist) != 0 || first->tracks != second->tracks)
            return false;
    }
    return true;
}

/* Called and left with the lock held. After a failure, the lists stay as they were. */
static void fetch_shelf(Catalogue *catalogue, SourceKind source)
{
    RemoteShelf *shelf = &catalogue->shelves[source];
    Error failure = {0};
    for (CollectionKind kind = 0; kind < COLLECTION_KINDS && !failure.code; kind++) {
        CollectionList fetched = {0};
        pthread_mutex_unlock(&catalogue->lock);
        bool ok = sources_list_collections(catalogue->sources, source, kind, &fetched, &catalogue->stopping,
                                           &failure);
        pthread_mutex_lock(&catalogue->lock);
        if (ok) failure.code = ERROR_NONE;
        if (!ok || lists_equal(&fetched, &shelf->collections[kind])) {
            LIST_RELEASE(&fetched);
            continue;
        }
        LIST_RELEASE(&shelf->collections[kind]);
        shelf->collections[kind] = fetched;
        catalogue->changes++;
    }
    shelf->failure = failure;
    shelf->fetched_us = clock_now_us();
    shelf->is_wanted = false;
    pthread_cond_broadcast(&catalogue->changed);
}

void *remote_shelves_run(void *context)
{
    Catalogue *catalogue = context;
    pthread_mutex_lock(&catalogue->lock);
    while (!cancel_requested(&catalogue->stopping)) {
        SourceKind source = 0;
        while (source < SOURCE_COUNT && !catalogue->shelves[source].is_wanted) source++;
        if (source < SOURCE_COUNT)
            fetch_shelf(catalogue, source);
        else
            pthread_cond_wait(&catalogue->changed, &catalogue->lock);
    }
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        for (CollectionKind kind = 0; kind < COLLECTION_KINDS; kind++)
            LIST_RELEASE(&catalogue->shelves[source].collections[kind]);
    pthread_mutex_unlock(&catalogue->lock);
    return NULL;
}

/* Only the very first fetch is waited for, so a source that is away holds up no later list. */
void remote_shelves_want(Catalogue *catalogue, const GroupQuery *query, GroupPage *out)
{
    if ((int)query->kind >= COLLECTION_KINDS) return;
    int64_t deadline_us = clock_now_us() + (int64_t)(query->page.wait_s * US_PER_SECOND),
            remember_us = (int64_t)(catalogue->settings->sources.remember_s * US_PER_SECOND);
    pthread_mutex_lock(&catalogue->lock);
    for (SourceKind source = 0; source < SOURCE_COUNT; source++) {
        RemoteShelf *shelf = &catalogue->shelves[source];
        if (!sources_has_collections(catalogue->sources, source) ||
            (query->sources && !(query->sources & SOURCE_BIT(source))))
            continue;
        if (!shelf->fetched_us ||
            clock_now_us() > shelf->fetched_us + (shelf->failure.code ? retry_us : remember_us)) {
            shelf->is_wanted = true;
            pthread_cond_broadcast(&catalogue->changed);
        }
        while (!shelf->fetched_us && !cancel_requested(&catalogue->stopping) &&
               condition_wait_until(&catalogue->changed, &catalogue->lock, deadline_us))
            continue;
        out->outcome.pending[source] = !shelf->fetched_us;
        out->outcome.failed[source] = shelf->failure.code != ERROR_NONE;
        out->outcome.errors[source] = shelf->failure;
    }
    pthread_mutex_unlock(&catalogue->lock);
}

void remote_shelves_list(Catalogue *catalogue, Listing *listing)
{
    pthread_mutex_lock(&catalogue->lock);
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        for (CollectionKind kind = 0; kind < COLLECTION_KINDS; kind++)
            LIST_EACH(collection, &catalogue->shelves[source].collections[kind])
                listing_add_collection(listing, (GroupKind)kind, collection);
    pthread_mutex_unlock(&catalogue->lock);
}

static bool is_remote_id(const char *id)
{
    return id && strchr(id, '-');
}

bool remote_shelves_serve(const TrackQuery *query)
{
    return is_remote_id(query->album_id) || is_remote_id(query->playlist_id);
}

static void add_remote_song(Catalogue *catalogue, Listing *listing, const Track *track)
{
    Song *song = listing_add(listing, track);
    TrackRecord record;
    if (records_find(catalogue->records, track->id, &record)) listing_set_record(listing, song, &record);
    pthread_rwlock_rdlock(&catalogue->listing_lock);
    const Song *known = listing_find(catalogue->listing, track->id);
    song->cached = known && known->cached;
    pthread_rwlock_unlock(&catalogue->listing_lock);
}

/* The songs get a small listing of their own, so that every filter and sort applies to them. */
bool remote_shelves_find_tracks(Catalogue *catalogue, const TrackQuery *query, TrackPage *out, Error *err)
{
    TrackQuery rest = *query;
    bool is_album = is_remote_id(query->album_id);
    *(is_album ? &rest.album_id : &rest.playlist_id) = NULL;
    TrackList tracks = {0};
    bool ok = sources_collection_tracks(catalogue->sources, is_album ? COLLECTION_ALBUM : COLLECTION_PLAYLIST,
                                        is_album ? query->album_id : query->playlist_id, &tracks,
                                        &catalogue->stopping, err);
    Listing *listing = listing_new();
    LIST_EACH(track, &tracks) add_remote_song(catalogue, listing, track);
    listing_finish(listing, &(TextList){0});
    listing_rank_groups(listing);
    Places order = {0};
    LIST_EACH(track, &tracks)
        LIST_PUSH(&order, (uint32_t)(listing_find(listing, track->id) - listing->songs.items));
    ok = ok && listing_find_tracks(listing, &rest, &order, out, err);
    LIST_RELEASE(&order);
    LIST_RELEASE(&tracks);
    listing_free(listing);
    return ok;
}
