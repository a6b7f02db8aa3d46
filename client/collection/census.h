/* census.h: asks the servers how many songs they have and how far they have come with them, and says when
 * their lists have changed. It is silent while a song is loaded. Writes view.collection.census. */
#pragma once

#include "client/collection/parts.h"

typedef struct Census Census;

Census *census_new(const CollectionParts *parts);
void census_free(Census *census); /* accepts NULL */
void census_update(Census *census, int64_t now_us);
