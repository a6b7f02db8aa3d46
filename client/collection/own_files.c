#include "client/collection/own_files.h"

#include "client/collection/path_list.h"
#include "common/audio/file_names.h"
#include "common/audio/folder_walk.h"
#include "common/audio/playlist.h"
#include "common/audio/tags.h"
#include "common/base/files.h"
#include "common/base/text.h"

typedef struct {
    FoundFiles found;
    TextList paths;
    bool has_several; /* were named, as by a shell's *, which may bring an album's songs and its playlist */
    Error trouble;
} Finder;

static bool add_song(Finder *finder, const char *path)
{
    char *absolute = realpath(path, NULL);
    bool is_new = true;
    if (!absolute) absolute = text_duplicate(path);
    if (finder->has_several)
        LIST_EACH(known, &finder->paths) is_new &= !text_equal(*known, absolute);
    finder->found.has_more |= is_new && finder->paths.count == QUEUE_MAX;
    if (is_new && !finder->found.has_more)
        LIST_PUSH(&finder->paths, absolute);
    else
        free(absolute);
    return !finder->found.has_more;
}

static bool add_walked(void *context, const char *path, const struct stat *status)
{
    (void)status;
    return add_song(context, path);
}

static void note_unreadable(void *context, const char *path, const Error *why)
{
    Finder *finder = context;
    error_fill(&finder->trouble, why->code, "%s: %s", path, why->msg);
}

static void add_folder(Finder *finder, const char *path, const Cancel *cancel)
{
    FolderWalk walk = {finder, .on_file = add_walked, .on_unreadable = note_unreadable, .cancel = cancel};
    char *absolute = realpath(path, NULL);
    text_copy(finder->found.name, sizeof finder->found.name, basename(absolute ? absolute : path));
    folder_walk(&walk, path);
    folder_walk_release(&walk);
    free(absolute);
}

static void add_playlist(Finder *finder, const char *path)
{
    Playlist playlist;
    if (!playlist_read(path, &playlist, &finder->trouble)) return;
    text_copy(finder->found.name, sizeof finder->found.name, playlist.name);
    LIST_EACH(song, &playlist.paths) {
        if (!files_exists(*song))
            finder->found.missing++;
        else if (!add_song(finder, *song))
            break;
    }
    playlist_release(&playlist);
}

/* Among several, a file that is no song by its name is a cover or a note that came along. */
static void add_named(Finder *finder, const char *path, const Cancel *cancel)
{
    if (files_is_folder(path))
        add_folder(finder, path, cancel);
    else if (playlist_is_named(path))
        add_playlist(finder, path);
    else if (!finder->has_several || audio_name_is_song(path) || !files_exists(path))
        add_song(finder, path);
}

static bool find(const WorkInput *work, ByteList *output, Error *err)
{
    char *lines = text_duplicate(work->request), *rest = NULL;
    Finder finder = {.has_several = strchr(lines, '\n') != NULL};
    for (char *path = strtok_r(lines, "\n", &rest); path; path = strtok_r(NULL, "\n", &rest))
        add_named(&finder, path, work->cancel);
    if (finder.has_several) finder.found.name[0] = '\0';
    LIST_APPEND(output, &finder.found, sizeof finder.found);
    LIST_EACH(path, &finder.paths) path_list_add(output, *path);
    bool ok = finder.paths.count > 0;
    if (!ok && finder.trouble.code)
        *err = finder.trouble;
    else if (!ok && finder.found.missing)
        error_fill(err, ERROR_NOT_FOUND, "none of the playlist's songs is where it says");
    else if (!ok)
        error_fill(err, ERROR_NOT_FOUND, "there are no songs in %s",
                   finder.has_several ? "those files" : lines);
    text_list_release(&finder.paths);
    free(lines);
    return ok;
}

Work *own_files_find(Hub *hub, const char *lines, WorkOpts opts)
{
    opts.run = find;
    opts.request = lines;
    opts.request_size = strlen(lines) + 1;
    return work_start(hub, &opts);
}

FoundFiles own_files_take_found(const ByteList *output, TextList *paths)
{
    FoundFiles found;
    memcpy(&found, output->items, sizeof found);
    ByteList rest = {.items = output->items + sizeof found, .count = output->count - sizeof found};
    for (const char *path = NULL; (path = path_list_next(&rest, path));)
        LIST_PUSH(paths, text_duplicate(path));
    return found;
}

static bool describe(const WorkInput *work, ByteList *output, Error *err)
{
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    AudioTags tags;
    bool ok = tags_read(&input, &tags, err);
    audio_input_close(&input);
    if (ok) LIST_APPEND(output, &tags, sizeof tags);
    return ok;
}

Work *own_files_describe(Hub *hub, const char *path, WorkOpts opts)
{
    opts.run = describe;
    opts.audio = song_bytes_open(path, NULL);
    Work *work = opts.audio ? work_start(hub, &opts) : NULL;
    song_bytes_drop(opts.audio);
    return work;
}

void own_files_take_description(const ByteList *output, SongRef *song)
{
    AudioTags tags;
    memcpy(&tags, output->items, sizeof tags);
    if (tags.title[0]) text_copy(song->title, sizeof song->title, tags.title);
    text_copy(song->artist, sizeof song->artist, tags.artist);
    text_copy(song->album, sizeof song->album, tags.album);
    song->duration_s = tags.duration_s;
}
