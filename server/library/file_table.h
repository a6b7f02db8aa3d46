/* file_table.h: the library's record of which file each track id leads to.
 *
 * A file is given an id when it is first seen. It keeps that id through a retag, and after a move the old id
 * leads to it as well. Both rest on recording_fingerprint and the song's length, since a scan cannot afford
 * to read whole songs. */
#pragma once

#include <sys/stat.h>

#include "common/base/database.h"
#include "common/base/hash.h"
#include "server/track/track.h"

enum { FILE_STAMP_SIZE = 48, FILE_FINGERPRINT_SIZE = 17 /* the first digits are enough */ };

typedef struct {
    char written[FILE_STAMP_SIZE]; /* the size and the modification time */
    char touched[FILE_STAMP_SIZE]; /* the inode's change time, which a tagger cannot put back */
} FileStamp;

FileStamp file_stamp_of(const struct stat *status);
bool file_stamps_equal(const FileStamp *a, const FileStamp *b);
/* As sources_stamp gives it. */
void file_stamp_digest(const FileStamp *stamp, char digest[static HASH_HEX_SIZE]);

typedef struct {
    const char *path, *relative_path; /* the second is the end of the first, below the music folder */
    FileStamp stamp;
    bool on_other_device; /* than the music folder */
    char fingerprint[FILE_FINGERPRINT_SIZE];
} ScannedFile;

/* For the scan, which provides the transaction. Adding chooses the track's id and puts it in the index. With
 * no track it records a file that is not audio, so that later scans do not try it again. */
bool file_table_add(Database *db, const ScannedFile *file, Track *track, int64_t *key, Error *err);
/* A file that is found after scan_began_us may be this one, moved. */
bool file_table_remove(Database *db, int64_t key, int64_t scan_began_us, Error *err);

typedef struct {
    char *path;
    FileStamp stamp;
} IndexedFile;

typedef struct {
    Track track;
    LIST(IndexedFile) copies; /* two music folders may hold the same file */
} IndexedTrack;

/* What an id leads to now, which may have another id. ERROR_NOT_FOUND if nothing. Either way, release *out.
 */
bool file_table_find(Database *db, const char *id, IndexedTrack *out, Error *err);
void indexed_track_release(IndexedTrack *indexed);

typedef struct {
    Track track;
    const char *path;
    char stamp[HASH_HEX_SIZE]; /* its digest */
    int64_t found_us;
} IndexedSong;

/* Each file that is a song, so a track with two copies comes twice. */
typedef void SongVisitor(void *context, const IndexedSong *song);
bool file_table_each(Database *db, SongVisitor *visit, void *context, Error *err);
