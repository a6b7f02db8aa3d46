#include "client/song/shelves.h"

struct Shelves {
    Hub *hub;
    PlayerStore *store;
    ShelvesView *view;
};

static void clear(Shelves *shelves)
{
    LIST_RELEASE(&shelves->view->history);
    LIST_RELEASE(&shelves->view->favourites);
}

static void refresh(Shelves *shelves)
{
    clear(shelves);
    shelves->view->history = player_store_history(shelves->store);
    shelves->view->favourites = player_store_favourites(shelves->store);
    HUB_POST(shelves->hub, NEWS_SHELVES);
}

static void handle(void *context, const Event *event)
{
    Shelves *shelves = context;
    Error error;
    if (event->type == REQUEST_FAVOURITE &&
        !player_store_set_favourite(shelves->store, &event->song, event->on, &error))
        HUB_POST(shelves->hub, NEWS_NOTICE, .error = error);
    if (event->type == REQUEST_FAVOURITE || event->type == NEWS_RUN_FINISHED ||
        event->type == REQUEST_CLOSE_SONG)
        refresh(shelves);
}

Shelves *shelves_new(Hub *hub, PlayerStore *store)
{
    Shelves *shelves = NEW(Shelves);
    *shelves = (Shelves){.hub = hub, .store = store, .view = &hub_view(hub)->shelves};
    hub_subscribe(hub, handle, shelves);
    refresh(shelves);
    return shelves;
}

void shelves_free(Shelves *shelves)
{
    if (!shelves) return;
    clear(shelves);
    free(shelves);
}
