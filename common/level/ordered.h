/* ordered.h: finding a place in a list that is in time order. */
#pragma once

#include <stddef.h>

/* Sets `index` to the first item whose `field` is at least `value`, or to the count. */
#define ORDERED_FIND(index, list, field, value)             \
    do {                                                    \
        size_t past = (list)->count;                        \
        for ((index) = 0; (index) < past;) {                \
            size_t middle = (index) + (past - (index)) / 2; \
            if ((list)->items[middle].field < (value))      \
                (index) = middle + 1;                       \
            else                                            \
                past = middle;                              \
        }                                                   \
    } while (0)
