#include "client/collection/queue.h"

#include "client/collection/own_files.h"
#include "client/collection/shelf_fetch.h"
#include "client/net/tracks.h"
#include "common/audio/playlist.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/maths.h"
#include "common/base/text.h"

struct Queue {
    CollectionParts parts;
    GameView *game;
    QueueView *view;
    bool starts_run; /* of the song that is being loaded, and so of the next if that one fails */
    /* Songs that are on their way in. */
    Work *finding;
    ShelfFetch *fetch;
    ShelfWish wish;
    bool replaces;
    char name[SONG_TEXT_SIZE];
    /* The player's own files are listed by their names until their tags have been read. */
    Work *describing;
    size_t described;
};

static QueuedSong *playing(const Queue *queue)
{
    return &queue->view->songs.items[queue->view->next - 1];
}

static void add_up(QueueView *view)
{
    view->total = 0;
    LIST_EACH(queued, &view->songs) view->total += queued->score;
}

static void stop_filling(Queue *queue)
{
    work_cancel(&queue->finding);
    shelf_fetch_cancel(&queue->fetch);
    queue->replaces = false;
}

static void describe_again(Queue *queue)
{
    work_cancel(&queue->describing);
    queue->described = 0;
}

static void clear(Queue *queue)
{
    QueueView *view = queue->view;
    describe_again(queue);
    LIST_EACH(queued, &view->songs) free(queued->path);
    LIST_RELEASE(&view->songs);
    *view = (QueueView){.plays_on = view->plays_on};
}

static void notice(const Queue *queue, const char *text)
{
    Event news = {.type = NEWS_NOTICE};
    error_fill(&news.error, ERROR_INVALID, "%s", text);
    hub_post(queue->parts.hub, &news);
}

static void notice_full(const Queue *queue)
{
    char *text = text_format("a queue holds %d songs, so the rest were left out", QUEUE_MAX);
    notice(queue, text);
    free(text);
}

static void replace(Queue *queue, const char *name)
{
    clear(queue);
    text_copy(queue->view->name, sizeof queue->view->name, name);
    HUB_POST(queue->parts.hub, REQUEST_QUEUE_PLAY, .amount = 0, .on = queue->starts_run);
}

static void fetch_from(Queue *queue, ShelfPlace place);

static void take_page(void *context, ShelfAnswer *answer)
{
    Queue *queue = context;
    QueueView *view = queue->view;
    queue->fetch = NULL;
    if (answer->answers == 0) HUB_POST(queue->parts.hub, NEWS_NOTICE, .error = answer->error);
    if (queue->replaces && answer->page.items.count > 0) replace(queue, queue->name);
    queue->replaces = false;
    bool has_more = answer->has_more || view->songs.count + answer->page.items.count > QUEUE_MAX;
    LIST_EACH(item, &answer->page.items)
        if (view->songs.count < QUEUE_MAX) LIST_PUSH(&view->songs, (QueuedSong){.song = item->song});
    if (has_more && view->songs.count < QUEUE_MAX)
        fetch_from(queue, answer->next);
    else if (has_more && !queue->wish.shuffle_seed)
        notice_full(queue);
}

static void fetch_from(Queue *queue, ShelfPlace place)
{
    queue->fetch = shelf_fetch_start(&queue->parts, &(ShelfFetchOpts){queue->wish, place, take_page, queue});
}

static void fill_from_shelf(Queue *queue, const Event *request)
{
    stop_filling(queue);
    unsigned seed = (unsigned)(clock_wall_us() % INT32_MAX) + 1;
    queue->wish = (ShelfWish){request->fill.query, true, request->fill.shuffled ? seed : 0};
    queue->replaces = request->on;
    queue->starts_run = true;
    text_copy(queue->name, sizeof queue->name, request->text);
    if (!request->on) queue->view->name[0] = '\0';
    fetch_from(queue, (ShelfPlace){0});
}

