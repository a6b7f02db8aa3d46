#include "client/platform/native/folders.h"

#include "common/base/files.h"
#include "common/base/text.h"

static char *folder_or_null(char *path)
{
    if (files_is_folder(path)) return path;
    free(path);
    return NULL;
}

char *folders_demo_songs(void)
{
    char *path = folder_or_null(files_beside_program("demo"));
    return path ? path : folder_or_null(files_beside_program("../share/tactus/demo"));
}

char *folders_daemon_program(void)
{
    char *path = files_beside_program("tactusd");
    if (files_exists(path)) return path;
    free(path);
    return text_duplicate("tactusd");
}
