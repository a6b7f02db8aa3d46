#include "server/folder/tokens.h"

#include <dirent.h>

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"
#include "server/folder/folder.h"

#define URL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
#define TOKEN_MARK "/#token="

enum { NEW_TOKEN_DIGITS = 32, SHORTEST_TOKEN = 16 };

static const char *const suffixes[TOKEN_USE_COUNT] = {"", ".metrics", ".joined", ".removed"};

bool token_check(const char *token, const char *origin, Error *err)
{
    return (strlen(token) >= SHORTEST_TOKEN && !token[strspn(token, URL_SAFE)]) ||
           error_set(err, ERROR_INVALID,
                     "%s: a token needs at least %d characters, all of them letters, digits or -._~; "
                     "`openssl rand -hex 16` makes one",
                     origin, SHORTEST_TOKEN);
}

/* No dots, which also keeps out the half-written files of an atomic write. */
static bool check_name(const char *name, Error *err)
{
    char valid[TOKEN_NAME_SIZE];
    text_copy(valid, sizeof valid, name);
    bool ok = *name && text_equal(valid, name) && !strpbrk(name, "./");
    for (const char *byte = name; *byte; byte++) ok &= (unsigned char)*byte >= ' ';
    return ok ||
           error_set(err, ERROR_USAGE, "a name has 1 to %d bytes, and no dot or slash", TOKEN_NAME_SIZE - 1);
}

static char *read_file(const char *folder, const char *file, bool may_create, Error *err)
{
    char *token = folder_read_line(folder, file, err);
    if (!token && may_create && err->code == ERROR_NOT_FOUND) {
        char fresh[NEW_TOKEN_DIGITS + 1];
        hash_random_hex(fresh, sizeof fresh);
        return folder_write_line(folder, file, fresh, err) ? text_duplicate(fresh) : NULL;
    }
    if (!token || token_check(token, file, err)) return token;
    error_prefix(err, "in %s", folder);
    free(token);
    return NULL;
}

char *token_ensure_owner(const char *folder, Error *err)
{
    return read_file(folder, OWNER_TOKEN_FILE, true, err);
}

char *server_id_ensure(const char *folder, Error *err)
{
    return read_file(folder, SERVER_ID_FILE, true, err);
}

char *token_file(const char *name, TokenUse use)
{
    return text_format(TOKENS_FOLDER "/%s%s", name, suffixes[use]);
}

static bool has_token(const char *folder, const char *name, TokenUse use)
{
    char *file = token_file(name, use);
    bool has_it = folder_has(folder, file);
    free(file);
    return has_it;
}

static char *read_named(const char *folder, const char *name, TokenUse use, bool may_create, Error *err)
{
    if (!check_name(name, err)) return NULL;
    TokenUse other_use = use == TOKEN_FOR_METRICS ? TOKEN_FOR_PLAYER : TOKEN_FOR_METRICS;
    if (!has_token(folder, name, use) && has_token(folder, name, other_use)) {
        error_fill(err, ERROR_INVALID, "%s has a token for %s", name,
                   other_use == TOKEN_FOR_METRICS ? "metrics only"
                                                  : "playing; revoke it, or choose another name");
        return NULL;
    }
    char *file = token_file(name, use);
    char *token = read_file(folder, file, may_create, err);
    free(file);
    if (!token && err->code == ERROR_NOT_FOUND)
        error_fill(err, ERROR_NOT_FOUND, "%s has no token in %s", name, folder);
    return token;
}

char *token_ensure(const char *folder, const char *name, TokenUse use, Error *err)
{
    return read_named(folder, name, use, true, err);
}

char *token_read(const char *folder, const char *name, TokenUse use, Error *err)
{
    return read_named(folder, name, use, false, err);
}

bool token_revoke(const char *folder, const char *name, Error *err)
{
    if (!check_name(name, err)) return false;
    char *file =
        token_file(name, has_token(folder, name, TOKEN_FOR_PLAYER) ? TOKEN_FOR_PLAYER : TOKEN_FOR_METRICS);
    bool ok = folder_remove(folder, file, err);
    free(file);
    return ok || (err->code == ERROR_NOT_FOUND &&
                  error_set(err, ERROR_NOT_FOUND, "%s has no token in %s", name, folder));
}

bool token_keep_joined(const char *folder, const char *name, const char *token, Error *err)
{
    char *file = token_file(name, TOKEN_JOINED);
    bool ok = folder_write_line(folder, file, token, err) && folder_sync(folder, TOKENS_FOLDER, err);
    free(file);
    return ok;
}

bool token_revoke_joined(const char *folder, const char *name, Error *err)
{
    char *from = token_file(name, TOKEN_JOINED), *to = token_file(name, TOKEN_REMOVED);
    bool ok = folder_rename(folder, from, to, err) && folder_sync(folder, TOKENS_FOLDER, err);
    free(to);
    free(from);
    return ok;
}

TokenEntries token_list(const char *folder)
{
    TokenEntries tokens = {0};
    char *path = text_format("%s/" TOKENS_FOLDER, folder);
    struct dirent **files = NULL;
    int count = scandir(path, &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *name = files[i]->d_name;
        TokenEntry entry = {.use = TOKEN_USE_COUNT - 1};
        while (!text_ends_with(name, suffixes[entry.use])) entry.use--;
        name[strlen(name) - strlen(suffixes[entry.use])] = '\0';
        text_copy(entry.name, sizeof entry.name, name);
        if (check_name(name, NULL)) LIST_PUSH(&tokens, entry);
        free(files[i]);
    }
    free((void *)files);
    free(path);
    return tokens;
}

char *address_make(const char *base_url, const char *token, const char *pin)
{
    return text_format("%s" TOKEN_MARK "%s%s%s", base_url, token, *pin ? "&pin=" : "", pin);
}

char *address_read(const char *folder, const char *token, Error *err)
{
    char *address = folder_read_line(folder, ADDRESS_FILE, err);
    const char *mark = address ? strstr(address, TOKEN_MARK) : NULL;
    if (mark && !token) return address;
    if (!mark && (address || err->code == ERROR_NOT_FOUND))
        error_fill(err, ERROR_NOT_FOUND,
                   "no server has listened in %s yet; start `tactusd serve`, or give its --data", folder);
    char *changed = mark ? text_format("%.*s" TOKEN_MARK "%s%s", (int)(mark - address), address, token,
                                       mark + strcspn(mark, "&"))
                         : NULL;
    free(address);
    return changed;
}