static void take_files(void *context, ByteList *output, Error *failure)
{
    Queue *queue = context;
    queue->finding = NULL;
    if (failure) {
        HUB_POST(queue->parts.hub, NEWS_RUN_REFUSED, .error = *failure);
        HUB_POST(queue->parts.hub, NEWS_NOTICE, .error = *failure);
        return;
    }
    TextList paths = {0};
    FoundFiles found = own_files_take_found(output, &paths);
    replace(queue, found.name);
    LIST_EACH(path, &paths) {
        QueuedSong queued = {.song.source = "file", .path = *path};
        text_copy(queued.song.title, sizeof queued.song.title, basename(*path));
        LIST_PUSH(&queue->view->songs, queued);
    }
    LIST_RELEASE(&paths);
    char *missing = text_format("%d of the playlist's songs cannot be found", found.missing);
    if (found.missing > 0) notice(queue, missing);
    if (found.has_more) notice_full(queue);
    free(missing);
}

static void open_paths(Queue *queue, const char *lines)
{
    if (!strchr(lines, '\n') && !playlist_is_named(lines) && !files_is_folder(lines)) {
        HUB_POST(queue->parts.hub, REQUEST_LOAD_FILE, .text = lines);
        return;
    }
    stop_filling(queue);
    queue->starts_run = false;
    queue->finding =
        own_files_find(queue->parts.hub, lines, (WorkOpts){.on_done = take_files, .context = queue});
}

static void take_description(void *context, ByteList *output, Error *failure)
{
    Queue *queue = context;
    queue->describing = NULL;
    if (!failure) own_files_take_description(output, &queue->view->songs.items[queue->described - 1].song);
}

void queue_update(Queue *queue)
{
    RunPhase phase = queue->game->run.phase;
    if (phase != PHASE_NONE && phase != PHASE_OVER) return;
    while (!queue->describing && queue->described < queue->view->songs.count) {
        const QueuedSong *queued = &queue->view->songs.items[queue->described++];
        if (queued->path && queued->song.duration_s == 0)
            queue->describing = own_files_describe(queue->parts.hub, queued->path,
                                                   (WorkOpts){.on_done = take_description, .context = queue});
    }
}

static void add(Queue *queue, const SongRef *song)
{
    QueueView *view = queue->view;
    view->name[0] = '\0';
    if (view->songs.count == QUEUE_MAX)
        notice_full(queue);
    else
        LIST_PUSH(&view->songs, (QueuedSong){.song = *song});
}

static void drop(Queue *queue, size_t place)
{
    QueueView *view = queue->view;
    if (place >= view->songs.count) return;
    describe_again(queue);
    QueuedSong *queued = &view->songs.items[place];
    free(queued->path);
    memmove(queued, queued + 1, (--view->songs.count - place) * sizeof *queued);
    if (place + 1 == view->next) view->is_playing = false;
    if (place < view->next) view->next--;
    add_up(view);
}

/* Those that are still to come; or when none is, all, to be played again. */
static void shuffle(Queue *queue)
{
    QueueView *view = queue->view;
    describe_again(queue);
    if (view->next == view->songs.count && !view->is_playing) view->next = 0;
    unsigned seed = (unsigned)clock_wall_us();
    for (size_t left = view->songs.count - view->next; left > 1; left--) {
        size_t place = view->songs.count - left;
        QueuedSong *other = &view->songs.items[place + (size_t)rand_r(&seed) % left];
        QueuedSong moved = view->songs.items[place];
        view->songs.items[place] = *other;
        *other = moved;
    }
}

static void play(Queue *queue, size_t place, bool starts_run)
{
    QueueView *view = queue->view;
    if (place >= view->songs.count) return;
    const QueuedSong *queued = &view->songs.items[place];
    view->next = place + 1;
    view->is_playing = true;
    queue->starts_run = starts_run;
    HUB_POST(queue->parts.hub, queued->path ? REQUEST_LOAD_FILE : REQUEST_LOAD_SONG, .text = queued->path,
             .song = queued->song);
}

/* A song that is left without a run to its end is still the next one. */
static void leave(Queue *queue)
{
    if (playing(queue)->state == QUEUED_WAITING) queue->view->next--;
    queue->view->is_playing = false;
}

static bool is_request_for(const Event *request, const QueuedSong *queued)
{
    if (request->type == REQUEST_LOAD_FILE) return text_equal(request->text, queued->path);
    return text_equal(request->song.id, queued->song.id) &&
           text_equal(request->song.recording, queued->song.recording);
}

