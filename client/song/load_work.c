#include "client/song/load_work.h"

#include <math.h>

#include "client/audio/playhead.h"
#include "client/platform/storage.h"
#include "client/platform/work_analysis.h"
#include "common/audio/decoder.h"
#include "common/audio/recording.h"
#include "common/audio/tags.h"
#include "common/base/opus_copy.h"
#include "common/base/text.h"
#include "common/pipeline/identity.h"
#include "common/pipeline/presets.h"

#define SAME_DURATION_S 0.002

enum { HASH_CHUNK = 1 << 16 };

/* In a work's output, the items of each of the timeline's lists follow this. */
typedef struct {
    SongRef song;
    bool is_new;
    Timeline timeline; /* of its lists, only the counts mean anything */
} PackedTimeline;

typedef struct {
    KeptName name;
    int64_t limit_bytes;
} KeepRequest;

static KeepRequest keep_request(const GameSettings *settings)
{
    return (KeepRequest){.limit_bytes = (int64_t)settings->kept_songs_mb << 20};
}

static void pack(const PackedTimeline *head, ByteList *output)
{
    LIST_APPEND(output, head, sizeof *head);
#define PACK(list)                                     \
    if (head->timeline.list.count)                     \
        LIST_APPEND(output, head->timeline.list.items, \
                    head->timeline.list.count * sizeof *head->timeline.list.items);
    TIMELINE_LISTS(PACK)
#undef PACK
}

static void *take_items(const unsigned char **from, size_t size)
{
    *from += size;
    return size ? memory_copy(*from - size, size) : NULL;
}

static PackedTimeline unpack(const ByteList *bytes)
{
    PackedTimeline head;
    memcpy(&head, bytes->items, sizeof head);
    const unsigned char *from = bytes->items + sizeof head;
#define UNPACK(list)                                        \
    head.timeline.list.capacity = head.timeline.list.count; \
    head.timeline.list.items = take_items(&from, head.timeline.list.count * sizeof *head.timeline.list.items);
    TIMELINE_LISTS(UNPACK)
#undef UNPACK
    return head;
}

static bool hash_file(SongBytes *audio, const Cancel *cancel, char hex[HASH_HEX_SIZE], Error *err)
{
    AudioInput input = song_bytes_input(audio, cancel);
    Hash *hash = hash_new();
    uint8_t chunk[HASH_CHUNK];
    int64_t left = song_bytes_size(audio);
    for (int64_t size; left > 0 && (size = input.read(input.context, chunk, sizeof chunk)) > 0; left -= size)
        hash_add(hash, chunk, (size_t)size);
    hash_finish(hash, hex);
    hash_free(hash);
    audio_input_close(&input);
    return left == 0 || error_set(err, ERROR_IO, "cannot read the whole song");
}

static bool read_names(const WorkInput *work, SongRef *song, Error *err)
{
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    AudioTags tags;
    bool ok = tags_read(&input, &tags, err);
    audio_input_close(&input);
    if (ok && tags.title[0]) text_copy(song->title, sizeof song->title, tags.title);
    if (ok) text_copy(song->artist, sizeof song->artist, tags.artist);
    if (ok) text_copy(song->album, sizeof song->album, tags.album);
    return ok;
}

static bool identify(const WorkInput *work, SongRef *song, Error *err)
{
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    song->identified = recording_identify(&input, work->cancel, song->recording, err);
    audio_input_close(&input);
    return song->identified;
}

static bool read_kept_timeline(const char *recording, const AnalysisSettings *settings, Timeline *out)
{
    Analyzer analyzer = analyzer_of(settings);
    char analysis[HASH_HEX_SIZE];
    analysis_identify(recording, &analyzer, analysis);
    size_t size = 0;
    char *json = storage_read(KEPT_TIMELINE, analysis, &size);
    bool ok = json && timeline_from_json(json, size, out, NULL);
    free(json);
    return ok;
}

static void pack_analysed(const void *note, const Timeline *timeline, ByteList *output)
{
    pack(&(PackedTimeline){*(const SongRef *)note, .is_new = true, .timeline = *timeline}, output);
}

static bool pack_and_release(PackedTimeline *result, ByteList *output)
{
    pack(result, output);
    timeline_release(&result->timeline);
    return true;
}

static bool make_local_timeline(const WorkInput *work, ByteList *output, Error *err)
{
    const TimelineRequest *request = work->request;
    PackedTimeline result = {.song = request->song};
    SongRef *song = &result.song;
    if (request->is_own_file && !read_names(work, song, err)) return false;
    if (request->wants_file_hash && !hash_file(work->audio, work->cancel, song->file_hash, err)) return false;
    if (!song->identified && !request->is_opus && !identify(work, song, err)) return false;
    AnalysisSettings settings = presets_resolve(&request->settings.table);
    if (read_kept_timeline(song->recording, &settings, &result.timeline))
        return pack_and_release(&result, output);
    if (request->is_opus) return error_set(err, ERROR_NOT_FOUND, "the song's timeline is not kept");
    return work_analyse(work, &(WorkAnalysis){settings, pack_analysed, song, sizeof *song}, output, err);
}

