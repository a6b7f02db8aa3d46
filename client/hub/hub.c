#include "client/hub/hub.h"

#include <pthread.h>
#include <time.h>

#include "common/base/clock.h"
#include "common/base/text.h"

enum { RESERVED_MESSAGES = 512, NS_PER_SECOND = 1000000000 };

typedef struct {
    HubHandler handler;
    void *context;
} Subscriber;

typedef struct {
    void (*function)(void *context); /* NULL for an event */
    void *context;
    Event event;
} Message;

typedef LIST(Message) MessageList;

struct Hub {
    GameView view;
    LIST(Subscriber) subscribers;
    MessageList delivering;
    MessageList consequences; /* posted by handlers */
    int expected_calls;
    pthread_mutex_t lock; /* guards `waiting` */
    pthread_cond_t changed;
    MessageList waiting;
};

static _Thread_local const Hub *dispatching;

Hub *hub_new(void)
{
    Hub *hub = NEW(Hub);
    pthread_mutex_init(&hub->lock, NULL);
    pthread_cond_init(&hub->changed, NULL);
    LIST_RESERVE(&hub->waiting, RESERVED_MESSAGES);
    LIST_RESERVE(&hub->delivering, RESERVED_MESSAGES);
    LIST_RESERVE(&hub->consequences, RESERVED_MESSAGES);
    return hub;
}

void hub_free(Hub *hub)
{
    if (!hub) return;
    LIST_RELEASE(&hub->subscribers);
    for (hub_dispatch(hub); hub->expected_calls > 0; hub_dispatch(hub)) hub_wait(hub, US_PER_SECOND);
    LIST_RELEASE(&hub->waiting);
    LIST_RELEASE(&hub->delivering);
    LIST_RELEASE(&hub->consequences);
    pthread_cond_destroy(&hub->changed);
    pthread_mutex_destroy(&hub->lock);
    free(hub);
}

static void enqueue(Hub *hub, const Message *message)
{
    if (dispatching == hub) {
        LIST_PUSH(&hub->consequences, *message);
        return;
    }
    pthread_mutex_lock(&hub->lock);
    LIST_PUSH(&hub->waiting, *message);
    pthread_cond_signal(&hub->changed);
    pthread_mutex_unlock(&hub->lock);
}

void hub_post(Hub *hub, const Event *event)
{
    Message message = {.event = *event};
    if (event->text) message.event.text = text_duplicate(event->text);
    enqueue(hub, &message);
}

void hub_expect_call(Hub *hub)
{
    hub->expected_calls++;
}

void hub_call(Hub *hub, void (*function)(void *context), void *context)
{
    enqueue(hub, &(Message){.function = function, .context = context});
}

void hub_subscribe(Hub *hub, HubHandler handler, void *context)
{
    LIST_PUSH(&hub->subscribers, (Subscriber){handler, context});
}

static bool take_waiting(Hub *hub)
{
    pthread_mutex_lock(&hub->lock);
    MessageList taken = hub->waiting;
    hub->waiting = hub->delivering;
    hub->waiting.count = 0;
    pthread_mutex_unlock(&hub->lock);
    hub->delivering = taken;
    return taken.count > 0;
}

static void deliver(Hub *hub, Message *message)
{
    if (message->function) {
        hub->expected_calls--;
        message->function(message->context);
        return;
    }
    char *text = (char *)message->event.text;
    if (!text) message->event.text = "";
    LIST_EACH(subscriber, &hub->subscribers) subscriber->handler(subscriber->context, &message->event);
    free(text);
}

static void deliver_consequences(Hub *hub)
{
    for (size_t i = 0; i < hub->consequences.count; i++) {
        Message message = hub->consequences.items[i]; /* a copy, as the list may grow meanwhile */
        deliver(hub, &message);
    }
    hub->consequences.count = 0;
}

void hub_dispatch(Hub *hub)
{
    dispatching = hub;
    while (take_waiting(hub)) {
        LIST_EACH(message, &hub->delivering) {
            deliver(hub, message);
            deliver_consequences(hub);
        }
    }
    dispatching = NULL;
}

void hub_wait(Hub *hub, int64_t timeout_us)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    int64_t nanoseconds = deadline.tv_nsec + timeout_us * 1000;
    deadline.tv_sec += nanoseconds / NS_PER_SECOND;
    deadline.tv_nsec = nanoseconds % NS_PER_SECOND;
    pthread_mutex_lock(&hub->lock);
    if (hub->waiting.count == 0)
        pthread_cond_clockwait(&hub->changed, &hub->lock, CLOCK_MONOTONIC, &deadline);
    pthread_mutex_unlock(&hub->lock);
}

GameView *hub_view(Hub *hub)
{
    return &hub->view;
}
