/* The fields of an event by name and kind, for the readers, writers and importers. */
#ifndef WEIR_EVENT_FIELDS_H
#define WEIR_EVENT_FIELDS_H

#include "base/buffer.h"
#include "base/decimal.h"
#include "base/word.h"
#include "weir/value.h"

#include <string.h>

#define WEIR_STRING_FIELDS WEIR_FIELDS_OF(WEIR_TEXT_KIND)
#define WEIR_SIGNED_FIELDS WEIR_FIELDS_OF(WEIR_INTEGER_KIND)

/* Those that an event may lack, as a writer sees them. */
#define WEIR_OPTIONAL_FIELDS                                                                       \
    (WEIR_ALL_FIELDS & ~WEIR_BASIC_FIELDS & ~WEIR_BIT(WEIR_FIELD_TYPE_NAME))

/* The fields that share an event's first cache line. Most events have no others. */
enum { WEIR_FIRST_UNCOMMON_FIELD = WEIR_FIELD_LANE };
#define WEIR_COMMON_FIELDS (WEIR_BIT(WEIR_FIRST_UNCOMMON_FIELD) - 1)
#define WEIR_COMMON_BYTES offsetof(weir_event, word[WEIR_FIRST_UNCOMMON_FIELD])

/* The fields that the first release did not have. A stream may use their names for something else,
 * so a value that does not fit one is kept as an extra field of that name. */
#define WEIR_LOOSE_FIELDS (WEIR_ALL_FIELDS & -WEIR_BIT(WEIR_FIELD_LAUNCH_CYCLE))

/* Removes the lowest member from a set that is not empty, and returns it. */
static inline unsigned weir_take_member(weir_set *set) {
    const unsigned member = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return member;
}

/* Clears an event that was zeroed once and has since kept its absent fields 0. */
static inline void weir_event_clear(weir_event *event) {
    for (weir_set rest = event->present & ~WEIR_COMMON_FIELDS; rest != 0;) {
        event->word[weir_take_member(&rest)] = 0;
    }
    memset(event, 0, WEIR_COMMON_BYTES);
}

/* Asks for the common fields of a later event, which another core's cache may hold. It need not
 * exist: a prefetch never faults. */
WEIR_INLINE void weir_prefetch_event(const weir_event *event, size_t ahead, bool to_write) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the array's end */
    const void *later = (const void *)((uintptr_t)event + ahead * sizeof *event);
    if (to_write) {
        __builtin_prefetch(later, 1);
    } else {
        __builtin_prefetch(later);
    }
}

/* Copies onto such an event. */
static inline void weir_event_copy(weir_event *copy, const weir_event *event) {
    for (weir_set rest = (copy->present | event->present) & ~WEIR_COMMON_FIELDS; rest != 0;) {
        const unsigned field = weir_take_member(&rest);
        copy->word[field] = event->word[field];
    }
    char common[WEIR_COMMON_BYTES]; /* the two may be one; memmove() is a call */
    memcpy(common, event, sizeof common);
    memcpy(copy, common, sizeof common);
}

/* Makes these fields absent. */
static inline void weir_event_drop(weir_event *event, weir_set fields) {
    for (weir_set rest = event->present & fields; rest != 0;) {
        event->word[weir_take_member(&rest)] = 0;
    }
    event->present &= ~fields;
}

/* Moves the event's times earlier by `distance`. What would fall before 0 is cut off there. */
void weir_event_shift(weir_event *event, uint64_t distance);

/* Sets an integer field and marks it present. */
static inline void weir_set_count(weir_event *event, weir_field field, uint64_t count) {
    event->word[field] = count;
    event->present |= WEIR_BIT(field) & ~WEIR_BASIC_FIELDS;
}

/* The absent string leaves the field absent. */
static inline void weir_set_string(weir_event *event, weir_field field, weir_string string) {
    if (string != 0) {
        weir_set_count(event, field, string);
    }
}

/* `ratio` is from 0 to 1. */
static inline void weir_set_ratio(weir_event *event, weir_field field, double ratio) {
    event->ratio[field] = ratio;
    event->present |= WEIR_BIT(field);
}

/* Sets the type from its name; an unknown one is kept, trimmed and in capitals, as type_name. */
void weir_set_type(weir_event *event, const char *name, size_t length);

/* The type as it is written: the known name, or type_name. */
const char *weir_event_type_name(const weir_event *event);

/* Keys and columns are the fields, with WEIR_FIELD_TYPE_NAME for "event_type", and these. */
enum { WEIR_KEY_END_CYCLE = WEIR_FIELD_COUNT + 1, WEIR_KEY_API_NAME, WEIR_KEY_COUNT };
_Static_assert(WEIR_KEY_COUNT < 64, "the keys outgrow a weir_set");
_Static_assert(sizeof(const char *) == sizeof(uint64_t), "extras are copied as a word");

static inline bool weir_key_is_loose(unsigned key) {
    return weir_in(WEIR_LOOSE_FIELDS, key);
}

const char *weir_key_name(unsigned key);

/* The key spelled exactly so, or WEIR_KEY_COUNT. */
unsigned weir_key_named(const char *name, size_t length);

/* The field that a name seems meant for, as in "Core" or "Bytes (B)"; or WEIR_KEY_COUNT. */
unsigned weir_key_resembling(const char *name);

/* An event being put together from text, a key at a time. Start it as {.event = cleared}. */
typedef struct {
    weir_event *event;
    weir_set given; /* of keys */
    uint64_t end_cycle;
    weir_string api_name;
} weir_draft;

/* Whether the key takes a text, not a number. */
bool weir_key_takes_text(unsigned key);

/* Each returns NULL, or what is wrong with the value: "is not an integer". */
WEIR_CHECKED const char *weir_draft_number(weir_draft *draft, unsigned key, weir_decimal number);
WEIR_CHECKED const char *weir_draft_text(weir_draft *draft, unsigned key, const char *text,
                                         size_t length); /* for a numeric key too */

/* Sets a loose field from a value of this kind, if it fits exactly. `text` is as an extra has it.
 */
WEIR_CHECKED bool weir_set_loose(weir_event *event, unsigned key, weir_kind kind, const char *text,
                                 size_t length);

/* Returns NULL, or what the event lacks or contradicts. */
WEIR_CHECKED const char *weir_draft_finish(weir_draft *draft);

/* Appends a present field's value as JSON. */
void weir_append_field(weir_buffer *buffer, const weir_event *event, weir_field field);

#endif
