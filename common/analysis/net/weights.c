#include <pthread.h>

#include "common/analysis/net/net.h"
#include "common/base/embed.h"
#include "common/base/hash.h"

EMBED(net_weights, "common/analysis/net/weights.bin");

enum { REVISION_DIGITS = 8 };
static char revision[HASH_HEX_SIZE];

Net *net_new(void)
{
    return net_new_with_weights((const float *)net_weights);
}

static void name_revision(void)
{
    hash_bytes(net_weights, EMBED_SIZE(net_weights), revision);
    revision[REVISION_DIGITS] = '\0';
}

const char *net_revision(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, name_revision);
    return revision;
}
