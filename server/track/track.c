#include "server/track/track.h"

#include <ctype.h>
#include <pthread.h>
#include <regex.h>
#include <stdio.h>

#include "common/base/text.h"

#define DIGITS "0123456789"

#define SOURCE_ROW(kind, name, is_own, pattern) [kind] = {#name, is_own, "^" pattern "$"},
static const struct {
    const char *name;
    bool is_own;
    const char *item_pattern;
} source_rows[SOURCE_COUNT] = {SOURCE_TABLE(SOURCE_ROW)};

static regex_t item_shapes[SOURCE_COUNT];

const char *source_name(SourceKind source)
{
    return source_rows[source].name;
}

bool source_from_name(const char *name, SourceKind *out)
{
    for (SourceKind source = 0; source < SOURCE_COUNT; source++) {
        if (strcasecmp(name, source_rows[source].name) != 0) continue;
        *out = source;
        return true;
    }
    return false;
}

bool track_is_own_music(const Track *track)
{
    return track->cached || source_rows[track->source].is_own;
}

static void compile_item_shapes(void)
{
    for (SourceKind source = 0; source < SOURCE_COUNT; source++)
        if (regcomp(&item_shapes[source], source_rows[source].item_pattern, REG_EXTENDED | REG_NOSUB))
            abort();
}

static bool item_fits(SourceKind source, const char *item)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_item_shapes);
    return regexec(&item_shapes[source], item, 0, NULL, 0) == 0;
}

bool track_init(Track *track, SourceKind source, const char *item)
{
    *track = (Track){.source = source};
    if (!item_fits(source, item)) return false;
    size_t used = (size_t)snprintf(track->id, sizeof track->id, "%s-", source_name(source));
    for (; *item; item++) {
        if (used + sizeof "~XX" > sizeof track->id) return false;
        if (isalnum((unsigned char)*item) || strchr("._-", *item))
            track->id[used++] = *item;
        else
            used += (size_t)snprintf(track->id + used, sizeof "~XX", "~%02X", (unsigned char)*item);
    }
    return true;
}

static void unescape(const char *from, char *to)
{
    for (; *from; from++) {
        if (from[0] == '~' && from[1] && from[2]) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

bool track_id_parse(const char *id, TrackId *out, Error *err)
{
    const char *dash = strchr(id, '-');
    if (dash && strlen(id) < TRACK_ID_SIZE) {
        char name[TRACK_ID_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)(dash - id), id);
        unescape(dash + 1, out->item);
        Track respelled;
        if (source_from_name(name, &out->source) && track_init(&respelled, out->source, out->item) &&
            text_equal(respelled.id, id))
            return true;
    }
    return error_set(err, ERROR_NOT_FOUND, "unknown track id \"%.80s\": ids come from a search or an upload",
                     id);
}

void track_set_text(char field[static TRACK_TEXT_SIZE], const char *text)
{
    while (text && isspace((unsigned char)*text)) text++;
    text_copy(field, TRACK_TEXT_SIZE, text);
    size_t length = 0;
    for (const char *at = field; *at; at++) {
        bool is_blank = (unsigned char)*at <= ' ' || *at == '\x7F';
        if (!is_blank)
            field[length++] = *at;
        else if (length > 0 && field[length - 1] != ' ')
            field[length++] = ' ';
    }
    if (length > 0 && field[length - 1] == ' ') length--;
    field[length] = '\0';
}

bool track_set_credit(Track *track, const char *text)
{
    static const char *const dashes[] = {" - ", " \u2013 ", " \u2014 "};
    for (size_t i = 0; i < sizeof dashes / sizeof *dashes; i++) {
        const char *dash = strstr(text, dashes[i]);
        if (!dash || dash == text || !dash[strlen(dashes[i])]) continue;
        char *artist = text_format("%.*s", (int)(dash - text), text);
        track_set_text(track->artist, artist);
        track_set_text(track->title, dash + strlen(dashes[i]));
        free(artist);
        return true;
    }
    track_set_text(track->title, text);
    return false;
}

void track_set_tags(Track *track, const AudioTags *tags)
{
    if (*tags->title) track_set_text(track->title, tags->title);
    if (*tags->artist) track_set_text(track->artist, tags->artist);
    if (*tags->album) track_set_text(track->album, tags->album);
    track_set_text(track->album_artist, tags->album_artist);
    track_set_text(track->genre, tags->genre);
    text_copy(track->isrc, sizeof track->isrc, tags->isrc[ISRC_SIZE - 1] ? "" : tags->isrc);
    if (tags->disc_number) track->disc_number = tags->disc_number;
    if (tags->track_number) track->track_number = tags->track_number;
}

static void read_file_name(Track *track, const char *path, bool is_numbered)
{
    const char *slash = strrchr(path, '/');
    char *name = text_duplicate(slash ? slash + 1 : path);
    char *extension = strrchr(name, '.');
    if (extension && extension != name) *extension = '\0';
    for (char *at = name; (at = strchr(at, '_'));) *at = ' ';

    /* "07 Intro", "12 - Intro" and "2-07 Intro", on disc 2, begin with a track number. */
    bool has_disc = strspn(name, DIGITS) == 1 && name[1] == '-' && strspn(name + 2, DIGITS) == 2;
    const char *number = has_disc ? name + 2 : name;
    size_t digits = strspn(number, DIGITS), gap = strspn(number + digits, " .-");
    is_numbered |= has_disc || number[0] == '0' || gap > 1;
    is_numbered &= digits > 0 && digits <= 3 && gap > 0 && number[digits + gap];
    track_set_credit(track, is_numbered ? number + digits + gap : name);
    if (is_numbered) track->track_number = (int)strtol(number, NULL, 10);
    if (is_numbered && has_disc) track->disc_number = name[0] - '0';
    free(name);
}

void track_set_from_file_name(Track *track, const char *path)
{
    read_file_name(track, path, false);
}

void track_set_from_numbered_file_name(Track *track, const char *path)
{
    *track->artist = '\0';
    read_file_name(track, path, true);
}
