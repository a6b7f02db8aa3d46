/* Which of the server's tracks the loaded song is. A song that the server is not known to have is the
 * player's own: nothing about it is sent until they share it. */
#include "client/friends/parts.h"
#include "client/net/server_sources.h"
#include "client/store/server_songs.h"
#include "common/base/log.h"
#include "common/base/text.h"

enum { LARGEST_SHARED_MB = 256, READ_BYTES = 1 << 20 };

static void stop(Friends *friends)
{
    work_cancel(&friends->track.reading);
    inquiry_drop(&friends->track.uploading);
}

static void look_up(Friends *friends)
{
    const SongView *song = &friends->game->song;
    char *id = song->ready
                   ? server_songs_find(friends->opts.store, friends->player.server, song->ref.recording)
                   : NULL;
    stop(friends);
    text_copy(friends->track.id, sizeof friends->track.id, id);
    free(id);
    friends_tell(friends, CHANGED_TRACK);
}

static void note(Friends *friends, const char *track_id)
{
    Error error;
    if (!server_songs_add(friends->opts.store, friends->player.server, friends->game->song.ref.recording,
                          track_id, &error))
        log_warn("%s", error.msg);
}

void track_forget(Friends *friends)
{
    Error error;
    if (!server_songs_remove(friends->opts.store, friends->player.server, friends->game->song.ref.recording,
                             &error))
        log_warn("%s", error.msg);
    look_up(friends);
}

/* A kept copy may have come from another server, or from the player's folders. */
static void take_song(Friends *friends)
{
    const SongRef *song = &friends->game->song.ref, *asked = &friends->track.asked;
    bool is_from_server =
        !asked->is_own && (asked->listed || !asked->kept || source_is_public(asked->source));
    /* The loader plays the player's own file instead, if that is the same recording. */
    bool is_that_song = text_equal(asked->id, song->id) || text_equal(asked->recording, song->recording);
    if (friends->player.server[0] && asked->id[0] && is_from_server && is_that_song) note(friends, asked->id);
    look_up(friends);
}

static void fail_sharing(Friends *friends, Error *why)
{
    error_prefix(why, "the song was not shared");
    HUB_POST(friends->opts.hub, NEWS_NOTICE, .error = *why);
    friends->view->board.state = BOARD_OWN_SONG;
}

static void take_upload(void *context, HttpReply *reply)
{
    Friends *friends = context;
    json_t *json = inquiry_end_json(friends, &friends->track.uploading, reply);
    if (json) {
        note(friends, api_text(json, "id"));
        look_up(friends);
        HUB_POST(friends->opts.hub, NEWS_FRIENDS, .text = "The song is shared, and now has a board.");
    } else {
        fail_sharing(friends, &reply->error);
    }
    json_decref(json);
}

static bool read_audio(const WorkInput *input, ByteList *output, Error *err)
{
    if (song_bytes_size(input->audio) > (int64_t)LARGEST_SHARED_MB << 20)
        return error_set(err, ERROR_TOO_LARGE, "it is over %d MB", LARGEST_SHARED_MB);
    AudioInput audio = song_bytes_input(input->audio, input->cancel);
    int64_t size = 0;
    do {
        output->count += (size_t)size;
        LIST_RESERVE(output, READ_BYTES);
    } while ((size = audio.read(audio.context, output->items + output->count, READ_BYTES)) > 0);
    audio_input_close(&audio);
    return size == 0 || error_set(err, ERROR_IO, "its file could not be read");
}

/* The name matters only to a file with no tags. Its path is never sent. */
static void upload(void *context, ByteList *output, Error *failure)
{
    Friends *friends = context;
    friends->track.reading = NULL;
    if (failure) {
        fail_sharing(friends, failure);
        return;
    }
    const SongRef *song = &friends->game->song.ref;
    char *path = text_duplicate("/v1/tracks");
    char *name = text_format("%s%s%s.audio", song->artist, song->artist[0] ? " - " : "", song->title);
    api_add_query(&path, "name", name);
    free(name);
    inquiry_post(friends, &friends->track.uploading, path, *output, take_upload);
    *output = (ByteList){0};
}

static void share(Friends *friends)
{
    if (friends->view->board.state != BOARD_OWN_SONG) return;
    if (!friends->game->loading.whole || friends->game->loading.is_opus) {
        fail_sharing(friends, &(Error){ERROR_INVALID, "this device does not have all of its original file"});
        return;
    }
    friends->view->board.state = BOARD_SHARING;
    friends->track.reading = work_start(friends->opts.hub, &(WorkOpts){.run = read_audio,
                                                                       .audio = friends->game->song.bytes,
                                                                       .on_done = upload,
                                                                       .context = friends});
}

static void hear(Friends *friends, const Event *event)
{
    switch (event->type) {
    case REQUEST_LOAD_SONG: friends->track.asked = event->song; break;
    case REQUEST_LOAD_FILE: friends->track.asked = (SongRef){0}; break;
    case NEWS_SONG_READY: take_song(friends); break;
    case REQUEST_SHARE_SONG: share(friends); break;
    case NEWS_LOAD_STARTED:
    case REQUEST_CLOSE_SONG:
        if (friends->view->board.state == BOARD_SHARING)
            fail_sharing(friends, &(Error){ERROR_CANCELLED, "you left it before it had all been sent"});
        stop(friends);
        friends->track.id[0] = '\0';
        friends_tell(friends, CHANGED_TRACK);
        break;
    default: break;
    }
}

static void follow(Friends *friends, Change change)
{
    if (change != CHANGED_SERVER) return;
    friends->track.asked = (SongRef){0};
    look_up(friends);
}

const FriendsPart friends_track = {.hear = hear, .follow = follow, .stop = stop};
