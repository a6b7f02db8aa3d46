#include "server/routes/list_query.h"

#include <ctype.h>

#include "common/base/maths.h"
#include "common/base/text.h"
#include "common/timeline/key_names.h"

#define DEFAULT_WAIT_S 2
#define TRACK_SORTS "artist|title|album|path|added|duration|tempo|key|energy|loudness|stars|random"
#define GROUP_SORTS "name|tracks|added|random"

enum { FASTEST_TEMPO = 1000, MOST_STARS = 100, SHORTEST_RECORDING_DIGITS = 16 };

static bool read_page(const Request *request, PageQuery *out, Error *err)
{
    int64_t limit = 0, offset = 0;
    *out = (PageQuery){.cursor = request_parameter(request, "cursor"), .wait_s = DEFAULT_WAIT_S};
    if (!request_whole_number(request, "limit", 1, PAGE_LARGEST_LIMIT, &limit, err) ||
        !request_whole_number(request, "offset", 0, INT32_MAX, &offset, err) ||
        !request_number(request, "wait", 0, LONGEST_WAIT_S, &out->wait_s, err))
        return false;
    out->limit = (int)limit;
    out->offset = (int)offset;
    return !out->cursor || !out->offset ||
           error_set(err, ERROR_INVALID, "give cursor or offset, and not both");
}

static bool read_sort(const Request *request, const char *allowed, Sort *out, Error *err)
{
    const char *word = request_parameter(request, "sort");
    int64_t seed = 0;
    if (!request_whole_number(request, "seed", 0, UINT32_MAX, &seed, err)) return false;
    *out = (Sort){.is_reversed = word && *word == '-', .seed = (uint32_t)seed};
    if (!word) return true;
    word += out->is_reversed;
    out->by = (SortBy)(1 + text_choice_index(SORT_NAMES, word));
    return text_choice_index(allowed, word) >= 0 ||
           error_set(err, ERROR_INVALID, "sort must be one of %s; a minus before it reverses it", allowed);
}

static bool read_bounds(const Request *request, const char *name, double most, Bounds *out, Error *err)
{
    char min_name[32], max_name[32];
    snprintf(min_name, sizeof min_name, "min_%s", name);
    snprintf(max_name, sizeof max_name, "max_%s", name);
    *out = (Bounds){request_parameter(request, min_name) || request_parameter(request, max_name), 0, most};
    return request_number(request, min_name, 0, most, &out->min, err) &&
           request_number(request, max_name, 0, most, &out->max, err) &&
           (out->min <= out->max || error_set(err, ERROR_INVALID, "%s is above %s", min_name, max_name));
}

/* Every value of a parameter, whether it is repeated or has commas. */
static TextList read_list(const Request *request, const char *name)
{
    TextList all = {0};
    ArgumentList values = request_parameters(request, name);
    LIST_EACH(value, &values) {
        TextList parts = text_split(*value, ",");
        LIST_EACH(part, &parts) LIST_PUSH(&all, *part);
        LIST_RELEASE(&parts);
    }
    LIST_RELEASE(&values);
    return all;
}

static bool read_sources(const Request *request, SourceSet *out, Error *err)
{
    bool ok = true;
    TextList names = read_list(request, "source");
    LIST_EACH(name, &names) {
        SourceKind source = 0;
        ok = ok &&
             (source_from_name(*name, &source) ||
              error_set(err, ERROR_INVALID, "source \"%.40s\" is unknown; /v1/sources lists them", *name));
        *out |= SOURCE_BIT(source);
    }
    text_list_release(&names);
    return ok;
}

static bool read_key(const char *text, SongKey *out, Error *err)
{
    return key_parse(text, out) ||
           error_set(err, ERROR_INVALID,
                     "key \"%.40s\" is not a key such as Am, F%%23 major, Bb minor, 8A or none", text);
}

static bool read_keys(const Request *request, KeySet *out, Error *err)
{
    bool ok = true;
    TextList names = read_list(request, "key");
    LIST_EACH(name, &names) {
        SongKey key = {0};
        ok = ok && read_key(*name, &key, err);
        *out |= key_set_of(key);
    }
    text_list_release(&names);
    return ok;
}

static bool check_once(const Request *request, const char *name, Error *err)
{
    ArgumentList values = request_parameters(request, name);
    bool is_once = values.count <= 1;
    LIST_RELEASE(&values);
    return is_once || error_set(err, ERROR_INVALID, "give %s once, with commas between", name);
}

