#include "server/http/content.h"

#include "common/base/text.h"
#include "server/gzip/gzip.h"

enum {
    SMALLEST_COMPRESSED_BYTES = 1024,
    GZIP_LEVEL = 4, /* for timelines, higher ones take much longer and save little */
};

Content *content_adopt(char *bytes, size_t size, const char *media_type)
{
    Content *content = NEW(Content);
    content->references = 1;
    content->bytes = bytes;
    content->size = size;
    text_copy(content->media_type, sizeof content->media_type, media_type);
    char digest[HASH_HEX_SIZE];
    hash_bytes(bytes, size, digest);
    memcpy(content->etag, digest, sizeof content->etag - 1);
    pthread_mutex_init(&content->gzip_lock, NULL);
    return content;
}

Content *content_retain(Content *content)
{
    content->references++;
    return content;
}

void content_release(Content *content)
{
    if (!content || --content->references > 0) return;
    free(content->bytes);
    free(content->gzip);
    free(content);
}

bool content_is_compressible(const Content *content)
{
    return content->size >= SMALLEST_COMPRESSED_BYTES &&
           (text_starts_with(content->media_type, "text/") || strstr(content->media_type, "json") ||
            text_equal(content->media_type, "application/wasm") ||
            text_equal(content->media_type, "font/ttf"));
}

static void compress_content(Content *content)
{
    ByteList packed = gzip_pack(content->bytes, content->size, GZIP_LEVEL);
    content->gzip_size = packed.count;
    content->gzip = packed.items;
}

const void *content_gzip(Content *content, size_t *size)
{
    pthread_mutex_lock(&content->gzip_lock);
    if (!content->gzip) compress_content(content);
    pthread_mutex_unlock(&content->gzip_lock);
    *size = content->gzip_size;
    return content->gzip;
}
