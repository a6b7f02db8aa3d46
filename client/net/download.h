/* download.h: one song from the server: its progress, its audio and its timeline. For the frame thread. */
#pragma once

#include "client/platform/http.h"
#include "client/platform/song_bytes.h"
#include "common/settings/configs.h"

typedef struct SongDownload SongDownload;

typedef struct {
    const char *id;
    const GameConfig *settings; /* the analysis settings that the player chose, and the idle timeout */
    bool wants_timeline;
    /* Each may free the download. The first two come once each, in either order. */
    void (*on_timeline)(void *context, HttpReply *reply);
    void (*on_audio_end)(void *context, const HttpReply *reply);
    void (*on_other_audio)(void *context); /* than the bytes already have; this too ends the download */
    void (*on_failure)(void *context, const Error *why);
    void *context;
} DownloadOpts;

typedef struct {
    LoadStage stage;         /* LOAD_BUFFERING once the server has finished its part */
    int64_t total_bytes;     /* of the original; 0 when unknown */
    double link_bytes_per_s; /* the same */
    bool link_is_settled;    /* as link_meter.h has it */
    bool is_resuming;        /* the bytes that were there have yet to prove to be of this audio */
} DownloadProgress;

/* One try. After on_failure it does nothing more. */
SongDownload *download_start(Http *http, const DownloadOpts *opts);
void download_free(SongDownload *download); /* accepts NULL */
/* Appends the audio, or its Opus copy, to what the borrowed bytes already have. It ends the call for any
 * audio that was asked for before, and NULL does only that. */
void download_audio(SongDownload *download, SongBytes *bytes, bool as_opus);
DownloadProgress download_progress(const SongDownload *download);
