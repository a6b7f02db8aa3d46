/* gzip.h: whole buffers to gzip and back. The format brings a checksum and the length. */
#pragma once

#include "common/base/list.h"

/* The caller releases the result. */
ByteList gzip_pack(const void *bytes, size_t size, int level);
/* A NUL follows the result, outside its count. Its items are NULL for damaged bytes, and past `most_bytes`.
 */
ByteList gzip_unpack(const void *bytes, size_t size, size_t most_bytes);
