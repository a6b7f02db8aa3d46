#include "client/store/song_levels.h"

#include "client/store/statements.h"
#include "common/base/maths.h"
#include "common/base/text.h"

typedef struct {
    const char *recording;
    const Level *level;
} PlayedLevel;

void song_levels_read(PlayerStore *store, const char *key, SongRef *song)
{
    Rows rows = DATABASE_QUERY(store,
                               "SELECT mode, difficulty, tenths, NULL FROM stars WHERE song = ?1 UNION ALL"
                               " SELECT mode, difficulty, max(score), rank FROM runs WHERE recording = ?1"
                               " AND finished AND NOT no_fail GROUP BY mode, difficulty",
                               sql_text(key));
    while (rows_next(&rows)) {
        for (int i = 0; i < MODE_COUNT * DIFFICULTY_COUNT; i++) {
            int mode = i / DIFFICULTY_COUNT, difficulty = i % DIFFICULTY_COUNT;
            if (!text_equal(rows_text(&rows, 0), level_mode_names[mode]) ||
                !text_equal(rows_text(&rows, 1), difficulty_names[difficulty]))
                continue;
            SongLevel *level = &song->levels[mode][difficulty];
            if (rows_text(&rows, 3)[0])
                text_copy(level->rank, sizeof level->rank, rows_text(&rows, 3));
            else
                level->stars_tenths = (uint8_t)rows_int(&rows, 2);
        }
    }
    store_end_read(&rows);
}

static bool write_stars(Database *db, const char *key, int mode, int difficulty, int tenths, Error *err)
{
    return tenths == 0 || DATABASE_RUN(db, err, "REPLACE INTO stars VALUES (?, ?, ?, ?)", sql_text(key),
                                       sql_text(level_mode_names[mode]),
                                       sql_text(difficulty_names[difficulty]), sql_int(tenths));
}

bool song_levels_write(PlayerStore *store, const char *key, const SongRef *song, Error *err)
{
    for (int mode = 0; mode < MODE_COUNT; mode++)
        for (int difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++)
            if (!write_stars(store, key, mode, difficulty, song->levels[mode][difficulty].stars_tenths, err))
                return false;
    return true;
}

void song_levels_take(SongRef *song, const SongRef *stored)
{
    if (song->tempo_bpm == 0) song->tempo_bpm = stored->tempo_bpm;
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        for (int difficulty = 0; difficulty < DIFFICULTY_COUNT; difficulty++) {
            SongLevel *level = &song->levels[mode][difficulty];
            uint8_t stars_tenths = level->stars_tenths;
            *level = stored->levels[mode][difficulty];
            if (stars_tenths) level->stars_tenths = stars_tenths;
        }
    }
}

static bool note_level(Database *db, void *context, Error *err)
{
    const PlayedLevel *played = context;
    const Level *level = played->level;
    return write_stars(db, played->recording, level->mode, level->difficulty,
                       MIN(level->stars_tenths, UINT8_MAX), err) &&
           DATABASE_RUN(db, err, "UPDATE songs SET tempo = ? WHERE key = ?", sql_real(level->tempo_bpm),
                        sql_text(played->recording));
}

bool song_levels_note(PlayerStore *store, const char *recording, const Level *level, Error *err)
{
    return store_write(store, note_level, &(PlayedLevel){recording, level}, err);
}
