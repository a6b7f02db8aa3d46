/* song_fetch.h: one song from the server, through outages and on a link of any speed. It starts on the
 * original, and changes to the Opus copy if the link is too slow for that. For the frame thread. */
#pragma once

#include "client/song/loader.h"
#include "client/song/pace.h"

typedef struct SongFetch SongFetch;

typedef struct {
    const LoaderOpts *parts;
    const GameConfig *settings; /* with the player's fixes; copied */
    /* Names the song, whose hash and length the owner fills in from the timeline. The fetch writes the bytes,
     * and the stage until that is LOAD_DONE. */
    LoadingView *view;
    SongBytes *original; /* the download to append to, which is taken over; NULL asks for no audio */
    bool has_fallback;   /* so a failure before play is not tried again */
    /* Each may free the fetch. */
    void (*on_timeline)(void *context, HttpReply *reply);
    void (*on_failure)(void *context, const Error *why);
    void (*on_stale_part)(
        void *context); /* what an earlier load had left was of other audio, and is gone now */
    void *context;
} FetchOpts;

SongFetch *song_fetch_start(const FetchOpts *opts);
void song_fetch_free(SongFetch *fetch); /* accepts NULL */

/* `needs_all` says that the bytes cannot be played until they are whole. */
void song_fetch_update(SongFetch *fetch, int64_t now_us, bool has_timeline, bool needs_all);
/* Accepts NULL. Ends the calls and the retries, and keeps the bytes. */
void song_fetch_stop(SongFetch *fetch);
/* Carries on after that, or after on_failure. False if there is nothing left to fetch. */
bool song_fetch_resume(SongFetch *fetch);

/* The bytes to play, or NULL. During play they become the copy's once that reaches further. */
SongBytes *song_fetch_bytes(const SongFetch *fetch);
/* Of the bytes that are arriving. */
Pace song_fetch_pace(const SongFetch *fetch);

/* The kept Opus copy of a song, or NULL. The caller drops it. */
SongBytes *song_fetch_kept_opus(const SongRef *song);
