#include "server/routes/reply_cache.h"

#include <libdeflate.h>

#include "common/base/text.h"
#include "server/folder/share.h"

/* Few enough that looking through all the checksums takes a microsecond. */
enum { MOST_KEPT = 1024 };
/* As with the queue, a token may hold as much of this as it leaves free. */
#define MOST_UNSENT_BYTES (INT64_C(128) << 20)

typedef struct {
    uint64_t checksum, last_use;
    char *track_id, *name; /* a NULL name is never found */
    int64_t token_id;
    bool is_kept; /* otherwise it goes once it has been sent */
    Content *content;
} Entry;

struct ReplyCache {
    pthread_mutex_t lock;
    LIST(Entry) entries;
    int64_t capacity_bytes, kept_bytes;
    size_t kept_count;
    uint64_t uses;
    _Atomic uint64_t epoch;
};

/* With room for the gzip form, which is made later. */
static int64_t cost_bytes(const Content *content)
{
    return (int64_t)(content->size + content->size / 3);
}

static bool is_being_sent(const Entry *entry)
{
    return entry->content->references > 1;
}

static uint64_t checksum_of(const char *track_id, const char *name)
{
    return libdeflate_crc32(libdeflate_crc32(0, track_id, strlen(track_id)), name, strlen(name));
}

ReplyCache *reply_cache_new(int64_t capacity_bytes)
{
    ReplyCache *cache = NEW(ReplyCache);
    cache->capacity_bytes = capacity_bytes;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void stop_keeping(ReplyCache *cache, Entry *entry)
{
    if (!entry->is_kept) return;
    entry->is_kept = false;
    cache->kept_bytes -= cost_bytes(entry->content);
    cache->kept_count--;
}

static void remove_sent(ReplyCache *cache)
{
    for (size_t i = cache->entries.count; i-- > 0;) {
        Entry entry = cache->entries.items[i];
        if (entry.is_kept || is_being_sent(&entry)) continue;
        cache->entries.items[i] = cache->entries.items[--cache->entries.count];
        content_release(entry.content);
        free(entry.track_id);
        free(entry.name);
    }
}

void reply_cache_free(ReplyCache *cache)
{
    if (!cache) return;
    LIST_EACH(entry, &cache->entries) stop_keeping(cache, entry);
    remove_sent(cache);
    LIST_RELEASE(&cache->entries);
    free(cache);
}

static Entry *find_entry(ReplyCache *cache, uint64_t checksum, const char *track_id, const char *name)
{
    LIST_EACH(entry, &cache->entries)
        if (entry->checksum == checksum && text_equal(entry->track_id, track_id) &&
            text_equal(entry->name, name))
            return entry;
    return NULL;
}

Content *reply_cache_find(ReplyCache *cache, const char *track_id, const char *name)
{
    uint64_t checksum = checksum_of(track_id, name);
    pthread_mutex_lock(&cache->lock);
    Entry *entry = find_entry(cache, checksum, track_id, name);
    if (entry) entry->last_use = ++cache->uses;
    Content *content = entry ? content_retain(entry->content) : NULL;
    pthread_mutex_unlock(&cache->lock);
    return content;
}

bool reply_cache_check_share(ReplyCache *cache, int64_t token_id, Error *err)
{
    ShareTally tally = {.token_id = token_id};
    pthread_mutex_lock(&cache->lock);
    LIST_EACH(entry, &cache->entries)
        if (is_being_sent(entry)) share_count(&tally, entry->token_id, cost_bytes(entry->content));
    pthread_mutex_unlock(&cache->lock);
    return tally.own == 0 || share_has_room(&tally, MOST_UNSENT_BYTES, 1) ||
           error_set(err, ERROR_BUSY, "this token has %d MB of replies that it has not read yet",
                     (int)(tally.own >> 20));
}

static Entry *least_used(ReplyCache *cache)
{
    Entry *oldest = NULL;
    LIST_EACH(entry, &cache->entries)
        if (entry->is_kept && (!oldest || entry->last_use < oldest->last_use)) oldest = entry;
    return oldest;
}

void reply_cache_add(ReplyCache *cache, const ReplyLabel *label, Content *content)
{
    Entry entry = {.checksum = checksum_of(label->track_id, label->name ? label->name : ""),
                   .track_id = text_duplicate(label->track_id),
                   .token_id = label->token_id,
                   .content = content_retain(content)};
    pthread_mutex_lock(&cache->lock);
    if (label->name && label->epoch == cache->epoch &&
        !find_entry(cache, entry.checksum, label->track_id, label->name))
        entry.name = text_duplicate(label->name);
    entry.last_use = ++cache->uses;
    entry.is_kept = entry.name && cost_bytes(content) <= cache->capacity_bytes;
    cache->kept_bytes += entry.is_kept ? cost_bytes(content) : 0;
    cache->kept_count += entry.is_kept;
    LIST_PUSH(&cache->entries, entry);
    for (Entry *oldest; (cache->kept_bytes > cache->capacity_bytes || cache->kept_count > MOST_KEPT) &&
                        (oldest = least_used(cache));)
        stop_keeping(cache, oldest);
    remove_sent(cache);
    pthread_mutex_unlock(&cache->lock);
}

uint64_t reply_cache_epoch(ReplyCache *cache)
{
    return cache->epoch;
}

void reply_cache_drop_track(ReplyCache *cache, const char *track_id)
{
    pthread_mutex_lock(&cache->lock);
    cache->epoch++;
    LIST_EACH(entry, &cache->entries) {
        if (!text_equal(entry->track_id, track_id)) continue;
        stop_keeping(cache, entry);
        free(entry->name);
        entry->name = NULL;
    }
    remove_sent(cache);
    pthread_mutex_unlock(&cache->lock);
}

void reply_cache_upkeep(ReplyCache *cache)
{
    pthread_mutex_lock(&cache->lock);
    remove_sent(cache);
    pthread_mutex_unlock(&cache->lock);
}

int64_t reply_cache_bytes(ReplyCache *cache)
{
    int64_t bytes = 0;
    pthread_mutex_lock(&cache->lock);
    LIST_EACH(entry, &cache->entries) bytes += cost_bytes(entry->content);
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}
