#include "client/friends/replies.h"

#include "client/net/tracks.h"
#include "common/base/maths.h"
#include "common/base/text.h"

Score reply_score(const json_t *object, int64_t your_id)
{
    Score score = {.id = api_size(object, "id"),
                   .is_yours = your_id != 0 && api_size(object, "player_id") == your_id,
                   .points = api_size(object, "score"),
                   .accuracy = (float)json_number_value(json_object_get(object, "accuracy")),
                   .played_at_s = api_size(object, "time"),
                   .place = (int)MIN(api_size(object, "place"), INT32_MAX)};
    text_copy(score.player, sizeof score.player, api_text(object, "player"));
    text_copy(score.rank, sizeof score.rank, api_text(object, "rank"));
    return score;
}

static int index_of(const char *const *names, int count, const char *name)
{
    int index = 0;
    while (index < count && !text_equal(names[index], name)) index++;
    return index;
}

bool reply_full_score(const json_t *object, int64_t your_id, PlayerStore *store, FullScore *out)
{
    *out = (FullScore){.score = reply_score(object, your_id),
                       .mode = (LevelMode)index_of(level_mode_names, MODE_COUNT, api_text(object, "mode")),
                       .difficulty = (Difficulty)index_of(difficulty_names, DIFFICULTY_COUNT,
                                                          api_text(object, "difficulty"))};
    text_copy(out->course, sizeof out->course, api_text(object, "course"));
    return track_read(json_object_get(object, "track"), store, false, &out->song) && out->mode < MODE_COUNT &&
           out->difficulty < DIFFICULTY_COUNT;
}

ByteList request_body(const char *name, const char *value)
{
    json_t *object = memory_require(json_pack("{ss}", name, value));
    char *text = memory_require(json_dumps(object, JSON_COMPACT));
    json_decref(object);
    return (ByteList){.items = (unsigned char *)text, .count = strlen(text), .capacity = strlen(text)};
}
