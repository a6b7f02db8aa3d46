#include "server/catalogue/internal.h"

#include <inttypes.h>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/pipeline/identity.h"
#include "common/pipeline/presets.h"
#include "server/ranking/words.h"

Catalogue *catalogue_open(const DaemonConfig *settings, const char *folder, Sources *sources, Error *err)
{
    AnalysisSettings analysis = presets_resolve(&settings->table);
    Analyzer analyzer = analyzer_of(&analysis);
    Records *records = records_open(folder, &analyzer, err);
    if (!records) return NULL;
    Catalogue *catalogue = NEW(Catalogue);
    *catalogue = (Catalogue){.settings = settings,
                             .folder = folder,
                             .analysis = analysis,
                             .analyzer = analyzer,
                             .thumbnails = thumbnails_new(folder),
                             .sources = sources,
                             .indexer = sources_library_indexer(sources),
                             .records = records,
                             .version_seed = (uint64_t)clock_wall_us(),
                             .listing = listing_new(),
                             .listed_changes = -1,
                             .listing_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER};
    if (catalogue->indexer && settings->sources.library_analyze)
        catalogue->background = background_start(catalogue);
    catalogue->lister = thread_start(lister_run, catalogue);
    catalogue->shelver = thread_start(remote_shelves_run, catalogue);
    return catalogue;
}

void catalogue_interrupt(Catalogue *catalogue)
{
    cancel_request(&catalogue->stopping);
    catalogue_wake(catalogue);
}

void catalogue_close(Catalogue *catalogue)
{
    if (!catalogue) return;
    catalogue_interrupt(catalogue);
    pthread_join(catalogue->lister, NULL);
    pthread_join(catalogue->shelver, NULL);
    background_stop(catalogue->background);
    thumbnails_free(catalogue->thumbnails);
    records_close(catalogue->records);
    listing_free(catalogue->listing);
    LIST_RELEASE(&catalogue->missed);
    text_list_release(&catalogue->keeping);
    free(catalogue);
}

/* The caller unlocks it. */
static const Listing *read_listing(Catalogue *catalogue, char version[static CATALOGUE_VERSION_SIZE])
{
    pthread_rwlock_rdlock(&catalogue->listing_lock);
    snprintf(version, CATALOGUE_VERSION_SIZE, "%016" PRIx64,
             key_of_pair(catalogue->version_seed, (uint64_t)catalogue->listed_changes));
    return catalogue->listing;
}

/* With each id that a library song once had replaced by the one that it has now. The caller frees it. */
static char *present_ids(Catalogue *catalogue, const char *list)
{
    TextList ids = text_split(list, ",");
    LIST_EACH(id, &ids) {
        char present[TRACK_ID_SIZE];
        if (!catalogue->indexer || !indexer_present_id(catalogue->indexer, *id, present)) continue;
        free(*id);
        *id = text_duplicate(present);
    }
    char *joined = words_join(&ids, ",");
    text_list_release(&ids);
    return joined;
}

bool catalogue_find_tracks(Catalogue *catalogue, const TrackQuery *query, TrackPage *out, Error *err)
{
    bool is_remote = remote_shelves_serve(query);
    catalogue_await_listing(catalogue, is_remote ? 0 : query->page.wait_s);
    TrackQuery asked = *query;
    char *ids = query->ids ? present_ids(catalogue, query->ids) : NULL;
    asked.ids = ids;
    const Listing *listing = read_listing(catalogue, out->info.version);
    bool ok = is_remote || listing_find_tracks(listing, &asked, NULL, out, err);
    pthread_rwlock_unlock(&catalogue->listing_lock);
    if (is_remote) ok = remote_shelves_find_tracks(catalogue, &asked, out, err);
    free(ids);
    return ok;
}

bool catalogue_find_groups(Catalogue *catalogue, const GroupQuery *query, GroupPage *out, Error *err)
{
    remote_shelves_want(catalogue, query, out);
    catalogue_await_listing(catalogue, query->page.wait_s);
    bool ok = listing_find_groups(read_listing(catalogue, out->info.version), query, out, err);
    pthread_rwlock_unlock(&catalogue->listing_lock);
    return ok;
}

static void await_keeping(Catalogue *catalogue, const char *track_id)
{
    pthread_mutex_lock(&catalogue->lock);
    while (words_contain(&catalogue->keeping, track_id))
        pthread_cond_wait(&catalogue->changed, &catalogue->lock);
    pthread_mutex_unlock(&catalogue->lock);
}

bool catalogue_summary(Catalogue *catalogue, const char *track_id, TrackSummary *out)
{
    await_keeping(catalogue, track_id);
    TrackRecord record;
    char present[TRACK_ID_SIZE];
    bool found = records_find(catalogue->records, track_id, &record) ||
                 (catalogue->indexer && indexer_present_id(catalogue->indexer, track_id, present) &&
                  !text_equal(present, track_id) && records_find(catalogue->records, present, &record));
    if (found) *out = record.summary;
    return found;
}

