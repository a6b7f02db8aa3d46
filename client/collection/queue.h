/* queue.h: the songs to play one after another, with their running total. It has the next one loaded during
 * the results, and passes over any that cannot be played. Writes view.queue. */
#pragma once

#include "client/collection/parts.h"

typedef struct Queue Queue;

/* With `autoplay` the bot plays every song, so its runs count. */
Queue *queue_new(const CollectionParts *parts, bool autoplay);
void queue_free(Queue *queue); /* accepts NULL */
void queue_update(Queue *queue);
