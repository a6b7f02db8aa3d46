/* store.h: songs and their timelines, in one SQLite file. Every call may be made from any thread.
 *
 *     track id ──► track ──► audio id ──► chunks, cover
 *                    └─────► recording ──► analyses
 *
 * Audio is written chunk by chunk under an audio id. It counts as whole once a track points at it, which
 * takes one transaction, so a crash leaves either a whole song or chunks that the next upkeep removes.
 * A library track may have no chunks: its audio is read from its file, and it is not `cached`.
 * Timelines belong to the recording, so tracks that differ only in their tags or place share them. */
#pragma once

#include <stdint.h>

#include "common/base/hash.h"
#include "server/track/track.h"

#define STORE_FILE "tactus.db"
#define MEGABYTE (INT64_C(1) << 20)

enum { STORE_CHUNK_BYTES = 64 << 10, STORE_STAMP_SIZE = 72, EXTENSION_SIZE = 8 };

typedef struct Store Store;

typedef struct {
    Track track;
    int64_t audio_id;
    int64_t size_bytes;
    char sha256[HASH_HEX_SIZE];   /* of the file's bytes */
    char stamp[STORE_STAMP_SIZE]; /* what sources_stamp gave before the song was fetched */
    /* These two are empty until the song has been analysed. */
    char recording[HASH_HEX_SIZE];
    char extension[EXTENSION_SIZE];
} StoredTrack;

/* Told of every cached track and upload at the start, then of each change, in order.
 * Must not call the store. */
typedef struct {
    void *context;
    void (*added)(void *context, const Track *track);
    void (*removed)(void *context, const char *id);
} StoreListener;

typedef struct {
    const char *folder;
    int64_t cache_bytes;  /* for what can be fetched again, with its timelines */
    int64_t upload_bytes; /* for uploads, which are never evicted, with their timelines */
    StoreListener listener;
} StoreOpts;

/* Migrates an older file and repairs a damaged one. */
Store *store_open(const StoreOpts *opts, Error *err);
void store_close(Store *store); /* accepts NULL */
/* About once a second, from one thread: evicts, frees space and writes the journal back. */
void store_upkeep(Store *store);
/* NULL while all is well, else a static phrase such as "the disk is full". */
const char *store_trouble(Store *store);
/* Whether damage has been found in a folder's file and is not yet repaired. */
bool store_needs_repair(const char *folder);
/* The store keeps a small file whose only use is to be deleted when the disk is full. This deletes it if so.
 * Call it before the first write in the folder. */
void store_spend_reserve_if_full(const char *folder);
/* Makes that file again, from as much room as there is. Call it after the last write. */
void store_refill_reserve(const char *folder);

/* ---- Room */

typedef struct {
    int64_t cached_tracks, cached_bytes;
    int64_t uploads, upload_bytes, largest_upload_bytes;
} StoreUsage;

bool store_usage(Store *store, StoreUsage *out, Error *err);
/* ERROR_NO_SPACE if audio of this size would not fit even with the cache emptied. Asking first saves the
 * cache from being evicted for a song that is bound to fail. */
bool store_check_room(Store *store, int64_t size_bytes, bool is_upload, Error *err);
/* Counts an upload's bytes against the limit as they arrive. Return them once it is committed or given up. */
bool store_claim_upload_room(Store *store, int64_t size_bytes, Error *err);
void store_return_upload_room(Store *store, int64_t size_bytes);

/* ---- Tracks. One that is not stored is ERROR_NOT_FOUND. */

bool store_find(Store *store, const char *id, StoredTrack *out, Error *err);
/* Only the audio id and the stamp, which is quicker. False if there is no such track, or on any failure. */
bool store_find_stamp(Store *store, const char *id, int64_t *audio_id, char stamp[static STORE_STAMP_SIZE]);
/* As store_find. The audio then stays readable, even if the track is forgotten, until store_let_go. */
bool store_hold(Store *store, const char *id, StoredTrack *out, Error *err);
void store_let_go(Store *store, int64_t audio_id);
/* Puts the track last in line for eviction, as holding it does. */
void store_note_use(Store *store, const char *id);

/* Both mark held audio as whole, in place of any that the track had. An upload is on the disk itself when
 * the call returns. `token_id` says who uploaded it. */
bool store_commit_download(Store *store, const StoredTrack *stored, Error *err);
bool store_commit_upload(Store *store, const StoredTrack *stored, int64_t token_id, Error *err);
/* Notes that another token has uploaded the same bytes. */
bool store_add_uploader(Store *store, const char *id, int64_t token_id, Error *err);
/* Saves what the analysis found out: the recording, the extension and the duration. */
bool store_identify(Store *store, const StoredTrack *stored, Error *err);

/* Drops the track that has this audio, if there is one, and keeps its timelines for when the recording is
 * seen again. ERROR_FORBIDDEN for an upload. */
bool store_evict(Store *store, int64_t audio_id, Error *err);
/* Drops a track, and its timelines unless another track is the same recording. */
bool store_forget(Store *store, const char *id, Error *err);
/* Takes a token off an upload's uploaders, and forgets the track if none is left. ERROR_FORBIDDEN if that
 * token did not upload it. */
bool store_withdraw_upload(Store *store, const char *id, int64_t token_id, Error *err);

/* ---- Audio */

/* New audio, held. */
bool store_begin_audio(Store *store, int64_t *audio_id, Error *err);
/* Waits until what has been written is on the disk, which spares a later commit that wait. */
void store_flush(Store *store);
/* In one transaction. Every write but the last is a whole number of STORE_CHUNK_BYTES long. */
bool store_write(Store *store, int64_t audio_id, int64_t offset, const void *bytes, size_t size, Error *err);
/* Reads from an offset that has been written, to the end of its chunk at most. *size is in and out.
 * After ERROR_DAMAGED a cached song has been evicted, so asking for it again fetches it again. */
bool store_read(Store *store, int64_t audio_id, int64_t offset, void *buffer, size_t *size, Error *err);
/* Reads all of a held track's audio, and compares it with its hash. */
bool store_audio_is_intact(Store *store, const StoredTrack *stored);

/* ---- Covers and timelines. One that is absent or fails its checksum is ERROR_NOT_FOUND. */

typedef struct {
    char *bytes; /* owned by whoever filled it in */
    size_t size;
    char media_type[32];
} StoredCover;

bool store_put_cover(Store *store, int64_t audio_id, const StoredCover *cover, Error *err);
bool store_cover(Store *store, int64_t audio_id, StoredCover *out, Error *err);

typedef struct {
    char recording[HASH_HEX_SIZE];
    char id[HASH_HEX_SIZE]; /* from analysis_identify */
    const char *format;
} AnalysisKey;

typedef struct {
    char *bytes; /* the timeline in the key's format; owned by whoever filled it in */
    size_t size;
    double duration_s;
} StoredAnalysis;

/* How much of a stored analysis to read. Only the last fills in `bytes`. */
typedef enum { ANALYSIS_PEEK, ANALYSIS_VERIFY, ANALYSIS_LOAD } AnalysisRead;

/* Older timelines make way if a limit calls for it. `fingerprint` is from recording_fingerprint. */
bool store_put_analysis(Store *store, const AnalysisKey *key, const char *fingerprint,
                        const StoredAnalysis *analysis, Error *err);
bool store_analysis(Store *store, const AnalysisKey *key, AnalysisRead how, StoredAnalysis *out, Error *err);
/* Whether any stored timeline is of a song that starts like this one. */
bool store_has_fingerprint(Store *store, const char *fingerprint);
