/* shelves.h: keeps the pages in sight of the shelf on the screen loaded and fresh. Writes
 * view.collection.shelves. */
#pragma once

#include "client/collection/parts.h"

typedef struct Shelves Shelves;

Shelves *shelves_new(const CollectionParts *parts);
void shelves_free(Shelves *shelves); /* accepts NULL */
void shelves_update(Shelves *shelves, int64_t now_us);
