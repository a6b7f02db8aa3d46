#include "server/gzip/gzip.h"

#include <libdeflate.h>
#include <stdint.h>

enum { LENGTH_BYTES = 4 }; /* at the end, lowest first */

ByteList gzip_pack(const void *bytes, size_t size, int level)
{
    struct libdeflate_compressor *compressor = memory_require(libdeflate_alloc_compressor(level));
    size_t room = libdeflate_gzip_compress_bound(compressor, size);
    void *packed = memory_resize(NULL, room, 1);
    size_t count = libdeflate_gzip_compress(compressor, bytes, size, packed, room);
    libdeflate_free_compressor(compressor);
    return (ByteList){.items = memory_resize(packed, count, 1), .count = count, .capacity = count};
}

ByteList gzip_unpack(const void *bytes, size_t size, size_t most_bytes)
{
    if (size < LENGTH_BYTES) return (ByteList){0};
    size_t length = 0;
    for (size_t i = 1; i <= LENGTH_BYTES; i++) length = length << 8 | ((const uint8_t *)bytes)[size - i];
    if (length > most_bytes) return (ByteList){0};
    ByteList plain = {.items = memory_alloc(length + 1, 1), .count = length, .capacity = length + 1};
    struct libdeflate_decompressor *decompressor = memory_require(libdeflate_alloc_decompressor());
    if (libdeflate_gzip_decompress(decompressor, bytes, size, plain.items, length, NULL) !=
        LIBDEFLATE_SUCCESS)
        LIST_RELEASE(&plain);
    libdeflate_free_decompressor(decompressor);
    return plain;
}
