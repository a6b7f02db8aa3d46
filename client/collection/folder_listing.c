#include "client/collection/folder_listing.h"

#include <dirent.h>

#include "client/collection/path_list.h"
#include "client/platform/work.h"
#include "common/audio/file_names.h"
#include "common/audio/folder_walk.h"
#include "common/base/files.h"
#include "common/base/text.h"

struct FolderListing {
    Hub *hub;
    ListingView *view;
    Work *reading, *counting;
};

typedef struct {
    const WorkInput *work;
    int64_t songs;
} Tally;

static bool count_song(void *context, const char *path, const struct stat *status)
{
    (void)path, (void)status;
    Tally *tally = context;
    work_set_progress(tally->work, ++tally->songs);
    return true;
}

static void pass_over(void *context, const char *path, const Error *why)
{
    (void)context, (void)path, (void)why;
}

static bool count_songs(const WorkInput *work, ByteList *output, Error *err)
{
    (void)err;
    Tally tally = {work, 0};
    FolderWalk walk = {&tally, .on_file = count_song, .on_unreadable = pass_over, .cancel = work->cancel};
    folder_walk(&walk, work->request);
    folder_walk_release(&walk);
    LIST_APPEND(output, &tally.songs, sizeof tally.songs);
    return true;
}

static void take_count(void *context, ByteList *output, Error *failure)
{
    FolderListing *listing = context;
    listing->counting = NULL;
    listing->view->counting = false;
    if (!failure) memcpy(&listing->view->songs, output->items, sizeof listing->view->songs);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    char *folded_a = text_fold((*a)->d_name), *folded_b = text_fold((*b)->d_name);
    int order = strverscmp(folded_a, folded_b);
    free(folded_a);
    free(folded_b);
    return order;
}

/* The output is the folder's absolute path, and then the names of its folders. */
static bool read_folder(const WorkInput *work, ByteList *output, Error *err)
{
    char *path = realpath(work->request, NULL);
    struct dirent **entries = NULL;
    int count = path ? scandir(path, &entries, is_visible, compare_names) : -1;
    if (count < 0) error_fill_errno(err, "cannot open the folder %s", (const char *)work->request);
    if (count >= 0) path_list_add(output, path);
    for (int i = 0; i < count; i++) {
        char *child = text_format("%s/%s", path, entries[i]->d_name);
        if (files_is_folder(child) && !audio_path_is_ignored(child))
            path_list_add(output, entries[i]->d_name);
        free(child);
        free(entries[i]);
    }
    free((void *)entries);
    free(path);
    return count >= 0;
}

static void take_folder(void *context, ByteList *output, Error *failure)
{
    FolderListing *listing = context;
    ListingView *view = listing->view;
    listing->reading = NULL;
    if (failure) {
        HUB_POST(listing->hub, NEWS_NOTICE, .error = *failure);
        return;
    }
    work_cancel(&listing->counting);
    text_list_release(&view->children);
    free(view->path);
    const char *path = path_list_next(output, NULL);
    *view = (ListingView){.path = text_duplicate(path), .counting = true};
    for (const char *name = path; (name = path_list_next(output, name));)
        LIST_PUSH(&view->children, text_duplicate(name));
    listing->counting = work_start(listing->hub, &(WorkOpts){count_songs, path, strlen(path) + 1,
                                                             .on_done = take_count, .context = listing});
}

static void handle(void *context, const Event *event)
{
    FolderListing *listing = context;
    if (event->type != REQUEST_LIST_FOLDER) return;
    work_cancel(&listing->reading);
    if (!event->text[0]) {
        work_cancel(&listing->counting);
        return;
    }
    char *path = files_expand_home(event->text);
    listing->reading = work_start(listing->hub, &(WorkOpts){read_folder, path, strlen(path) + 1,
                                                            .on_done = take_folder, .context = listing});
    free(path);
}

void folder_listing_update(FolderListing *listing)
{
    if (listing->counting) listing->view->songs = work_progress(listing->counting);
}

FolderListing *folder_listing_new(Hub *hub)
{
    FolderListing *listing = NEW(FolderListing);
    *listing = (FolderListing){hub, .view = &hub_view(hub)->collection.listing};
    hub_subscribe(hub, handle, listing);
    return listing;
}

void folder_listing_free(FolderListing *listing)
{
    if (!listing) return;
    hub_unsubscribe(listing->hub, listing);
    work_cancel(&listing->reading);
    work_cancel(&listing->counting);
    text_list_release(&listing->view->children);
    free(listing->view->path);
    free(listing);
}