static bool read_ids(const Request *request, TrackQuery *out, Error *err)
{
    out->ids = request_parameter(request, "ids");
    out->recordings = request_parameter(request, "recordings");
    TextList ids = read_list(request, "ids"), recordings = read_list(request, "recordings");
    bool ok = check_once(request, "ids", err) && check_once(request, "recordings", err) &&
              (!out->ids || !out->recordings ||
               error_set(err, ERROR_INVALID, "give ids or recordings, and not both")) &&
              (ids.count + recordings.count <= QUERY_MOST_IDS ||
               error_set(err, ERROR_INVALID, "ids and recordings take at most %d at once", QUERY_MOST_IDS));
    LIST_EACH(recording, &recordings)
        ok = ok && (strspn(*recording, "0123456789abcdef") >= SHORTEST_RECORDING_DIGITS ||
                    error_set(err, ERROR_INVALID, "each of recordings needs at least its first %d digits",
                              SHORTEST_RECORDING_DIGITS));
    text_list_release(&ids);
    text_list_release(&recordings);
    return ok;
}

static bool read_likeness(const char *text, SongSummary *out, Error *err)
{
    TextList parts = text_split(text, ",");
    double energy = 0;
    bool ok = (parts.count >= 2 && parts.count <= 3 && text_to_number(parts.items[0], &out->tempo) &&
               text_to_number(parts.items[1], &energy) && energy >= 0 && energy <= 1) ||
              error_set(err, ERROR_INVALID,
                        "like takes a track id, or a tempo, an energy and a key, as in 124,0.7,Am");
    ok = ok && (parts.count < 3 || read_key(parts.items[2], &out->key, err));
    out->energy = (float)energy;
    text_list_release(&parts);
    return ok;
}

static bool read_like(const Call *call, TrackQuery *out, TrackSummary *near, Error *err)
{
    const char *like = request_parameter(call->request, "like");
    if (!like) return true;
    *near = (TrackSummary){0};
    out->near = near;
    if (isdigit((unsigned char)*like)) return read_likeness(like, &near->song, err);
    return catalogue_summary(call->api->catalogue, like, near) ||
           error_set(err, ERROR_INVALID, "like names \"%.80s\", which is not a track that has been analysed",
                     like);
}

static bool read_choices(const Request *request, TrackQuery *out, Error *err)
{
    static const char *const switches[] = {"false", "true"};
    int mode = 0, difficulty = DIFFICULTY_NORMAL, analyzed = -1, deep = true;
    bool ok = request_choice(request, "mode", level_mode_names, MODE_COUNT, &mode, err) &&
              request_choice(request, "difficulty", difficulty_names, DIFFICULTY_COUNT, &difficulty, err) &&
              request_choice(request, "analyzed", switches, 2, &analyzed, err) &&
              request_choice(request, "deep", switches, 2, &deep, err);
    out->mode = (LevelMode)mode;
    out->difficulty = (Difficulty)difficulty;
    out->only_analyzed = analyzed == true;
    out->only_unanalyzed = analyzed == false;
    out->skips_subfolders = !deep;
    return ok;
}

static bool check_isrc(const char *text, Error *err)
{
    char isrc[ISRC_SIZE];
    if (text) tags_tidy_isrc(text, isrc);
    return !text || *isrc || error_set(err, ERROR_INVALID, "isrc must be twelve letters and digits");
}

bool list_query_read_tracks(const Call *call, TrackQuery *out, TrackSummary *near, Error *err)
{
    const Request *request = call->request;
    *out = (TrackQuery){.words = request_parameter(request, "q"),
                        .title = request_parameter(request, "title"),
                        .artist = request_parameter(request, "artist"),
                        .album = request_parameter(request, "album"),
                        .genre = request_parameter(request, "genre"),
                        .isrc = request_parameter(request, "isrc"),
                        .album_id = request_parameter(request, "album_id"),
                        .playlist_id = request_parameter(request, "playlist"),
                        .folder_id = request_parameter(request, "folder")};
    return read_page(request, &out->page, err) && read_sort(request, TRACK_SORTS, &out->sort, err) &&
           read_sources(request, &out->sources, err) && read_keys(request, &out->keys, err) &&
           read_bounds(request, "tempo", FASTEST_TEMPO, &out->tempo, err) &&
           read_bounds(request, "energy", 1, &out->energy, err) &&
           read_bounds(request, "duration", TIMELINE_LONGEST_SECONDS, &out->duration, err) &&
           read_bounds(request, "stars", MOST_STARS, &out->stars, err) && read_choices(request, out, err) &&
           read_ids(request, out, err) && check_isrc(out->isrc, err) && read_like(call, out, near, err);
}

bool list_query_read_groups(const Call *call, GroupKind kind, GroupQuery *out, Error *err)
{
    const Request *request = call->request;
    *out = (GroupQuery){.kind = kind,
                        .words = request_parameter(request, "q"),
                        .artist = request_parameter(request, "artist"),
                        .genre = request_parameter(request, "genre"),
                        .parent_id = request_parameter(request, "parent")};
    return read_page(request, &out->page, err) && read_sources(request, &out->sources, err) &&
           read_sort(request, kind == GROUP_ALBUM ? "artist|title|" GROUP_SORTS : GROUP_SORTS, &out->sort,
                     err);
}
