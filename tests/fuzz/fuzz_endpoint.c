/* A URL made from the settings `listen` and `public_url` holds nothing that would break an address. */
#include "common/base/memory.h"
#include "server/http/endpoint.h"

#include <stdint.h>
#include <string.h>

static void check(const BaseUrl *base)
{
    if (strpbrk(base->url, "#?&@ \r\n") || !strstr(base->url, base->host) || !*base->host) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = memory_require(strndup((const char *)data, size));
    Endpoint endpoint = {"127.0.0.1", 8443};
    BaseUrl base;
    if (endpoint_public_url(&endpoint, true, text, &base, NULL)) check(&base);
    if (endpoint_parse(text, &endpoint, NULL)) {
        if (endpoint.port < -1 || endpoint.port > UINT16_MAX) abort();
        base = endpoint_local_url(&endpoint, false);
        check(&base);
    }
    free(text);
    return 0;
}
