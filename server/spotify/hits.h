/* hits.h: all the tracks that answer a query. */
#pragma once

#include "server/catalogue/catalogue.h"
#include "server/spotify/query.h"

typedef struct {
    Sources *sources;
    Catalogue *catalogue;
    double wait_s; /* for remote sources */
    const Cancel *cancel;
} HitSources;

/* Appends the best hits of all sources, best first, and then up to `most` of the catalogue's matches, which
 * may repeat them. Fails if there is none and a source has failed, so that this is not taken for "no such
 * song". */
bool spotify_find_hits(const HitSources *from, const SpotifyQuery *query, size_t most, TrackList *out,
                       Error *err);
