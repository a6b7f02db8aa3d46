#include "common/audio/playlist.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/text.h"

#define BYTE_ORDER_MARK "\uFEFF"
#define NAME_DIRECTIVE "#PLAYLIST:"

bool playlist_is_named(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && text_choice_index("m3u|m3u8", dot + 1) >= 0;
}

/* Leaves out what the character set does not have. The caller frees it. */
static char *to_utf8(const char *charset, const char *bytes, size_t size)
{
    size_t room = 3 * size;
    char *text = memory_alloc(room + 1, 1), *from = (char *)bytes, *end = text;
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1) return text;
    while (iconv(converter, &from, &size, &end, &room) == (size_t)-1 && errno == EILSEQ) {
        from++;
        size--;
    }
    iconv_close(converter);
    return text;
}

/* Notepad and PowerShell save UTF-16. The caller frees it. */
static char *decode_file(const char *bytes, size_t size)
{
    if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1])))
        return to_utf8("UTF-16LE", bytes, size);
    if (size >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1])))
        return to_utf8("UTF-16BE", bytes, size);
    return text_format("%.*s", (int)size, bytes);
}

/* What is not UTF-8 is taken for Windows' form of Latin-1. The caller frees it. */
static char *decode_line(const char *line)
{
    char *valid = text_valid(line);
    if (text_equal(valid, line)) return valid;
    free(valid);
    return to_utf8("WINDOWS-1252", line, strlen(line));
}

static void decode_percents(char *text)
{
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *to++ = (char)(is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_escape ? 2 : 0;
    }
    *to = '\0';
}

static void remove_dot_parts(char *path)
{
    char *end = path;
    for (const char *part = path; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && text_starts_with(part, "..")) {
            while (end > path && *--end != '/') continue;
        } else if (length > 1 || *part != '.') {
            *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    *end = '\0';
}

/* "C:/Music" becomes "/C:/Music", which is nowhere here, but whose end may still tell the song. */
static char *absolute_path(const char *folder, const char *entry)
{
    char *expanded = files_expand_home(entry);
    bool is_absolute = *expanded == '/' || (*expanded && text_starts_with(expanded + 1, ":/"));
    char *path = text_format("%s/%s", is_absolute ? "" : folder, expanded);
    remove_dot_parts(path);
    free(expanded);
    return path;
}

/* Keeps the first reading that names a file. */
static void try_reading(char **path, const char *folder, const char *entry)
{
    char *other = absolute_path(folder, entry);
    bool is_better = !files_exists(*path) && files_exists(other);
    free(is_better ? *path : other);
    if (is_better) *path = other;
}

/* The caller frees it. */
static char *resolve(const char *folder, const char *line)
{
    char *entry = decode_line(line), *start = entry;
    for (char *at = entry; (at = strchr(at, '\\'));) *at = '/';
    bool is_url = strncasecmp(entry, "file:/", strlen("file:/")) == 0;
    if (is_url) {
        start += strlen("file:");
        if (strncasecmp(start, "//localhost/", strlen("//localhost/")) == 0) start += strlen("//localhost");
        decode_percents(start);
    }
    char *path = absolute_path(folder, start);
    /* A name here may really hold a backslash or old bytes, and VLC escapes relative paths too. */
    try_reading(&path, folder, line);
    decode_percents(start);
    try_reading(&path, folder, start);
    free(entry);
    return path;
}

static char *tidy_line(char *line)
{
    if (text_starts_with(line, BYTE_ORDER_MARK)) line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, " \t");
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\x1A", line[length - 1])) line[--length] = '\0';
    if (length < 2 || line[0] != '"' || line[length - 1] != '"') return line;
    line[length - 1] = '\0'; /* from Windows' "Copy as path" */
    return line + 1;
}

static bool is_stream(const char *line)
{
    size_t scheme = strcspn(line, ":/ ");
    return scheme > 1 && text_starts_with(line + scheme, "://") &&
           strncasecmp(line, "file:", scheme + 1) != 0;
}

static void add_line(Playlist *playlist, const char *folder, const char *line)
{
    if (strncasecmp(line, NAME_DIRECTIVE, strlen(NAME_DIRECTIVE)) == 0 && line[strlen(NAME_DIRECTIVE)]) {
        free(playlist->name);
        line += strlen(NAME_DIRECTIVE);
        playlist->name = decode_line(line + strspn(line, " "));
    } else if (*line && !is_stream(line) && !text_starts_with(line, "#EXT")) {
        char *path = resolve(folder, line);
        if (*line != '#' || (files_exists(path) && !files_is_folder(path))) /* "#1 Crush.mp3" is no comment */
            LIST_PUSH(&playlist->paths, path);
        else
            free(path);
    }
}

Playlist playlist_parse(const char *path, const char *bytes, size_t size)
{
    const char *name = strrchr(path, '/') + 1, *dot = strrchr(name, '.');
    char *folder = text_format("%.*s", (int)(name - path), path);
    char *stem = text_format("%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    Playlist playlist = {.name = decode_line(stem)};
    char *text = decode_file(bytes, size), *rest = NULL;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
        add_line(&playlist, folder, tidy_line(line));
    free(text);
    free(stem);
    free(folder);
    return playlist;
}

bool playlist_read(const char *path, Playlist *out, Error *err)
{
    size_t size = 0;
    char *bytes = files_read(path, PLAYLIST_LARGEST_BYTES, &size, err);
    if (!bytes) return false;
    char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    char *absolute = text_format("%s/%s", here ? here : "", path);
    *out = playlist_parse(absolute, bytes, size);
    free(absolute);
    free(here);
    free(bytes);
    return true;
}

void playlist_release(Playlist *playlist)
{
    free(playlist->name);
    text_list_release(&playlist->paths);
}
