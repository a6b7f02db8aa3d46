#include "server/spotify/hits.h"

#include "server/ranking/match.h"
#include "server/ranking/words.h"

/* A person is shown the nearest songs when none matches. A program would take the first for the one it named.
 */
static const double least_coverage = 0.7;

/* *failure is filled if a source failed. */
static bool add_best(const HitSources *from, const SpotifyQuery *query, TrackList *out, Error *failure,
                     Error *err)
{
    char *text = spotify_query_words(query);
    SearchRequest request = {
        .query = text, .limit = SEARCH_MAX_LIMIT, .wait_s = from->wait_s, .cancel = from->cancel};
    SearchResult result = {0};
    bool ok = !*text || search_run(from->sources, &request, &result, err);
    TextList words = words_of(text);
    LIST_EACH(track, &result.tracks) {
        bool is_guess =
            track_is_own_music(track) && words.count && match_coverage(&words, track) < least_coverage;
        ListedTrack listed = catalogue_describe(from->catalogue, track);
        if (!is_guess && spotify_query_admits(query, &listed.track)) LIST_PUSH(out, listed.track);
    }
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        if (result.outcome.failed[source])
            error_fill(failure, ERROR_UPSTREAM, "nothing was found, but %s",
                       result.outcome.errors[source].msg);
    text_list_release(&words);
    search_result_release(&result);
    free(text);
    return ok;
}

static const char *given(const SpotifyQuery *query, QueryField field)
{
    return *query->fields[field] ? query->fields[field] : NULL;
}

static bool add_catalogue(const HitSources *from, const SpotifyQuery *query, size_t most, TrackList *out,
                          Error *err)
{
    char *words = text_format("%s %s", query->fields[FIELD_ANY], query->fields[FIELD_GENRE]);
    TrackQuery asked = {.words = words,
                        .title_words = given(query, FIELD_TRACK),
                        .artist_words = given(query, FIELD_ARTIST),
                        .album_words = given(query, FIELD_ALBUM),
                        .isrc = given(query, FIELD_ISRC),
                        .page = {.limit = PAGE_LARGEST_LIMIT, .wait_s = from->wait_s}};
    bool ok = true;
    for (bool has_more = true; ok && has_more && (size_t)asked.page.offset < most;) {
        TrackPage page = {0};
        ok = catalogue_find_tracks(from->catalogue, &asked, &page, err);
        LIST_EACH(listed, &page.tracks)
            if (spotify_query_admits(query, &listed->track)) LIST_PUSH(out, listed->track);
        has_more = *page.info.next;
        asked.page.offset += asked.page.limit;
        LIST_RELEASE(&page.tracks);
    }
    free(words);
    return ok;
}

bool spotify_find_hits(const HitSources *from, const SpotifyQuery *query, size_t most, TrackList *out,
                       Error *err)
{
    Error failure = {0};
    if (!add_best(from, query, out, &failure, err) || !add_catalogue(from, query, most, out, err))
        return false;
    return out->count || !failure.code || error_set(err, failure.code, "%s", failure.msg);
}
