#include "client/audio/song_index.h"

#include "common/audio/decoder.h"
#include "common/base/log.h"

enum { LONG_SONG_MS = 10 * 60 * 1000 };

static bool make(const WorkInput *work, ByteList *output, Error *err)
{
    AudioInput input = song_bytes_input(work->audio, work->cancel);
    SeekIndex marks = {0};
    bool ok = decoder_make_index(&input, &marks, err);
    if (ok) LIST_APPEND(output, marks.items, marks.count * sizeof *marks.items);
    LIST_RELEASE(&marks);
    audio_input_close(&input);
    return ok;
}

/* Without an index, seeks are only slower. */
static void take(void *context, ByteList *output, Error *failure)
{
    SongIndex *index = context;
    index->work = NULL;
    if (failure) return;
    LIST_APPEND(&index->marks, output->items, output->count / sizeof *index->marks.items);
    log_debug("the song is indexed for seeking");
}

static bool is_wanted(const GameView *view)
{
    return view->song.ready && song_bytes_is_whole(view->song.bytes) &&
           (view->song.level->duration_ms >= LONG_SONG_MS || view->run.practice || view->run.seeker);
}

void song_index_update(SongIndex *index, Hub *hub)
{
    const GameView *view = hub_view(hub);
    if (index->bytes != view->song.bytes) song_index_release(index);
    if (index->bytes || !is_wanted(view)) return;
    index->bytes = song_bytes_hold(view->song.bytes);
    index->work =
        work_start(hub, &(WorkOpts){.run = make, .audio = index->bytes, .on_done = take, .context = index});
}

void song_index_release(SongIndex *index)
{
    work_cancel(&index->work);
    LIST_RELEASE(&index->marks);
    song_bytes_drop(index->bytes);
    *index = (SongIndex){0};
}
