#include "client/collection/music_folders.h"

#include "client/store/folders.h"
#include "common/base/files.h"
#include "common/base/text.h"

enum { LARGEST_USER_DIRS = 1 << 16 };

#define MUSIC_LINE "XDG_MUSIC_DIR=\""

struct MusicFolders {
    Hub *hub;
    PlayerStore *store;
    const GameSettings *settings;
    TextList *view;
};

/* The desktop's name for the folder, which depends on the user's language. "$HOME" becomes "~". */
static char *named_music_folder(void)
{
    char *path = files_user_path(FOLDER_CONFIG, "");
    char *ours = strstr(path + strlen(path) - strlen("/tactus/"), "/tactus");
    char *list_path = text_format("%.*s/user-dirs.dirs", (int)(ours ? ours - path : 0), path);
    char *list = files_read(list_path, LARGEST_USER_DIRS, NULL, NULL);
    TextList lines = text_split(list ? list : "", "\n");
    char *folder = NULL;
    LIST_EACH(line, &lines) {
        if (folder || !text_starts_with(*line, MUSIC_LINE)) continue;
        const char *value = *line + strlen(MUSIC_LINE);
        bool at_home = text_starts_with(value, "$HOME");
        if (at_home) value += strlen("$HOME");
        folder = text_format("%s%.*s", at_home ? "~" : "", (int)strcspn(value, "\""), value);
    }
    text_list_release(&lines);
    free(list);
    free(list_path);
    free(path);
    return folder;
}

char *music_folders_desktop(void)
{
    char *named = named_music_folder();
    /* Naming the home folder is how the desktop says that there is no music folder. */
    bool usable = named && !text_equal(named, "~") && !text_equal(named, "~/");
    char *path = files_expand_home(usable ? named : "~/Music");
    free(named);
    if (files_is_folder(path)) return path;
    free(path);
    return NULL;
}

/* As the server spells it. A folder that is away, as on an unmounted drive, keeps the spelling it has. */
static char *absolute(char *path)
{
    char *real = path ? realpath(path, NULL) : NULL;
    if (real) free(path);
    return real ? real : path;
}

static char *folder_of_settings(const GameSettings *settings)
{
    if (settings->music_folder[0]) return absolute(files_expand_home(settings->music_folder));
    return settings->desktop_music ? absolute(music_folders_desktop()) : NULL;
}

static void read_folders(MusicFolders *folders)
{
    text_list_release(folders->view);
    char *first = folder_of_settings(folders->settings);
    if (first) LIST_PUSH(folders->view, first);
    TextList stored = folders_stored(folders->store);
    LIST_EACH(path, &stored)
        if (!text_equal(*path, first)) LIST_PUSH(folders->view, text_duplicate(*path));
    text_list_release(&stored);
}

static void change(MusicFolders *folders, const char *name, bool wanted)
{
    char *path = absolute(files_expand_home(name)), *first = folder_of_settings(folders->settings);
    Error error;
    bool ok =
        !wanted || files_is_folder(path) || error_set(&error, ERROR_NOT_FOUND, "there is no folder %s", path);
    if (!ok || !folders_store(folders->store, path, wanted, &error)) {
        HUB_POST(folders->hub, NEWS_NOTICE, .error = error);
    } else if (!wanted && text_equal(path, first)) {
        HUB_POST(folders->hub, REQUEST_SET_SETTING, .text = "false", .setting.key = "game.desktop_music");
        HUB_POST(folders->hub, REQUEST_SET_SETTING, .text = "", .setting.key = "game.music_folder");
    } else {
        read_folders(folders);
        HUB_POST(folders->hub, NEWS_MUSIC_FOLDERS);
    }
    free(first);
    free(path);
}

static void handle(void *context, const Event *event)
{
    MusicFolders *folders = context;
    if (event->type == REQUEST_MUSIC_FOLDER) change(folders, event->text, event->on);
    if (event->type != NEWS_SETTING_CHANGED || !text_equal(event->setting.key, "game.music_folder")) return;
    read_folders(folders);
    HUB_POST(folders->hub, NEWS_MUSIC_FOLDERS);
}

MusicFolders *music_folders_new(Hub *hub, PlayerStore *store, const GameSettings *settings)
{
    MusicFolders *folders = NEW(MusicFolders);
    *folders = (MusicFolders){hub, store, settings, &hub_view(hub)->collection.folders};
    read_folders(folders);
    hub_subscribe(hub, handle, folders);
    return folders;
}

void music_folders_free(MusicFolders *folders)
{
    if (!folders) return;
    hub_unsubscribe(folders->hub, folders);
    text_list_release(folders->view);
    free(folders);
}
