#include "server/search/sources.h"

#include <curl/curl.h>
#include <stdio.h>

#include "common/base/log.h"
#include "common/base/text.h"
#include "server/library/library.h"
#include "server/ranking/index_rows.h"
#include "server/search/registry.h"
#include "server/track/sink.h"

enum { MOST_COVER_BYTES = 16 << 20 };

#define SOURCE_CALLS(kind, name, is_own, pattern) [kind] = &source_##name,
static const SongSource *const registry[SOURCE_COUNT] = {SOURCE_TABLE(SOURCE_CALLS)};

#define SOURCE_LISTED(kind, name, is_own, pattern) " " #name

const char *source_missing_setting(SourceKind source, const SourcesSettings *settings)
{
    return registry[source]->missing_setting ? registry[source]->missing_setting(settings) : NULL;
}

static bool read_enabled(const SourcesSettings *settings, SourceSet *enabled, Error *err)
{
    bool ok = true;
    TextList names = text_split(settings->enabled, ", ");
    LIST_EACH(name, &names) {
        SourceKind source = 0;
        if (!source_from_name(*name, &source))
            ok = error_set(err, ERROR_INVALID,
                           "the setting sources names \"%s\"; the sources are:" SOURCE_TABLE(SOURCE_LISTED),
                           *name);
        else if (!source_missing_setting(source, settings))
            *enabled |= SOURCE_BIT(source);
    }
    text_list_release(&names);
    return ok;
}

/* Returns `ok`. */
static bool name_source_on_failure(SourceKind source, bool ok, Error *err)
{
    if (!ok) error_prefix(err, "%s", source_name(source));
    return ok;
}

Sources *sources_open(const SourcesOpts *opts, Error *err)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Sources *sources = NEW(Sources);
    sources->opts = *opts;
    sources->remote_searches = remote_searches_new(sources->open, opts->settings);
    pthread_mutex_init(&sources->stored_lock, NULL);
    sources->stored = index_open(":memory:", err);
    bool ok = sources->stored && read_enabled(opts->settings, &sources->enabled, err);
    for (SourceKind source = 0; ok && source < SOURCE_COUNT; source++) {
        if (!registry[source]->open || !sources_enabled(sources, source)) continue;
        sources->open[source] = (OpenSource){registry[source], registry[source]->open(opts, err)};
        ok = name_source_on_failure(source, sources->open[source].self != NULL, err);
    }
    if (ok) return sources;
    sources_close(sources);
    return NULL;
}

void sources_close(Sources *sources)
{
    if (!sources) return;
    remote_searches_free(sources->remote_searches);
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        if (sources->open[source].self) sources->open[source].calls->close(sources->open[source].self);
    database_close(sources->stored);
    pthread_mutex_destroy(&sources->stored_lock);
    free(sources);
    curl_global_cleanup();
}

bool sources_enabled(const Sources *sources, SourceKind source)
{
    return sources->enabled & SOURCE_BIT(source);
}

static const OpenSource *source_of(const Sources *sources, const char *id, TrackId *parsed, Error *err)
{
    if (!track_id_parse(id, parsed, err)) return NULL;
    if (sources->open[parsed->source].self) return &sources->open[parsed->source];
    if (parsed->source == SOURCE_UPLOAD)
        error_fill(err, ERROR_NOT_FOUND, "no upload on this server has the id %s", id);
    else
        error_fill(err, ERROR_NOT_FOUND, "the source %s is switched off on this server",
                   source_name(parsed->source));
    return NULL;
}

bool sources_may_have(const Sources *sources, const char *id, Error *err)
{
    TrackId parsed;
    return source_of(sources, id, &parsed, err) != NULL;
}

bool sources_describe(Sources *sources, const char *id, Track *out, const Cancel *cancel, Error *err)
{
    TrackId parsed;
    const OpenSource *source = source_of(sources, id, &parsed, err);
    if (!source) return false;
    if (!source->calls->stamp && remote_searches_recall(sources->remote_searches, id, out)) return true;
    if (!name_source_on_failure(parsed.source,
                                source->calls->describe(source->self, parsed.item, out, cancel, err), err))
        return false;
    text_copy(out->id, sizeof out->id, id); /* a service may answer under another name for the same song */
    return true;
}

bool sources_fetch(Sources *sources, const char *id, const Sink *to, const Cancel *cancel, Error *err)
{
    TrackId parsed;
    const OpenSource *source = source_of(sources, id, &parsed, err);
    return source &&
           name_source_on_failure(parsed.source,
                                  source->calls->fetch(source->self, parsed.item, to, cancel, err), err);
}

bool sources_stamp(Sources *sources, const char *id, char stamp[static SOURCE_STAMP_SIZE],
                   const Cancel *cancel)
{
    TrackId parsed;
    *stamp = '\0';
    if (!track_id_parse(id, &parsed, NULL)) return false;
    const SongSource *calls = registry[parsed.source];
    void *self = sources->open[parsed.source].self;
    return !calls->stamp || (self && calls->stamp(self, parsed.item, stamp, cancel));
}

LibraryFile *sources_open_file(Sources *sources, const char *id, const Cancel *cancel, Error *err)
{
    TrackId parsed;
    const OpenSource *source = source_of(sources, id, &parsed, err);
    if (!source) return NULL;
    LibraryFile *file = library_open_file(source->self, parsed.item, cancel, err);
    name_source_on_failure(parsed.source, file != NULL, err);
    return file;
}