ListedTrack catalogue_describe(Catalogue *catalogue, const Track *track)
{
    ListedTrack listed = {0};
    await_keeping(catalogue, track->id);
    pthread_rwlock_rdlock(&catalogue->listing_lock);
    const Song *song = listing_find(catalogue->listing, track->id);
    if (song) listed = listing_describe(catalogue->listing, song);
    pthread_rwlock_unlock(&catalogue->listing_lock);
    bool is_listed = *listed.track.id;
    Track named = *track;
    if (!*named.isrc) memcpy(named.isrc, listed.track.isrc, sizeof named.isrc); /* the store keeps none */
    listed.track = named;
    if (!is_listed) listed.is_analyzed = catalogue_summary(catalogue, track->id, &listed.summary);
    return listed;
}

bool catalogue_thumbnail(Catalogue *catalogue, ThumbnailRequest request, Cover *out, Error *err)
{
    pthread_rwlock_rdlock(&catalogue->listing_lock);
    const Song *song = listing_find(catalogue->listing, request.track_id);
    char *path = song && song->path ? text_duplicate(song->path) : NULL;
    pthread_rwlock_unlock(&catalogue->listing_lock);
    request.song_path = path;
    bool ok = thumbnails_get(catalogue->thumbnails, &request, out, err);
    free(path);
    return ok;
}

CatalogueState catalogue_state(Catalogue *catalogue)
{
    catalogue_await_listing(catalogue, 0);
    /* In this order, or a scan could end unseen between the two. */
    CatalogueState state = {.is_indexing = catalogue->indexer && indexer_is_scanning(catalogue->indexer)};
    const Listing *listing = read_listing(catalogue, state.version);
    state.is_indexing |= catalogue->listed_changes != catalogue_changes(catalogue);
    state.tracks = listing->songs.count;
    for (GroupKind kind = 0; kind < GROUP_KINDS; kind++) state.groups[kind] = listing->groups[kind].all.count;
    LIST_EACH(song, &listing->songs) state.done += song->source == SOURCE_LIBRARY && song->is_current;
    state.failed = background_count_failures(catalogue->background, listing);
    state.waiting = listing->by_path.count - state.done - state.failed;
    pthread_rwlock_unlock(&catalogue->listing_lock);
    return state;
}

bool catalogue_has_analyzer(const Catalogue *catalogue, const Analyzer *analyzer)
{
    return text_equal(analyzer->settings, catalogue->analyzer.settings); /* which include the detector */
}

bool catalogue_has_fingerprint(Catalogue *catalogue, const char *fingerprint)
{
    return records_has_fingerprint(catalogue->records, fingerprint);
}

bool catalogue_has_recording(Catalogue *catalogue, const char *recording)
{
    return records_has_recording(catalogue->records, recording);
}

bool catalogue_load_timeline(Catalogue *catalogue, const char *recording, Timeline *out)
{
    return records_load_timeline(catalogue->records, recording, out);
}

bool catalogue_find_song(Catalogue *catalogue, const char *track_id, const char *stamp, KnownSong *out)
{
    TrackRecord record;
    if (!records_find(catalogue->records, track_id, &record) || !record.is_current ||
        !text_equal(record.stamp, stamp))
        return false;
    memcpy(out->recording, record.summary.recording, HASH_HEX_SIZE);
    memcpy(out->sha256, record.sha256, HASH_HEX_SIZE);
    return true;
}

static void list_anew(Catalogue *catalogue)
{
    catalogue->changes++;
    catalogue_wake(catalogue);
}

static bool is_of_library(const char *track_id)
{
    TrackId id;
    return track_id_parse(track_id, &id, NULL) && id.source == SOURCE_LIBRARY;
}

void catalogue_keep(Catalogue *catalogue, const Track *track, const char *stamp, const Findings *findings)
{
    if (!records_put(catalogue->records, track, stamp, findings)) return;
    catalogue_change_song(catalogue, track->id, SONG_ANALYZED);
    if (track->source != SOURCE_LIBRARY) list_anew(catalogue);
}

void catalogue_begin_keeping(Catalogue *catalogue, const char *track_id)
{
    pthread_mutex_lock(&catalogue->lock);
    LIST_PUSH(&catalogue->keeping, text_duplicate(track_id));
    pthread_mutex_unlock(&catalogue->lock);
}

void catalogue_end_keeping(Catalogue *catalogue, const char *track_id)
{
    pthread_mutex_lock(&catalogue->lock);
    LIST_EACH(id, &catalogue->keeping) {
        if (!text_equal(*id, track_id)) continue;
        free(*id);
        *id = catalogue->keeping.items[--catalogue->keeping.count];
        break;
    }
    pthread_cond_broadcast(&catalogue->changed);
    pthread_mutex_unlock(&catalogue->lock);
}

void catalogue_forget(Catalogue *catalogue, const char *track_id)
{
    thumbnails_forget(catalogue->thumbnails, track_id);
    if (!catalogue_summary(catalogue, track_id, &(TrackSummary){0})) return;
    records_forget(catalogue->records, track_id);
    catalogue_change_song(catalogue, track_id, SONG_ANALYZED);
    list_anew(catalogue);
}

void catalogue_note_stored(Catalogue *catalogue, const char *track_id, bool is_stored)
{
    if (!catalogue) return;
    catalogue_change_song(catalogue, track_id, is_stored ? SONG_CACHED : SONG_EVICTED);
    if (!is_of_library(track_id)) list_anew(catalogue);
}

void catalogue_count_player(Catalogue *catalogue, int change)
{
    background_count_player(catalogue->background, change);
}
