/* folder_listing.h: looks into a folder for the picker, in the background, since a drive may be slow. Writes
 * view.collection.listing. */
#pragma once

#include "client/hub/hub.h"

typedef struct FolderListing FolderListing;

FolderListing *folder_listing_new(Hub *hub);
void folder_listing_free(FolderListing *listing); /* accepts NULL */
void folder_listing_update(FolderListing *listing);
