/* The first N of any number of items, in memory for N. */
#ifndef WEIR_TOP_H
#define WEIR_TOP_H

#include "weir/table.h"

typedef struct {
    size_t item_size;
    weir_comparison compare; /* break every tie, or the list depends on the order of arrival */
    size_t count;            /* items kept */
    uint64_t offered;        /* the length of the whole list */

    size_t capacity;
    unsigned char *items;
} weir_top;

#define WEIR_TOP(item_type, comparison)                                                            \
    { .item_size = sizeof(item_type), .compare = (comparison) }

/* Keeps a copy of the item if it is among the first `limit` so far. */
void weir_top_offer(weir_top *top, size_t limit, const void *item);

/* The item that a new one must beat; NULL while there is room. */
static inline const void *weir_top_cutoff(const weir_top *top, size_t limit) {
    return top->count < limit ? NULL : top->items;
}

/* Sorts the `count` kept items and returns them. Offer nothing afterwards. */
const void *weir_top_finish(weir_top *top);

#endif
