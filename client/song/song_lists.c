#include "client/song/song_lists.h"

#include "client/store/song_levels.h"

struct SongLists {
    Hub *hub;
    PlayerStore *store;
    SongListsView *view;
};

static void clear(SongLists *lists)
{
    LIST_RELEASE(&lists->view->history);
    LIST_RELEASE(&lists->view->favourites);
}

static void refresh(SongLists *lists)
{
    clear(lists);
    lists->view->history = player_store_history(lists->store);
    lists->view->favourites = player_store_favourites(lists->store);
    HUB_POST(lists->hub, NEWS_SONG_LISTS);
}

static void handle(void *context, const Event *event)
{
    SongLists *lists = context;
    Error error;
    if (event->type == REQUEST_FAVOURITE &&
        !player_store_set_favourite(lists->store, &event->song, event->on, &error))
        HUB_POST(lists->hub, NEWS_NOTICE, .error = error);
    const GameView *game = hub_view(lists->hub);
    if (event->type == NEWS_RUN_FINISHED && game->run.replay_id && game->song.ready &&
        !song_levels_note(lists->store, game->song.ref.recording, game->song.level, &error))
        HUB_POST(lists->hub, NEWS_NOTICE, .error = error);
    if (event->type == REQUEST_FAVOURITE || event->type == NEWS_RUN_FINISHED ||
        event->type == REQUEST_CLOSE_SONG)
        refresh(lists);
}

SongLists *song_lists_new(Hub *hub, PlayerStore *store)
{
    SongLists *lists = NEW(SongLists);
    *lists = (SongLists){.hub = hub, .store = store, .view = &hub_view(hub)->lists};
    hub_subscribe(hub, handle, lists);
    refresh(lists);
    return lists;
}

void song_lists_free(SongLists *lists)
{
    if (!lists) return;
    hub_unsubscribe(lists->hub, lists);
    clear(lists);
    free(lists);
}