/* By the bytes, so that a source cannot pass off a page or a script as a picture. */
static const char *picture_type(const ByteList *bytes)
{
    if (bytes->count < 12) return NULL;
    if (memcmp(bytes->items, "\xFF\xD8\xFF", 3) == 0) return "image/jpeg";
    if (memcmp(bytes->items, "\x89PNG", 4) == 0) return "image/png";
    return memcmp(bytes->items, "RIFF", 4) == 0 && memcmp(bytes->items + 8, "WEBP", 4) == 0 ? "image/webp"
                                                                                            : NULL;
}

bool sources_cover(Sources *sources, const char *id, Cover *out, const Cancel *cancel, Error *err)
{
    TrackId parsed;
    const OpenSource *source = source_of(sources, id, &parsed, err);
    if (!source) return false;
    MemorySink picture = {.most_bytes = MOST_COVER_BYTES};
    Sink sink = sink_to_memory(&picture);
    bool ok = source->calls->cover(source->self, parsed.item, &sink, cancel, err) &&
              (picture_type(&picture.bytes) ||
               error_set(err, ERROR_NOT_FOUND, "the cover is not a JPEG, PNG or WebP picture"));
    if (ok)
        *out = (Cover){picture.bytes.items, picture.bytes.count, picture_type(&picture.bytes)};
    else
        LIST_RELEASE(&picture.bytes);
    return name_source_on_failure(parsed.source, ok, err);
}

bool sources_has_collections(const Sources *sources, SourceKind source)
{
    return sources->open[source].self && registry[source]->list_collections;
}

bool sources_list_collections(Sources *sources, SourceKind source, CollectionKind kind, CollectionList *out,
                              const Cancel *cancel, Error *err)
{
    return name_source_on_failure(
        source, registry[source]->list_collections(sources->open[source].self, kind, out, cancel, err), err);
}

bool sources_collection_tracks(Sources *sources, CollectionKind kind, const char *id, TrackList *out,
                               const Cancel *cancel, Error *err)
{
    TrackId parsed;
    const OpenSource *source = source_of(sources, id, &parsed, NULL);
    if (!source || !source->calls->collection_tracks)
        return error_set(err, ERROR_NOT_FOUND, "no album or playlist has the id \"%.80s\"", id);
    return name_source_on_failure(
        parsed.source, source->calls->collection_tracks(source->self, kind, parsed.item, out, cancel, err),
        err);
}

static bool take_first_bytes(void *context, const void *bytes, size_t size, Error *err)
{
    (void)bytes;
    *(bool *)context = size > 0;
    return error_set(err, ERROR_CANCELLED, "that is enough");
}

/* Searching often still works when downloading has broken, so both are tried. */
static bool check_by_use(Sources *sources, const OpenSource *source, char report[static SOURCE_REPORT_SIZE],
                         Error *err)
{
    enum { MOST_TRIES = 3 };
    SourcePage page = {0};
    bool ok = source->calls->search(source->self, "music", 0, &page, NULL, err), flows = false;
    for (size_t i = 0; ok && !flows && i < page.tracks.count && i < MOST_TRIES; i++) {
        TrackId parsed;
        if (source_of(sources, page.tracks.items[i].id, &parsed, err))
            source->calls->fetch(source->self, parsed.item,
                                 &(Sink){.context = &flows, .write = take_first_bytes}, NULL, err);
    }
    if (ok && !flows && page.tracks.count > 0) {
        error_prefix(err, "searching works, but downloading fails");
        ok = false;
    }
    snprintf(report, SOURCE_REPORT_SIZE,
             flows ? "searching and downloading work"
                   : "searching works; it found nothing to try downloading");
    LIST_RELEASE(&page.tracks);
    return ok;
}

bool sources_check(Sources *sources, SourceKind source, char report[static SOURCE_REPORT_SIZE], Error *err)
{
    const OpenSource *open = &sources->open[source];
    snprintf(report, SOURCE_REPORT_SIZE, "needs nothing outside");
    if (!open->self) return true;
    return open->calls->check ? open->calls->check(open->self, report, NULL, err)
                              : check_by_use(sources, open, report, err);
}

void sources_add_stored(Sources *sources, const Track *track)
{
    Error err;
    pthread_mutex_lock(&sources->stored_lock);
    bool ok = database_begin(sources->stored, &err) &&
              database_finish(sources->stored, index_put(sources->stored, track, &err), &err);
    pthread_mutex_unlock(&sources->stored_lock);
    if (!ok) log_error("%s cannot be made searchable: %s", track->id, err.msg);
}

void sources_remove_stored(Sources *sources, const char *id)
{
    pthread_mutex_lock(&sources->stored_lock);
    index_remove(sources->stored, id, NULL);
    pthread_mutex_unlock(&sources->stored_lock);
}

TrackList sources_list_stored(Sources *sources)
{
    TrackList tracks = {0};
    pthread_mutex_lock(&sources->stored_lock);
    Rows rows = database_query(sources->stored, "SELECT " INDEX_TRACK_COLUMNS " FROM tracks", NULL, 0);
    while (rows_next(&rows)) LIST_PUSH(&tracks, index_read_track(&rows));
    rows_end(&rows, NULL);
    pthread_mutex_unlock(&sources->stored_lock);
    return tracks;
}

Indexer *sources_library_indexer(Sources *sources)
{
    void *library = sources->open[SOURCE_LIBRARY].self;
    return library ? library_indexer(library) : NULL;
}

LibraryState sources_library_state(Sources *sources)
{
    Indexer *indexer = sources_library_indexer(sources);
    return indexer ? indexer_state(indexer) : (LibraryState){0};
}

void sources_follow_games(Sources *sources)
{
    library_follow_games(sources->open[SOURCE_LIBRARY].self);
}
