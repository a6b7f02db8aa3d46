#include "server/http/content.h"

#include <zlib.h>

#include "common/base/text.h"

enum {
    SMALLEST_COMPRESSED_BYTES = 1024,
    GZIP_LEVEL = 4, /* within a tenth of the smallest size for timelines, in a third of the time */
    GZIP_WRAPPER = 16,
    GZIP_MEMORY_LEVEL = 8,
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
           (text_starts_with(content->media_type, "text/") || strstr(content->media_type, "json"));
}

static void compress_content(Content *content)
{
    z_stream stream = {.next_in = (Bytef *)content->bytes, .avail_in = (uInt)content->size};
    deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, GZIP_MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    memory_require(stream.state);
    stream.avail_out = (uInt)deflateBound(&stream, content->size);
    unsigned char *packed = stream.next_out = memory_resize(NULL, stream.avail_out, 1);
    deflate(&stream, Z_FINISH);
    content->gzip_size = stream.total_out;
    content->gzip = memory_resize(packed, content->gzip_size, 1);
    deflateEnd(&stream);
}

const void *content_gzip(Content *content, size_t *size)
{
    pthread_mutex_lock(&content->gzip_lock);
    if (!content->gzip) compress_content(content);
    pthread_mutex_unlock(&content->gzip_lock);
    *size = content->gzip_size;
    return content->gzip;
}
