/* reply_cache.h: finished bodies in memory, by track and name; the least recently used go first.
 * Any thread. */
#pragma once

#include <stdint.h>

#include "server/http/content.h"

typedef struct ReplyCache ReplyCache;

ReplyCache *reply_cache_new(int64_t capacity_bytes);
void reply_cache_free(ReplyCache *cache); /* accepts NULL */

/* A reference for the caller, or NULL. */
Content *reply_cache_find(ReplyCache *cache, const char *track_id, const char *name);
/* Borrows the content. `epoch` is from before it was read from the store: if a track has been dropped since,
 * nothing is kept, so that a deleted track cannot come back. */
void reply_cache_keep(ReplyCache *cache, const char *track_id, const char *name, Content *content,
                      uint64_t epoch);
uint64_t reply_cache_epoch(ReplyCache *cache);
void reply_cache_drop_track(ReplyCache *cache, const char *track_id);
int64_t reply_cache_bytes(ReplyCache *cache);
