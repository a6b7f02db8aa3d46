#include "server/routes/reply_cache.h"

#include <libdeflate.h>

#include "common/base/text.h"

/* Few enough that looking through all the checksums takes a microsecond. */
enum { MOST_ENTRIES = 1024 };

typedef struct {
    uint64_t checksum, last_use;
    char *track_id, *name;
    Content *content;
} Entry;

struct ReplyCache {
    pthread_mutex_t lock;
    LIST(Entry) entries;
    int64_t capacity_bytes, used_bytes;
    uint64_t uses;
    _Atomic uint64_t epoch;
};

/* With room for the gzip form, which is made later. */
static int64_t cost_bytes(const Content *content)
{
    return (int64_t)(content->size + content->size / 3);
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

static void remove_entry(ReplyCache *cache, size_t place)
{
    Entry entry = cache->entries.items[place];
    cache->entries.items[place] = cache->entries.items[--cache->entries.count];
    cache->used_bytes -= cost_bytes(entry.content);
    content_release(entry.content);
    free(entry.track_id);
    free(entry.name);
}

void reply_cache_free(ReplyCache *cache)
{
    if (!cache) return;
    while (cache->entries.count) remove_entry(cache, cache->entries.count - 1);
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

static void remove_least_used(ReplyCache *cache)
{
    size_t oldest = 0;
    for (size_t i = 1; i < cache->entries.count; i++)
        if (cache->entries.items[i].last_use < cache->entries.items[oldest].last_use) oldest = i;
    remove_entry(cache, oldest);
}

void reply_cache_keep(ReplyCache *cache, const char *track_id, const char *name, Content *content,
                      uint64_t epoch)
{
    uint64_t checksum = checksum_of(track_id, name);
    pthread_mutex_lock(&cache->lock);
    if (epoch == cache->epoch && cost_bytes(content) <= cache->capacity_bytes &&
        !find_entry(cache, checksum, track_id, name)) {
        LIST_PUSH(&cache->entries, (Entry){checksum, ++cache->uses, text_duplicate(track_id),
                                           text_duplicate(name), content_retain(content)});
        cache->used_bytes += cost_bytes(content);
        while (cache->used_bytes > cache->capacity_bytes || cache->entries.count > MOST_ENTRIES)
            remove_least_used(cache);
    }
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
    for (size_t i = cache->entries.count; i-- > 0;)
        if (text_equal(cache->entries.items[i].track_id, track_id)) remove_entry(cache, i);
    pthread_mutex_unlock(&cache->lock);
}

int64_t reply_cache_bytes(ReplyCache *cache)
{
    pthread_mutex_lock(&cache->lock);
    int64_t bytes = cache->used_bytes;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}
