/* protocol.h: what the daemon and a worker, its child process, say to each other. Both are the same file of
 * the same program, so structs travel as they are.
 *
 *     daemon: WorkOrder
 *     worker: an offset (int64)               daemon: a WorkPiece, as far as its size goes
 *     worker: WORK_ASK_FINGERPRINT, a hash    daemon: whether a stored timeline has that fingerprint (bool)
 *     worker: WORK_ASK_RECORDING, a hash      daemon: whether that recording has this very timeline (bool)
 *     worker: WORK_OUTPUT, a size_t, that many bytes of the Opus copy
 *     ...in any order, as often as the worker likes...
 *     worker: WORK_FINISHED, a WorkReport, the timeline's bytes, the packed timeline, the cover's bytes
 *
 * Because the worker asks for each piece, it can seek in a whole song, and the daemon can make it wait its
 * turn. */
#pragma once

#include "common/audio/tags.h"
#include "server/jobs/variant.h"
#include "server/store/store.h"

#define COVER_TYPES "image/jpeg|image/png|image/webp"

enum { WORK_FINISHED = -1, WORK_ASK_FINGERPRINT = -2, WORK_ASK_RECORDING = -3, WORK_OUTPUT = -4 };
enum { WORK_PIECE_BYTES = 4 * STORE_CHUNK_BYTES, LARGEST_COVER_BYTES = 16 << 20 };

typedef struct {
    bool is_encoding; /* the Opus copy is wanted, and no analysis */
    Variant variant;
    int64_t whole_bytes; /* the song's size, or 0 while it grows */
    bool is_identified;  /* so the daemon knows that the timeline is not stored */
    bool wants_tags;
    bool is_batch;
    int memory_mb, cpu_s;
} WorkOrder;

/* It comes once there are bytes at the offset, or the song is whole. */
typedef struct {
    int64_t size;        /* 0 past the end */
    int64_t whole_bytes; /* as in the order */
    uint8_t bytes[WORK_PIECE_BYTES];
} WorkPiece;

typedef struct {
    Error error; /* ERROR_NONE on success */
    char recording[HASH_HEX_SIZE], fingerprint[HASH_HEX_SIZE];
    double duration_s;
    AudioTags tags;       /* without its media type */
    int cover_type;       /* its place in COVER_TYPES */
    size_t timeline_size; /* 0 if the daemon said that it has the timeline */
    size_t packed_size;   /* 0 unless the timeline is in JSON */
    size_t cover_size;
} WorkReport;
