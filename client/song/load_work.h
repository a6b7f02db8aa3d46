/* load_work.h: the slow steps of loading a song, as background work. Each takes the on_done and context of
 * its WorkOpts, with the audio or data that it needs. */
#pragma once

#include "client/platform/work.h"
#include "common/settings/configs.h"

typedef struct {
    char text[SONG_HASH_SIZE + sizeof OPUS_COPY_SUFFIX];
} KeptName;

typedef struct {
    SongRef song;
    GameConfig settings;
    bool is_own_file;     /* then its tags name it */
    bool is_opus;         /* a copy, which is never analysed */
    bool wants_file_hash; /* to find what was stored under it */
} TimelineRequest;

/* Reads opts.data as the server's timeline. With no data, it identifies opts.audio if need be, and reads the
 * kept timeline or analyses the audio. Its progress is the bytes analysed. */
Work *load_work_timeline(Hub *hub, const TimelineRequest *request, WorkOpts opts);
/* Takes that work's output: the song as it is now known, and its timeline, which the caller releases. A new
 * timeline is then kept in the background, under the identity of its analysis. */
void load_work_take_timeline(Hub *hub, ByteList *output, const GameSettings *settings, SongRef *song,
                             Timeline *timeline);

/* Fails unless the part of opts.audio that has arrived can be played from its start. */
Work *load_work_try_start(Hub *hub, WorkOpts opts);

/* Checks the download in opts.audio against the song's file_hash. ERROR_DAMAGED means that it was discarded.
 */
Work *load_work_check_download(Hub *hub, const SongRef *song, WorkOpts opts);
/* The same for a whole Opus copy, which has no hash to go by. A lost page would move all that follows it, so
 * it is checked against the song's duration. */
Work *load_work_check_opus(Hub *hub, const SongRef *song, WorkOpts opts);
void load_work_keep_download(Hub *hub, const char *name, SongBytes *audio, const GameSettings *settings);
