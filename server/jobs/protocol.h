/* protocol.h: what the daemon and its analysis child say on the child's stdin and stdout. Both are the
 * same file of the same program, so structs travel as they are.
 *
 *     daemon: WorkOrder
 *     child:  an offset (int64)       daemon: a WorkPiece, as far as its size goes
 *     ...as often as the child likes...
 *     child:  WORK_FINISHED, a WorkReport, the result's bytes, the cover's bytes
 *
 * The child asks for each piece, so it can seek in a whole song, and the daemon can make it wait its turn. */
#pragma once

#include "server/jobs/variant.h"
#include "server/store/store.h"

#define WORK_FINISHED INT64_C(-1)
#define COVER_TYPES "image/jpeg|image/png|image/webp"

enum { WORK_PIECE_BYTES = 4 * STORE_CHUNK_BYTES, LARGEST_COVER_BYTES = 16 << 20 };

typedef struct {
    Variant variant;
    int64_t whole_bytes; /* the song's size, or 0 while it grows */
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
    double duration_s;
    char title[TRACK_TEXT_SIZE], artist[TRACK_TEXT_SIZE], album[TRACK_TEXT_SIZE];
    int cover_type; /* in COVER_TYPES */
    size_t result_size, cover_size;
} WorkReport;
