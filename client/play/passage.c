#include "client/play/passage.h"

#include "common/base/maths.h"

enum {
    SHORTEST_MS = 1000,
    AROUND_BARS = 4,
    AROUND_MS = 6000, /* at least, however short the bars are */
    LONGEST_BAR_MS = 8000,
    FREE_BAR_MS = 2000,
    EDGE_SLACK_MS = 40, /* a move on a bar line may be played a little ahead of it */
};

Passage passage_within(const Level *level, int32_t from_ms, int32_t to_ms)
{
    from_ms = MAX(MIN(from_ms, level->duration_ms - SHORTEST_MS), 0);
    return (Passage){from_ms, MIN(MAX(to_ms, from_ms + SHORTEST_MS), level->duration_ms)};
}

Passage passage_of_section(const Level *level, const LevelSection *section)
{
    return passage_within(level, section->start_ms, section->end_ms);
}

int32_t passage_bar_line(const Level *level, int32_t song_ms, int direction)
{
    int32_t line_ms = song_ms + direction * FREE_BAR_MS;
    size_t first = level_beat_from(level, song_ms + (direction > 0 ? EDGE_SLACK_MS : -EDGE_SLACK_MS));
    for (size_t i = first - (direction < 0); i < level->beats.count; i += (size_t)direction) {
        const LevelBeat *beat = &level->beats.items[i];
        if (abs(beat->time_ms - song_ms) > LONGEST_BAR_MS) break;
        if (beat->bar_position != 1) continue;
        line_ms = beat->time_ms;
        break;
    }
    return CLAMP(line_ms, 0, level->duration_ms);
}

Passage passage_around(const Level *level, int32_t song_ms)
{
    int32_t own_bar_ms = passage_bar_line(level, song_ms + 2 * EDGE_SLACK_MS, -1);
    int32_t from_ms = passage_bar_line(level, own_bar_ms, -1), to_ms = from_ms;
    int32_t least_ms = MAX(from_ms + AROUND_MS, song_ms + SHORTEST_MS);
    for (int bars = 0; to_ms < level->duration_ms && (bars < AROUND_BARS || to_ms < least_ms); bars++)
        to_ms = passage_bar_line(level, to_ms, 1);
    return passage_within(level, from_ms, to_ms);
}

size_t passage_object_from(const Level *level, int32_t edge_ms)
{
    if (edge_ms <= 0) return 0;
    return edge_ms >= level->duration_ms ? level->objects.count
                                         : level_object_from(level, edge_ms - EDGE_SLACK_MS);
}

bool passage_worst_miss(const Level *level, const Sim *sim, int32_t *song_ms)
{
    int most = 0;
    for (size_t i = 0; i < level->objects.count; i++) {
        if (sim_outcome(sim, i).grade != GRADE_MISS) continue;
        Passage passage = passage_around(level, level->objects.items[i].time_ms);
        size_t end = passage_object_from(level, passage.to_ms);
        int misses = 0;
        for (size_t later = i; later < end; later++) misses += sim_outcome(sim, later).grade == GRADE_MISS;
        if (misses <= most) continue;
        most = misses;
        *song_ms = level->objects.items[i].time_ms;
    }
    return most > 0;
}
