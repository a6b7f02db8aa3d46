/* subsonic_collections.h: SongSource's calls of the same names, for subsonic.c. */
#pragma once

#include "server/sources/subsonic_client.h"

/* An item that starts so names the server's picture, and no song. */
#define SUBSONIC_COVER_ITEM "cover."

bool subsonic_list_collections(SubsonicClient *client, CollectionKind kind, CollectionList *out,
                               const Cancel *cancel, Error *err);
bool subsonic_collection_tracks(SubsonicClient *client, CollectionKind kind, const char *item, TrackList *out,
                                const Cancel *cancel, Error *err);

/* Older servers send ids as numbers. The caller frees it. */
char *subsonic_id_of(const json_t *entry);
