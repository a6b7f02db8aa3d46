/* thumbnails.h: small covers for lists, from the song's file, its kept cover or its server. The screens keep
 * them, and ask only for those in sight. Writes view.collection.thumbnails. */
#pragma once

#include "client/collection/parts.h"

typedef struct Thumbnails Thumbnails;

Thumbnails *thumbnails_new(const CollectionParts *parts);
void thumbnails_free(Thumbnails *thumbnails); /* accepts NULL */
