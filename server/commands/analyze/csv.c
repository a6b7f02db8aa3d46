#include "server/commands/analyze/csv.h"

#include <ctype.h>

#include "common/base/text.h"
#include "common/timeline/key_names.h"
#include "common/timeline/summary.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define WORDS_IN_VALUES                                                                                  \
    "e|t|z|a|p|am|pm|jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec|january|february|march|april|" \
    "june|"                                                                                              \
    "july|august|september|october|november|december"

const TimelineFormat csv_format = {"csv", "text/csv", "csv", .shows_names = true};
const char csv_heading[] = "\uFEFFfile,title,artist,album,duration,tempo,key,camelot,loudness,energy\r\n";

/* "007", "1-2", "3 AM" and "May 1" would become numbers, times and dates. */
static bool looks_like_value(const char *folded)
{
    if (!strpbrk(folded, "0123456789")) return text_choice_index("true|false", folded) >= 0;
    for (const char *at = folded; (at = strpbrk(at, LETTERS)); at += strspn(at, LETTERS)) {
        char word[16];
        snprintf(word, sizeof word, "%.*s", (int)strspn(at, LETTERS), at);
        if (text_choice_index(WORDS_IN_VALUES, word) < 0) return false;
    }
    return true;
}

/* A text's own apostrophe gets another, so that a program can always take the first away. */
static bool needs_apostrophe(const char *text)
{
    char *folded = text_fold(text); /* which makes wide signs and digits plain */
    const char *start = folded;
    while (isspace((unsigned char)*start)) start++;
    bool needs =
        (*start && strchr("=+-@'#", *start)) || iscntrl((unsigned char)*text) || looks_like_value(start);
    free(folded);
    return needs && *text;
}

void csv_write_text(FILE *out, const char *text)
{
    char *valid = text_valid(text);
    fputs(needs_apostrophe(valid) ? "\"'" : "\"", out);
    for (const char *at = valid; *at; at++) {
        if (*at == '"') fputc('"', out);
        fputc(*at, out);
    }
    fputc('"', out);
    free(valid);
}

void csv_write_row(FILE *out, const char *path, const char *title, const AudioTags *tags,
                   const Timeline *timeline)
{
    const char *const texts[] = {path, title, tags->artist, tags->album};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        csv_write_text(out, texts[i]);
        fputc(',', out);
    }
    SongSummary song = song_summary_of(timeline);
    KeyNames key = key_names(song.key);
    fprintf(out, "%.2f,", song.duration_s);
    if (song.tempo > 0) fprintf(out, "%.2f", song.tempo);
    fprintf(out, ",%s,%s,%.1f,%.2f\r\n", key.name, key.camelot, song.loudness, song.energy);
}
