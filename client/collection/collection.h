/* collection.h: all that browsing and the queue need, as one part of the engine. */
#pragma once

#include "client/collection/parts.h"

typedef struct Collection Collection;

/* Without `is_browsed` there is only the queue, and no server is asked about its collection. */
Collection *collection_new(const CollectionParts *parts, bool is_browsed, bool autoplay);
void collection_free(Collection *collection); /* accepts NULL */
void collection_update(Collection *collection, int64_t now_us);
