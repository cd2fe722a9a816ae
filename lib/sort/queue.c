#include "sort/queue.h"

#include "codec/packed.h"
#include "sort/keys.h"
#include "sort/records.h"

#include <stdlib.h>
#include <string.h>

enum { WASTE_SHARE = 16 }; /* the rest moves down once one part in so many has been taken */

static void unpack_first(weir_queue *queue) {
    weir_cursor at = {queue->rest.data + queue->next, queue->rest.data + queue->rest.length, false};
    queue->first.key += weir_take_varint(&at);
    const weir_set fields = weir_take_varint(&at);
    queue->first.length =
        (fields & WEIR_EXTRAS) != 0 ? weir_take_varint(&at) : weir_plain_record_length(fields);
    const size_t count = weir_words_in(queue->first.length);
    if (count >= queue->word_capacity) {
        queue->words = weir_grow(queue->words, &queue->word_capacity, count + 1, sizeof(uint64_t));
    }
    for (size_t i = 0; i < count; i++) {
        queue->words[i] = i == WEIR_RECORD_FIELDS ? fields : weir_take_varint(&at);
    }
    queue->first.bytes = queue->words;
    queue->next = (size_t)(at.at - queue->rest.data);
}

void weir_queue_add(weir_queue *queue, const weir_record *record) {
    weir_buffer *rest = &queue->rest;
    if (queue->next > rest->length / WASTE_SHARE) {
        rest->length -= queue->next;
        memmove(rest->data, rest->data + queue->next, rest->length);
        queue->next = 0;
    }
    const uint64_t *words = record->bytes;
    const size_t count = weir_words_in(record->length);
    char *at = weir_buffer_reserve(rest, (2 + count) * WEIR_MAX_VARINT);
    at = weir_put_varint(at, record->key - queue->last_key);
    at = weir_put_varint(at, words[WEIR_RECORD_FIELDS]);
    if ((words[WEIR_RECORD_FIELDS] & WEIR_EXTRAS) != 0) {
        at = weir_put_varint(at, record->length);
    }
    for (size_t i = 0; i < count; i++) {
        at = i == WEIR_RECORD_FIELDS ? at : weir_put_varint(at, words[i]);
    }
    rest->length = (size_t)(at - rest->data);
    queue->last_key = record->key;
    if (queue->count++ == 0) {
        unpack_first(queue);
    }
}

void weir_queue_drop_first(weir_queue *queue) {
    if (--queue->count > 0) {
        unpack_first(queue);
    }
}

void weir_queue_free(weir_queue *queue) {
    weir_buffer_free(&queue->rest);
    free(queue->words);
}