static void note_run(Queue *queue, QueuedSong *queued)
{
    const RunView *run = &queue->game->run;
    if (run->kind != (queue->view->plays_on ? RUN_AUTOPLAY : RUN_PLAYER)) return;
    QueuedState state = run->results.status.state == SIM_FINISHED ? QUEUED_CLEARED : QUEUED_FAILED;
    bool is_better =
        state == queued->state ? run->results.status.score > queued->score : queued->state != QUEUED_CLEARED;
    if (!is_better) return;
    queued->state = state;
    queued->score = run->results.status.score;
    text_copy(queued->rank, sizeof queued->rank, run->results.rank);
    add_up(queue->view);
}

static void load_ahead(const Queue *queue)
{
    const QueueView *view = queue->view;
    if (view->next == view->songs.count) return;
    const QueuedSong *next = &view->songs.items[view->next];
    HUB_POST(queue->parts.hub, REQUEST_LOAD_AHEAD, .text = next->path, .song = next->song);
}

/* Trouble with the server would meet every song alike, so the player is left to try again. */
static void pass_over(Queue *queue, QueuedSong *queued, const Error *why)
{
    bool is_its_own = queued->path || why->code == ERROR_NOT_AUDIO || why->code == ERROR_NOT_FOUND ||
                      why->code == ERROR_TOO_LARGE || why->code == ERROR_CRASHED;
    if (queue->game->song.ready || !is_its_own) return;
    queued->state = QUEUED_UNPLAYABLE;
    if (queue->view->next == queue->view->songs.count) return;
    HUB_POST(queue->parts.hub, REQUEST_QUEUE_PLAY, .amount = (int)queue->view->next, .on = queue->starts_run);
    char *text = text_format("%s was skipped: %s", queued->song.title, why->msg);
    notice(queue, text);
    free(text);
}

static void follow_song(Queue *queue, QueuedSong *queued, const Event *event)
{
    switch (event->type) {
    case REQUEST_LOAD_SONG:
    case REQUEST_LOAD_FILE:
        if (!is_request_for(event, queued)) leave(queue);
        break;
    case REQUEST_CLOSE_SONG: leave(queue); break;
    case NEWS_SONG_READY: queued->song = queue->game->song.ref; break;
    case NEWS_LOAD_FAILED: pass_over(queue, queued, &event->error); break;
    case NEWS_RUN_FINISHED: note_run(queue, queued); break;
    default: break;
    }
}

static void handle(void *context, const Event *event)
{
    Queue *queue = context;
    if (queue->view->is_playing) follow_song(queue, playing(queue), event);
    switch (event->type) {
    case REQUEST_OPEN_PATHS: open_paths(queue, event->text); break;
    case REQUEST_QUEUE_SONG: add(queue, &event->song); break;
    case REQUEST_QUEUE_SHELF: fill_from_shelf(queue, event); break;
    case REQUEST_QUEUE_PLAY: play(queue, (size_t)event->amount, event->on); break;
    case REQUEST_QUEUE_SHUFFLE: shuffle(queue); break;
    case REQUEST_QUEUE_DROP:
        if (event->amount >= 0) {
            drop(queue, (size_t)event->amount);
            break;
        }
        stop_filling(queue);
        clear(queue);
        break;
    case REQUEST_LOAD_SONG:
    case REQUEST_LOAD_FILE: /* songs that come late must not end the one that was chosen meanwhile */
        if (queue->replaces || queue->finding) stop_filling(queue);
        break;
    case NEWS_SETTING_CHANGED:
        if (text_equal(event->setting.key, "net.server"))
            LIST_EACH(queued, &queue->view->songs) queued->song.listed = false;
        break;
    case NEWS_RUN_FINISHED: load_ahead(queue); break;
    case NEWS_SONG_LISTS:
        LIST_EACH(queued, &queue->view->songs) track_recall(queue->parts.store, &queued->song);
        break;
    default: break;
    }
}

Queue *queue_new(const CollectionParts *parts, bool autoplay)
{
    Queue *queue = NEW(Queue);
    GameView *game = hub_view(parts->hub);
    *queue = (Queue){.parts = *parts, .game = game, .view = &game->queue};
    queue->view->plays_on = autoplay;
    hub_subscribe(parts->hub, handle, queue);
    return queue;
}

void queue_free(Queue *queue)
{
    if (!queue) return;
    hub_unsubscribe(queue->parts.hub, queue);
    stop_filling(queue);
    clear(queue);
    free(queue);
}
