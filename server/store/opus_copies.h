/* opus_copies.h: the Opus copies of songs. Each is a row of the tracks table under a name that no track id
 * can be, so it is counted, held and evicted as a cached song is, even when its original is an upload. */
#pragma once

#include "server/store/store.h"

#define OPUS_COPY_PREFIX "opus/" /* and then the original's SHA-256 */

/* The name that store_hold takes for the copy, of which it gives only the audio id, the size and the hash.
 * The caller frees it. */
char *store_name_opus(const StoredTrack *original);
/* Marks held audio as the whole copy of that original. Keeps nothing if the original has gone meanwhile. */
bool store_commit_opus(Store *store, const StoredTrack *original, const StoredTrack *copy, Error *err);
