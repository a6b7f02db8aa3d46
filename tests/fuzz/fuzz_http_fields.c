/* Whatever a header holds, a range that is accepted lies inside the body. */
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/http/fields.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const int64_t body_sizes[] = {0, 1, 1000, INT64_MAX};
    char *value = memory_require(strndup((const char *)data, size));
    for (size_t i = 0; i < COUNT_OF(body_sizes); i++) {
        ByteRange range;
        if (!field_parse_range(value, &range) || !range_resolve(&range, body_sizes[i])) continue;
        if (range.first < 0 || range.first > range.last || range.last >= body_sizes[i]) abort();
    }
    if (field_lists_etag(value, "abc") && !strstr(value, "\"abc\"") && !strchr(value, '*')) abort();
    if (field_accepts_gzip(value) && !strcasestr(value, "gzip")) abort();
    char token[16];
    if (field_bearer_token(value, token, sizeof token) && !strstr(value, token)) abort();
    if (field_length(value) < -1) abort();
    free(value);
    return 0;
}
