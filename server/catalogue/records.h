/* records.h: the catalogue's file. Every call may be made from any thread.
 *
 *     track id, stamp ──► recording ──► summary, packed timeline
 *
 * A recording has one analysis here, made with the server's own settings. One by an earlier analyser still
 * gives its summary until it is replaced, but is not "current". All of it can be made again, so failures are
 * logged here, and read as "not known". */
#pragma once

#include "server/catalogue/findings.h"
#include "server/track/source.h"

#define CATALOGUE_FILE "catalogue.db"

typedef struct Records Records;

/* Repairs a damaged file. Fails only for one from a newer Tactus. The caller owns the result. */
Records *records_open(const char *folder, const Analyzer *analyzer, Error *err);
void records_close(Records *records); /* accepts NULL */

typedef struct {
    char track_id[TRACK_ID_SIZE];
    char stamp[SOURCE_STAMP_SIZE]; /* what sources_stamp gave before the song was read */
    char sha256[HASH_HEX_SIZE];
    bool is_current;
    int64_t added_s;
    TrackSummary summary;
} TrackRecord;

/* With no timeline in the findings, it only ties the track to their recording. */
bool records_put(Records *records, const Track *track, const char *stamp, const Findings *findings);
/* The recording goes too, unless another track has it. */
void records_forget(Records *records, const char *track_id);

bool records_find(Records *records, const char *track_id, TrackRecord *out);
/* These three know only current analyses. The caller releases the timeline. */
bool records_has_fingerprint(Records *records, const char *fingerprint);
bool records_has_recording(Records *records, const char *recording);
bool records_load_timeline(Records *records, const char *recording, Timeline *out);

/* Holds up no other call. `track` is NULL for the library's, which its index describes. */
typedef void RecordVisitor(void *context, const TrackRecord *record, const Track *track);
void records_each(Records *records, RecordVisitor *visit, void *context);

/* Drops library tracks that have been absent for months, and the oldest of very many remote ones. */
void records_tidy(Records *records, const TextList *absent_ids, int64_t now_s);
