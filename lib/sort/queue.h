/* Events' records that are in order, first in and first out, in about a tenth of a window's room.
 */
#ifndef WEIR_SORT_QUEUE_H
#define WEIR_SORT_QUEUE_H

#include "sort/sorter.h"

/* Start it zeroed. */
typedef struct {
    size_t count;
    uint64_t last_key;
    weir_record first; /* while there is any */

    /* From `next`: each one's step in key, its fields, its length if it has extras, and its
     * other words, as varints. */
    weir_buffer rest;
    size_t next;
    uint64_t *words; /* of the first */
    size_t word_capacity;
} weir_queue;

/* Its key is not below the last. */
void weir_queue_add(weir_queue *queue, const weir_record *record);
void weir_queue_drop_first(weir_queue *queue);
void weir_queue_free(weir_queue *queue);

#endif
