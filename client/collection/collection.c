#include "client/collection/collection.h"

#include "client/collection/census.h"
#include "client/collection/folder_listing.h"
#include "client/collection/queue.h"
#include "client/collection/shelves.h"
#include "client/collection/thumbnails.h"

struct Collection {
    Queue *queue;
    Shelves *shelves;
    Census *census;
    Thumbnails *thumbnails;
    FolderListing *listing;
};

Collection *collection_new(const CollectionParts *parts, bool is_browsed, bool autoplay)
{
    Collection *collection = NEW(Collection);
    collection->queue = queue_new(parts, autoplay);
    if (!is_browsed) return collection;
    collection->shelves = shelves_new(parts);
    collection->census = census_new(parts);
    collection->thumbnails = thumbnails_new(parts);
    collection->listing = folder_listing_new(parts->hub);
    return collection;
}

void collection_free(Collection *collection)
{
    if (!collection) return;
    folder_listing_free(collection->listing);
    thumbnails_free(collection->thumbnails);
    census_free(collection->census);
    shelves_free(collection->shelves);
    queue_free(collection->queue);
    free(collection);
}

void collection_update(Collection *collection, int64_t now_us)
{
    if (!collection->shelves) return;
    queue_update(collection->queue);
    shelves_update(collection->shelves, now_us);
    census_update(collection->census, now_us);
    folder_listing_update(collection->listing);
}
