#include "common/audio/folder_walk.h"

#include <dirent.h>
#include <search.h>

#include "common/audio/file_names.h"
#include "common/audio/playlist.h"
#include "common/base/text.h"

static int is_child(const struct dirent *entry)
{
    return !text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..");
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

static bool is_first_visit(FolderWalk *walk, const struct stat *status)
{
    char *identity =
        text_format("%llu:%llu", (unsigned long long)status->st_dev, (unsigned long long)status->st_ino);
    char **found = memory_require(tsearch(identity, &walk->seen_folders, compare_texts));
    if (*found == identity) return true;
    free(identity);
    return false;
}

static void report_unreadable(const FolderWalk *walk, const char *path)
{
    Error why;
    error_fill_errno(&why, "it cannot be read");
    walk->on_unreadable(walk->context, path, &why);
}

/* Pushes the entries last first, so that they come off in order. */
static void push_entries(const FolderWalk *walk, const char *path, TextList *waiting)
{
    if (walk->on_folder) walk->on_folder(walk->context, path);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_child, versionsort);
    size_t waiting_before = waiting->count;
    for (int i = count; i-- > 0;) {
        LIST_PUSH(waiting, text_format("%s/%s", path, entries[i]->d_name));
        if (audio_path_is_ignored(LIST_LAST(waiting))) free(waiting->items[--waiting->count]);
        free(entries[i]);
    }
    if (count < 0)
        report_unreadable(walk, path);
    else if (waiting->count == waiting_before && walk->on_empty)
        walk->on_empty(walk->context, path);
    free((void *)entries);
}

bool folder_walk(FolderWalk *walk, const char *root)
{
    bool ok = true;
    TextList waiting = {0};
    LIST_PUSH(&waiting, text_duplicate(root));
    while (ok && waiting.count > 0) {
        char *path = waiting.items[--waiting.count];
        struct stat status;
        if (stat(path, &status) != 0)
            report_unreadable(walk, path);
        else if (S_ISDIR(status.st_mode) && is_first_visit(walk, &status))
            push_entries(walk, path, &waiting);
        else if (S_ISREG(status.st_mode) && audio_name_is_song(path))
            ok = walk->on_file(walk->context, path, &status);
        else if (S_ISREG(status.st_mode) && walk->on_playlist && playlist_is_named(path))
            walk->on_playlist(walk->context, path, &status);
        ok = ok && !cancel_requested(walk->cancel);
        free(path);
    }
    text_list_release(&waiting);
    return ok;
}

void folder_walk_release(FolderWalk *walk)
{
    tdestroy(walk->seen_folders, free);
    walk->seen_folders = NULL;
}
