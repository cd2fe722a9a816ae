/* Packing a block: a summary, each event's type, then each type's events as columns of bits.
 * Keeping types apart gives each column its own range, and lets a reader skip whole types. */
#include "base/word.h"
#include "codec/fast/bits.h"
#include "codec/fast/planes.h"
#include "codec/packed.h"

/* The events of one type. */
typedef struct {
    size_t count;
    weir_set any, all; /* the fields that any of them has, and that all have */
    uint32_t offsets[WEIR_BATCH];
} group;

typedef struct {
    const weir_event *events;
    size_t count;
    group groups[WEIR_TYPE_COUNT];
    uint8_t types[WEIR_BATCH];
    bool ordered;
    uint64_t first_start, last_start;
    uint64_t common[WEIR_FIRST_UNCOMMON_FIELD][WEIR_PLANE], spare[WEIR_PLANE]; /* of one group */
} survey;

static weir_members members_of(const group *kind) {
    return (weir_members){kind->offsets, kind->count};
}

static const weir_event *event_of(const survey *block, const group *kind, size_t index) {
    return weir_const_member(block->events, members_of(kind), index);
}

static void take_survey(survey *block) {
    for (group *kind = block->groups; kind < block->groups + WEIR_TYPE_COUNT; kind++) {
        kind->count = kind->any = 0;
        kind->all = WEIR_EVERY_FIELD;
    }
    const weir_event *const events = block->events;
    const size_t count = block->count;
    uint64_t previous = 0;
    uint64_t steps = 0; /* a step back sets the top bit */
    for (size_t i = 0; i < count; i++) {
        const weir_type type = events[i].type;
        const weir_set present = events[i].present;
        steps |= events[i].start - previous;
        previous = events[i].start;
        group *kind = &block->groups[type];
        kind->offsets[kind->count++] = (uint32_t)(i * sizeof *events);
        kind->any |= present;
        kind->all &= present;
        block->types[i] = (uint8_t)type;
    }
    block->ordered = steps <= INT64_MAX;
    block->first_start = events[0].start;
    block->last_start = previous;
    for (size_t i = 0; !block->ordered && i < count; i++) {
        block->first_start = weir_min(block->first_start, events[i].start);
        block->last_start = weir_max(block->last_start, events[i].start);
    }
}

static void send_string(weir_buffer *out, const weir_packing *layout, size_t type_code,
                        size_t field_code, weir_string string) {
    const size_t begun = weir_frame_begin(out, WEIR_FRAME_STRING);
    if (layout->version > 1) {
        weir_append_varint(out, type_code);
        weir_append_varint(out, field_code);
    }
    weir_append_text(out, weir_text(string));
    weir_frame_end(out, begun);
}

static void send_new_strings(weir_buffer *out, const weir_packing *layout, const survey *block,
                             size_t type_code) {
    const group *kind = &block->groups[layout->types[type_code]];
    const weir_set texts = kind->any & WEIR_STRING_FIELDS;
    for (size_t code = 0; texts != 0 && code < layout->field_count; code++) {
        const unsigned field = layout->fields[code];
        weir_numbering *numbering = weir_strings_of(layout, type_code, code);
        for (size_t i = 0; weir_in(texts, field) && i < kind->count; i++) {
            const weir_string string = event_of(block, kind, i)->word[field];
            if (WEIR_UNLIKELY(string >= numbering->capacity)) {
                numbering->numbers = weir_grow(numbering->numbers, &numbering->capacity, string + 1,
                                               sizeof *numbering->numbers);
            }
            if (WEIR_UNLIKELY(numbering->numbers[string] < (uint32_t)(string != 0))) {
                numbering->numbers[string] = (uint32_t)++numbering->count;
                send_string(out, layout, type_code, code, string);
            }
        }
    }
}

/* Extras keep this process's numbers, so every name that it knows is sent. */
static void send_new_names(weir_buffer *out, weir_packing *layout) {
    while (layout->version > 1 && layout->extra_count < weir_extra_name_count()) {
        const size_t begun = weir_frame_begin(out, WEIR_FRAME_NAME);
        weir_append_text(out, weir_extra_name((unsigned)layout->extra_count++));
        weir_frame_end(out, begun);
    }
}

/* With this, a reader can keep its census without unpacking any event. */
static void append_summary(weir_buffer *out, const weir_packing *layout, const survey *block) {
    weir_stream tally;
    weir_stream_init(&tally);
    weir_stream_count(&tally, block->events, block->count);
    const bool counts = tally.census.events > 0;
    weir_append_varint(out, block->ordered);
    weir_append_varint(out, block->first_start);
    weir_append_varint(out, block->last_start - block->first_start);
    weir_append_varint(out, counts ? tally.census.last_end - block->first_start : 0);
    if (layout->version > 1) {
        weir_append_varint(out, counts ? tally.census.first_start - block->first_start : 0);
    }
    for (size_t code = 0; code < layout->type_count; code++) {
        weir_append_varint(out, block->groups[layout->types[code]].count);
    }
    weir_buffer list = {0};
    for (size_t i = 0; i < tally.census.cores.count; i++) {
        const weir_seen_core *core = weir_table_at(&tally.census.cores, i);
        weir_append_varint(&list, core->id << 1 | core->active);
    }
    weir_append_varint(out, list.length);
    weir_append(out, list.data, list.length);
    weir_buffer_free(&list);
    weir_stream_free(&tally);
}

