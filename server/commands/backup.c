/* tactusd backup: a copy of the data folder that can itself be served. */
#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/database.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"
#include "server/catalogue/records.h"
#include "server/commands/commands.h"
#include "server/commands/folder_command.h"
#include "server/folder/folder.h"
#include "server/folder/tokens.h"
#include "server/store/store.h"

#define LIBRARY_FILE "library.db"
#define BACKUP_FILES                                                                                    \
    STORE_FILE "|" CATALOGUE_FILE "|" LIBRARY_FILE "|" OWNER_TOKEN_FILE "|" SERVER_ID_FILE "|" KEY_FILE \
               "|" CERT_FILE "|" TOKENS_FOLDER

/* A file that is not there is skipped. */
static bool copy_file(const char *from_folder, const char *to_folder, const char *name, Error *err)
{
    char *from = text_format("%s/%s", from_folder, name), *to = text_format("%s/%s", to_folder, name);
    size_t size = 0;
    char *bytes = files_read(from, MEGABYTE, &size, err);
    bool ok = bytes ? files_write_atomic(to, bytes, size, 0600, err) : err->code == ERROR_NOT_FOUND;
    free(bytes);
    free(to);
    free(from);
    return ok;
}

static bool copy_secrets(const char *from, const char *to, Error *err)
{
    static const char *const files[] = {OWNER_TOKEN_FILE, SERVER_ID_FILE, KEY_FILE, CERT_FILE};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) ok = copy_file(from, to, files[i], err);
    TokenEntries tokens = token_list(from);
    LIST_EACH(token, &tokens) {
        char *file = token_file(token->name, token->use);
        ok = ok && copy_file(from, to, file, err);
        free(file);
    }
    LIST_RELEASE(&tokens);
    return ok;
}

/* Of any version, and while it is in use. */
static bool copy_database(const char *from_folder, const char *to_folder, const char *name, Error *err)
{
    char *from = text_format("%s/%s", from_folder, name), *to = text_format("%s/%s", to_folder, name);
    Database *db =
        database_open(&(DatabaseOpts){.path = from, .migration_count = SIZE_MAX, .read_only = true}, err);
    bool ok = db && database_copy(db, to, err);
    database_close(db);
    free(to);
    free(from);
    return ok;
}

/* What the server can make again must not keep what it cannot from being backed up. */
static bool copy_if_sound(const char *from, const char *to, const char *name, Error *err)
{
    if (!folder_has(from, name) || copy_database(from, to, name, err)) return true;
    if (err->code != ERROR_DAMAGED) return false;
    fprintf(stderr, "%s is damaged, and is left out. The server makes it again.\n", name);
    char *partial = text_format("%s/%s", to, name);
    database_remove(partial);
    free(partial);
    return true;
}

/* The library's index can be rebuilt, but only it knows where the earlier ids of moved songs lead. */
static bool copy_databases(const char *from, const char *to, Error *err)
{
    return copy_database(from, to, STORE_FILE, err) && copy_if_sound(from, to, CATALOGUE_FILE, err) &&
           copy_if_sound(from, to, LIBRARY_FILE, err);
}

/* The number of entries, or -1 if a backup would not hold one of them. A folder that has been served has
 * more. */
static int count_backup_files(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) return -1;
    int count = 0;
    for (const struct dirent *entry; count >= 0 && (entry = readdir(folder));) {
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")) continue;
        count = text_choice_index(BACKUP_FILES, entry->d_name) >= 0 ? count + 1 : -1;
    }
    closedir(folder);
    return count;
}

/* A good backup must not give way to one of a server that has lost its data, or has damaged data. */
static bool check_replaceable(const char *folder, const char *to, Error *err)
{
    int files = count_backup_files(to);
    if (files == 0) return true;
    if (files < 0)
        return error_set(err, ERROR_INVALID,
                         "%s already exists and is not just a backup; name another folder", to);
    char *ours = folder_read_line(folder, OWNER_TOKEN_FILE, NULL),
         *theirs = folder_read_line(to, OWNER_TOKEN_FILE, NULL);
    bool is_of_this_server = text_equal(ours, theirs);
    free(ours);
    free(theirs);
    if (!is_of_this_server)
        return error_set(err, ERROR_INVALID,
                         "%s is the backup of a server with another owner's token; name another folder", to);
    return !store_needs_repair(folder) ||
           error_set(err, ERROR_DAMAGED, "the database is damaged, so the backup in %s is left as it is", to);
}

/* The earlier backup is removed only once the new one has its name. */
static bool put_in_place(const char *partial, const char *to, Error *err)
{
    char *earlier = text_format("%s.earlier", partial);
    bool has_earlier = rename(to, earlier) == 0;
    bool ok = rename(partial, to) == 0 || error_set_errno(err, "cannot make %s", to);
    if (has_earlier && !ok) rename(earlier, to);
    if (has_earlier && ok) ok = folder_sync(to, "..", err) && files_remove_tree(earlier, err);
    free(earlier);
    return ok;
}

/* Under another name until it is whole, so that half a backup is never taken for one. */
static bool back_up(const char *folder, const ArgumentList *operands, Error *err)
{
    char *to = realpath(operands->items[0], NULL); /* through a link to an earlier backup */
    bool ok = !to || check_replaceable(folder, to, err);
    if (!to) to = folder_absolute(operands->items[0]);
    char *partial = text_format("%s.partial-%d", to, (int)getpid());
    umask(0077);
    ok = ok && files_make_folder(partial, err) && copy_databases(folder, partial, err) &&
         copy_secrets(folder, partial, err) && folder_sync(partial, ".", err) &&
         put_in_place(partial, to, err);
    if (ok)
        fprintf(stderr, "Backed up. To restore, serve the copy: tactusd serve --data %s\n", to);
    else
        files_remove_tree(partial, NULL);
    free(partial);
    free(to);
    return ok;
}

int command_backup(int argc, char **argv)
{
    FolderCommand command = {
        .usage = "tactusd backup FOLDER [OPTION]...",
        .about = "Copies the songs, timelines, boards, key and tokens as they are at one moment. The "
                 "server may be running. An earlier backup in FOLDER is replaced.",
        .least_operands = 1,
        .most_operands = 1,
        .run = back_up};
    return folder_command_run(argc, argv, &command);
}
