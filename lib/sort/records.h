/* Events as records to sort, in the fewest words. The key is the start. */
#ifndef WEIR_SORT_RECORDS_H
#define WEIR_SORT_RECORDS_H

#include "base/word.h"
#include "event/extras.h"
#include "event/fields.h"
#include "sort/sorter.h"

/* A record is the duration, a word of core and type, one of the fields present, their values, and
 * the run of extras. */
enum { WEIR_RECORD_FIELDS = 2, WEIR_RECORD_HEAD = 3, WEIR_RECORD_TYPE_BITS = 8 };

/* The bytes of a record that has no extras. */
static inline size_t weir_plain_record_length(weir_set fields) {
    const size_t values = (size_t)__builtin_popcountll(fields & ~WEIR_BASIC_FIELDS);
    return (WEIR_RECORD_HEAD + values) * sizeof(uint64_t);
}

/* What storing needs: it may touch one word past the record. */
static inline size_t weir_record_room(const weir_event *event, weir_set fields) {
    return (WEIR_FIELD_COUNT + 1) * sizeof(uint64_t) +
           ((event->present & fields & WEIR_EXTRAS) != 0 ? weir_extras_size(event->extras) : 0);
}

/* Returns the bytes used. */
static inline size_t weir_record_store(uint64_t *record, const weir_event *event, weir_set fields) {
    fields &= event->present;
    record[0] = event->duration;
    record[1] = event->core_id << WEIR_RECORD_TYPE_BITS | event->type;
    record[WEIR_RECORD_FIELDS] = fields;
    size_t used = WEIR_RECORD_HEAD;
    /* Which of the common fields an event has is unpredictable, so they are taken with no branch.
     */
    for (unsigned field = WEIR_FIELD_NAME; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
        record[used] = event->word[field];
        used += weir_in(fields, field);
    }
    for (weir_set rest = fields & WEIR_ALL_FIELDS & ~WEIR_COMMON_FIELDS; rest != 0;) {
        record[used++] = event->word[weir_take_member(&rest)];
    }
    if (WEIR_LIKELY((fields & WEIR_EXTRAS) == 0)) {
        return used * sizeof *record;
    }
    memcpy(record + used, event->extras, weir_extras_size(event->extras));
    return used * sizeof *record + weir_extras_size(event->extras);
}

/* The event's extras are left in the record. */
static inline void weir_record_load(weir_event *event, const weir_record *record) {
    const uint64_t *words = record->bytes;
    const weir_set fields = words[WEIR_RECORD_FIELDS];
    weir_event_clear(event);
    event->type = (weir_type)(words[1] & ((1U << WEIR_RECORD_TYPE_BITS) - 1));
    event->present = fields;
    event->start = record->key;
    event->duration = words[0];
    event->core_id = words[1] >> WEIR_RECORD_TYPE_BITS;
    words += WEIR_RECORD_HEAD;
    for (unsigned field = WEIR_FIELD_NAME; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
        const uint64_t there = weir_in(fields, field);
        event->word[field] = *words & -there;
        words += there;
    }
    for (weir_set rest = fields & WEIR_ALL_FIELDS & ~WEIR_COMMON_FIELDS; rest != 0;) {
        event->word[weir_take_member(&rest)] = *words++;
    }
    if (WEIR_UNLIKELY((fields & WEIR_EXTRAS) != 0)) {
        event->extras = (const char *)words;
    }
}

/* The order of two events that start together: longest first, then by every other field. */
int weir_record_compare(const weir_record *left, const weir_record *right);

int weir_event_compare(const weir_event *left, const weir_event *right);

#endif