static void append_types(weir_buffer *out, const weir_packing *layout, const survey *block) {
    uint8_t codes[WEIR_TYPE_COUNT] = {0};
    for (size_t code = 0; code < layout->type_count; code++) {
        codes[layout->types[code]] = (uint8_t)code;
    }
    const uint8_t *given = block->types;
    const size_t count = block->count;
    const size_t length = layout->version > 1 ? count : (count + 1) / 2;
    char *types = weir_buffer_reserve(out, length);
    out->length += length;
    if (layout->version > 1) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++) {
            types[i] = (char)codes[given[i]];
        }
        return;
    }
    for (size_t i = 0; i < count; i += 2) {
        types[i / 2] = (char)(codes[given[i]] | (i + 1 < count ? codes[given[i + 1]] << 4 : 0));
    }
}

/* A base, a shift and a width, then each (value - base) >> shift in that many bits. */
static void append_bits(weir_buffer *out, uint64_t *plane, size_t count) {
    const weir_bit_column column = weir_column_for(plane, count);
    weir_append_varint(out, column.base);
    weir_append_varint(out, column.width << 6 | column.shift);
    const size_t length = weir_column_bytes(column, count);
    weir_pack(column, count, plane, weir_buffer_reserve(out, length + WEIR_COLUMN_SLACK));
    out->length += length;
}

static void append_extras(weir_buffer *out, const survey *block, const group *kind) {
    weir_buffer column = {0};
    for (size_t i = 0; i < kind->count; i++) {
        const char *extras = event_of(block, kind, i)->extras;
        weir_extra extra;
        for (size_t at = 0; weir_extras_next(extras, &at, &extra);) {
            weir_append_varint(&column, extra.name << 3 | extra.kind);
            weir_append_varint(&column, extra.length);
            weir_append(&column, extra.text, extra.length);
        }
        weir_append_varint(&column, 0);
    }
    weir_append_varint(out, column.length);
    weir_append(out, column.data, column.length);
    weir_buffer_free(&column);
}

/* A set of fields by their places in the layout. */
static weir_set coded(const weir_packing *layout, weir_set fields) {
    weir_set codes = 0;
    for (size_t code = 0; code < layout->field_count; code++) {
        codes |= (weir_set)weir_in(fields, layout->fields[code]) << code;
    }
    return codes;
}

static void append_presence(weir_buffer *out, const weir_packing *layout, survey *block,
                            const group *kind) {
    const weir_set codes = coded(layout, kind->any);
    weir_append_varint(out, codes);
    weir_append_varint(out, kind->any != kind->all);
    if (kind->any != kind->all) {
        for (size_t i = 0; i < kind->count; i++) {
            const weir_set present = event_of(block, kind, i)->present;
            block->spare[i] = codes == kind->any ? present : coded(layout, present);
        }
        append_bits(out, block->spare, kind->count);
    }
}

static uint64_t *plane_of(survey *block, const group *kind, unsigned field) {
    if (field < WEIR_FIRST_UNCOMMON_FIELD) {
        return block->common[field];
    }
    const weir_event *const events = block->events;
    const weir_members members = members_of(kind);
#pragma GCC unroll 4
    for (size_t i = 0; i < members.count; i++) {
        block->spare[i] = weir_const_member(events, members, i)->word[field];
    }
    return block->spare;
}

static void append_group(weir_buffer *out, const weir_packing *layout, survey *block,
                         size_t type_code) {
    const group *kind = &block->groups[layout->types[type_code]];
    const size_t count = kind->count;
    append_presence(out, layout, block, kind);
    weir_gather(block->events, members_of(kind), block->common);
    for (weir_set codes = coded(layout, kind->any | WEIR_BASIC_FIELDS); codes != 0;) {
        const unsigned code = weir_take_member(&codes);
        const unsigned field = layout->fields[code];
        if (WEIR_BIT(field) == WEIR_EXTRAS) {
            append_extras(out, block, kind);
            continue;
        }
        uint64_t *values = plane_of(block, kind, field);
        if (field == WEIR_FIELD_START && block->ordered) {
            uint64_t previous = block->first_start;
#pragma GCC unroll 4
            for (size_t i = 0; i < count; i++) {
                values[i] -= previous;
                previous += values[i];
            }
        } else if (weir_in(WEIR_STRING_FIELDS, field)) {
            const uint32_t *numbers = weir_strings_of(layout, type_code, code)->numbers;
#pragma GCC unroll 4
            for (size_t i = 0; i < count; i++) {
                values[i] = numbers[values[i]];
            }
        }
        append_bits(out, values, count);
    }
}

/* Whether the extras would make the frame longer than a reader holds. */
static bool is_too_long(const survey *block) {
    weir_set fields = 0;
    for (weir_type type = 0; type < WEIR_TYPE_COUNT; type++) {
        fields |= block->groups[type].any;
    }
    size_t bytes = 0;
    for (size_t i = 0; (fields & WEIR_EXTRAS) != 0 && i < block->count; i++) {
        bytes += weir_extras_size(block->events[i].extras);
    }
    return block->count > 1 && bytes > WEIR_MAX_EXTRAS_BYTES;
}

void weir_block_write(weir_buffer *out, weir_packing *layout, const weir_event *events,
                      size_t count) {
    static survey block; /* too large to clear for each block */
    block.events = events;
    block.count = count;
    take_survey(&block);
    if (is_too_long(&block)) {
        weir_block_write(out, layout, events, count / 2);
        weir_block_write(out, layout, events + count / 2, count - count / 2);
        return;
    }
    send_new_names(out, layout);
    for (size_t code = 0; code < layout->type_count; code++) {
        send_new_strings(out, layout, &block, code);
    }
    const size_t begun = weir_frame_begin(out, WEIR_FRAME_BLOCK);
    append_summary(out, layout, &block);
    append_types(out, layout, &block);
    for (size_t code = 0; code < layout->type_count; code++) {
        if (block.groups[layout->types[code]].count > 0) {
            append_group(out, layout, &block, code);
        }
    }
    weir_frame_end(out, begun);
}