static bool make_timeline(const WorkInput *work, ByteList *output, Error *err)
{
    const TimelineRequest *request = work->request;
    PackedTimeline result = {.song = request->song, .is_new = true};
    if (!request->is_own_file) storage_mark_used(KEPT_AUDIO, request->song.file_hash);
    if (!work->data.items) return make_local_timeline(work, output, err);
    if (timeline_from_json((const char *)work->data.items, work->data.count, &result.timeline, err))
        return pack_and_release(&result, output);
    error_prefix(err, "reading the server's timeline");
    return false;
}

Work *load_work_timeline(Hub *hub, const TimelineRequest *request, WorkOpts opts)
{
    opts.run = make_timeline;
    opts.request = request;
    opts.request_size = sizeof *request;
    return work_start(hub, &opts);
}

static bool keep_timeline(const WorkInput *work, ByteList *output, Error *err)
{
    (void)output, (void)err;
    const KeepRequest *request = work->request;
    Timeline timeline = unpack(&work->data).timeline;
    size_t size = 0;
    char *json = timeline_to_json(&timeline, &size);
    storage_write(KEPT_TIMELINE, request->name.text, json, size);
    storage_trim(request->limit_bytes);
    free(json);
    timeline_release(&timeline);
    return true;
}

void load_work_take_timeline(Hub *hub, ByteList *output, const GameSettings *settings, SongRef *song,
                             Timeline *timeline)
{
    PackedTimeline result = unpack(output);
    *song = result.song;
    *timeline = result.timeline;
    if (!result.is_new) return;
    KeepRequest request = keep_request(settings);
    analysis_identify(song->recording, &timeline->analyzer, request.name.text);
    work_start(hub, &(WorkOpts){keep_timeline, &request, sizeof request, .data = *output});
    *output = (ByteList){0};
}

static bool try_start(const WorkInput *work, ByteList *output, Error *err)
{
    (void)output;
    Playhead *playhead = playhead_new(work->audio);
    int one_second = playhead_open(playhead, err);
    bool ok = one_second && playhead_seek(playhead, one_second, err);
    playhead_free(playhead);
    return ok;
}

Work *load_work_try_start(Hub *hub, WorkOpts opts)
{
    opts.run = try_start;
    return work_start(hub, &opts);
}

static bool check_download(const WorkInput *work, ByteList *output, Error *err)
{
    (void)output;
    char hash[HASH_HEX_SIZE];
    if (!hash_file(work->audio, work->cancel, hash, err)) return false;
    if (text_equal(hash, work->request)) return true;
    storage_discard_download(work->audio);
    return error_set(err, ERROR_DAMAGED, "the audio that arrived is not the audio that the server analysed");
}

Work *load_work_check_download(Hub *hub, const SongRef *song, WorkOpts opts)
{
    opts.run = check_download;
    opts.request = song->file_hash;
    opts.request_size = sizeof song->file_hash;
    return work_start(hub, &opts);
}

static bool check_opus(const WorkInput *work, ByteList *output, Error *err)
{
    (void)output;
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    Decoder *decoder = decoder_new(&input, NULL);
    bool is_read = decoder && decoder_seek(decoder, INT64_MAX, NULL);
    double duration_s = is_read ? (double)decoder_position_frames(decoder) / OPUS_COPY_RATE_HZ : 0;
    decoder_free(decoder);
    audio_input_close(&input);
    if (cancel_requested(work->cancel)) return error_set(err, ERROR_CANCELLED, "cancelled");
    if (fabs(duration_s - *(const double *)work->request) < SAME_DURATION_S) return true;
    storage_discard_download(work->audio);
    return error_set(err, ERROR_DAMAGED, "the audio that arrived is not as long as the song");
}

Work *load_work_check_opus(Hub *hub, const SongRef *song, WorkOpts opts)
{
    opts.run = check_opus;
    opts.request = &song->duration_s;
    opts.request_size = sizeof song->duration_s;
    return work_start(hub, &opts);
}

static bool keep_download(const WorkInput *work, ByteList *output, Error *err)
{
    (void)output, (void)err;
    const KeepRequest *request = work->request;
    storage_keep_download(work->audio, request->name.text);
    storage_trim(request->limit_bytes);
    return true;
}

void load_work_keep_download(Hub *hub, const char *name, SongBytes *audio, const GameSettings *settings)
{
    KeepRequest request = keep_request(settings);
    text_copy(request.name.text, sizeof request.name.text, name);
    work_start(hub, &(WorkOpts){keep_download, &request, sizeof request, .audio = audio});
}
