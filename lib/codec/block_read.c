/* Unpacking the types and columns of a block that a reader asks for. Type by type, each column
 * becomes a plane of words, and the planes are scattered to that type's places in the batch. */
#include "base/word.h"
#include "codec/csv_cells.h"
#include "codec/fast/bits.h"
#include "codec/fast/planes.h"
#include "codec/packed.h"

struct weir_unpacker {
    weir_event *batch;
    weir_set written; /* the uncommon fields that any event in the batch has had */
    uint32_t in_turn[WEIR_BATCH];
    uint32_t shuffled[2 * WEIR_BATCH]; /* a malformed block overruns its types' counts */
    uint64_t common[WEIR_FIRST_UNCOMMON_FIELD][WEIR_PLANE], spare[WEIR_PLANE], zeros[WEIR_PLANE];
};

/* One type's events. */
typedef struct {
    weir_unpacker *unpacker; /* NULL if they are not wanted */
    weir_members members;
    size_t type_code;
} group;

weir_unpacker *weir_unpacker_new(weir_event *batch) {
    weir_unpacker *unpacker = weir_allocate(1, sizeof *unpacker);
    unpacker->batch = batch;
    for (size_t i = 0; i < WEIR_BATCH; i++) {
        unpacker->in_turn[i] = (uint32_t)(i * sizeof *batch);
    }
    return unpacker;
}

static weir_event *event_of(group events, size_t index) {
    return weir_member(events.unpacker->batch, events.members, index);
}

static weir_bit_column take_column(weir_cursor *body, size_t count) {
    weir_bit_column column = {.base = weir_take_varint(body)};
    const uint64_t form = weir_take_varint(body);
    const uint64_t width = form >> 6;
    body->broken |= width > WEIR_MAX_PACKED_WIDTH && width != 64;
    column.shift = form & 63;
    column.width = body->broken ? 0 : (unsigned)width;
    column.bits = weir_take_bytes(body, weir_column_bytes(column, count));
    return column;
}

static uint64_t limit_of(unsigned field) {
    const uint64_t one = 0x3FF0000000000000; /* doubles from 0 to 1 are the words up to this */
    return field == WEIR_FIELD_CORE             ? UINT32_MAX
           : weir_in(WEIR_SIGNED_FIELDS, field) ? UINT64_MAX
           : weir_in(WEIR_RATIO_FIELDS, field)  ? one
                                                : INT64_MAX;
}

/* Most columns are too narrow to pass their limit, and need no look at each value. */
static bool is_within(weir_bit_column column, const uint64_t *values, size_t count,
                      uint64_t limit) {
    const weir_sum most = column.base + ((((weir_sum)1 << column.width) - 1) << column.shift);
    uint64_t highest = 0;
    for (size_t i = 0; most > limit && i < count; i++) {
        highest = weir_max(highest, values[i]);
    }
    return highest <= limit;
}

/* Ordered starts are differences. */
static bool add_up_starts(uint64_t *values, size_t count, uint64_t start) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        bits |= values[i] = start += values[i];
    }
    return bits <= INT64_MAX;
}

static bool look_up_strings(weir_numbering numbering, uint64_t *values, size_t count) {
    static const uint32_t only_absent[1];
    const uint32_t *numbers = numbering.count > 0 ? numbering.numbers : only_absent;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (values[i] > numbering.count) {
            return false;
        }
        values[i] = numbers[values[i]];
    }
    return true;
}

static bool read_extras(const weir_block *block, group events, weir_cursor column) {
    const weir_packing *layout = block->layout;
    for (size_t i = 0; i < events.members.count; i++) {
        for (uint64_t head = 0; (head = weir_take_varint(&column)) != 0;) {
            const weir_kind kind = (weir_kind)(head & 7);
            const uint64_t length = weir_take_varint(&column);
            const char *text = weir_take_bytes(&column, length);
            if (text == NULL || head >> 3 >= layout->extra_count ||
                (kind != WEIR_TEXT && (layout->extras[head >> 3] != WEIR_NO_EXTRA) &&
                 weir_kind_spelled(text, length) != kind)) {
                weir_buffer_clear(&block->extras->entries);
                return false;
            }
            weir_extras_add(block->extras, layout->extras[head >> 3], kind, text, length);
        }
        event_of(events, i)->extras = weir_extras_finish(block->extras, block->pool);
    }
    return !column.broken;
}

/* The fields at these places in the layout. */
static weir_set decoded(const weir_packing *layout, weir_set codes) {
    weir_set fields = 0;
    while (codes != 0) {
        fields |= WEIR_BIT(layout->fields[weir_take_member(&codes)]);
    }
    return fields;
}

static void store_plane(group events, unsigned field, const uint64_t *values) {
#pragma GCC unroll 4
    for (size_t i = 0; i < events.members.count; i++) {
        event_of(events, i)->word[field] = values[i];
    }
}

/* A common field stays in its plane, and any other goes to the events at once. */
static bool read_column(const weir_block *block, weir_cursor *body, group events, unsigned field,
                        unsigned code) {
    const bool wanted =
        events.unpacker != NULL && weir_in(block->fields | WEIR_BASIC_FIELDS, field);
    if (WEIR_BIT(field) == WEIR_EXTRAS) {
        const uint64_t length = weir_take_varint(body);
        const char *bytes = weir_take_bytes(body, length);
        return !body->broken &&
               (!wanted || read_extras(block, events, (weir_cursor){bytes, bytes + length, false}));
    }
    const size_t count = events.members.count;
    const weir_bit_column column = take_column(body, count);
    if (body->broken || !wanted) {
        return !body->broken;
    }
    const bool common = field < WEIR_FIRST_UNCOMMON_FIELD;
    uint64_t *values = common ? events.unpacker->common[field] : events.unpacker->spare;
    weir_unpack(column, count, values);
    const bool good = field == WEIR_FIELD_START && block->ordered
                          ? add_up_starts(values, count, block->first_start)
                      : weir_in(WEIR_STRING_FIELDS, field)
                          ? look_up_strings(*weir_strings_of(block->layout, events.type_code, code),
                                            values, count)
                          : is_within(column, values, count, limit_of(field));
    if (!common) {
        store_plane(events, field, values);
    }
    return good;
}

/* Gives the events their type and common fields, and clears what earlier ones left there. */
static void complete(group events, weir_type type, weir_set fields) {
    weir_unpacker *unpacker = events.unpacker;
    weir_rows rows = {.type = type, .present = fields};
    for (unsigned field = 0; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
        rows.planes[field] =
            weir_in(fields | WEIR_BASIC_FIELDS, field) ? unpacker->common[field] : unpacker->zeros;
    }
    weir_scatter(&rows, unpacker->batch, events.members);
    for (weir_set stale = unpacker->written & ~fields; stale != 0;) {
        store_plane(events, weir_take_member(&stale), unpacker->zeros);
    }
    unpacker->written |= fields & ~WEIR_COMMON_FIELDS;
    for (size_t i = 0; (fields & WEIR_EXTRAS) != 0 && i < events.members.count; i++) {
        weir_event *event = event_of(events, i);
        event->present ^= event->extras == NULL ? WEIR_EXTRAS : 0;
    }
}

/* A column has a value for every event of its type, even those that lack the field. */
static void drop_absent(const weir_packing *layout, group events, weir_set any,
                        weir_bit_column presence) {
    uint64_t *masks = events.unpacker->spare;
    weir_unpack(presence, events.members.count, masks);
    weir_set absent = 0;
    for (size_t i = 0; i < events.members.count; i++) {
        absent = i > 0 && masks[i] == masks[i - 1] ? absent : decoded(layout, any & ~masks[i]);
        weir_event_drop(event_of(events, i), absent);
    }
}

static bool read_group(const weir_block *block, weir_cursor *body, group events) {
    const weir_packing *layout = block->layout;
    const weir_set any = weir_take_varint(body);
    const bool varies = weir_take_varint(body) != 0;
    const weir_bit_column presence =
        varies ? take_column(body, events.members.count) : (weir_bit_column){0};
    const weir_set fields = decoded(layout, any);
    if (body->broken || (fields & ~(WEIR_EVERY_FIELD & ~WEIR_BASIC_FIELDS)) != 0) {
        return false;
    }
    block->counted->census.fields |= fields;
    bool good = true;
    for (weir_set basics = WEIR_BASIC_FIELDS; basics != 0 && good;) {
        good = read_column(block, body, events, weir_take_member(&basics), 0);
    }
    for (weir_set codes = any; codes != 0 && good;) {
        const unsigned code = weir_take_member(&codes);
        good = read_column(block, body, events, layout->fields[code], code);
    }
    if (good && events.unpacker != NULL) {
        complete(events, layout->types[events.type_code], fields & block->fields);
        if (varies && (fields & block->fields) != 0) {
            drop_absent(layout, events, any, presence);
        }
    }
    return good;
}

/* What a block says of itself. Types go by their places in the layout. */
typedef struct {
    uint64_t counted_start, last_end;  /* of the events that are not context */
    size_t firsts[WEIR_MAX_CODES + 1]; /* of each type's events, were they to stand together */
    weir_set there, wanted;
    weir_cursor cores;
    const char *types;
} summary;

static bool read_summary(weir_block *block, weir_cursor *body, summary *of) {
    const weir_packing *layout = block->layout;
    block->ordered = weir_take_varint(body) != 0;
    block->first_start = weir_take_varint(body);
    block->last_start = block->first_start + weir_take_varint(body);
    of->last_end = block->first_start + weir_take_varint(body);
    of->counted_start = block->first_start + (layout->version > 1 ? weir_take_varint(body) : 0);
    of->firsts[0] = block->count = 0;
    of->there = of->wanted = 0;
    for (size_t code = 0; code < layout->type_count; code++) {
        const size_t count = weir_min(weir_take_varint(body), WEIR_BATCH + 1);
        const bool wanted = count > 0 && weir_in(block->types, layout->types[code]);
        body->broken |= count > 0 && layout->types[code] == WEIR_UNKNOWN_CODE;
        of->firsts[code + 1] = of->firsts[code] + count;
        of->there |= (weir_set)(count > 0) << code;
        of->wanted |= (weir_set)wanted << code;
        block->count += wanted ? count : 0;
    }
    const size_t total = of->firsts[layout->type_count];
    const uint64_t core_bytes = weir_take_varint(body);
    of->cores.at = weir_take_bytes(body, core_bytes);
    of->cores.end = body->at;
    of->types = weir_take_bytes(body, layout->version > 1 ? total : (total + 1) / 2);
    return !body->broken && total > 0 && total <= WEIR_BATCH && block->first_start <= INT64_MAX &&
           of->counted_start <= INT64_MAX && of->last_end >= of->counted_start;
}

/* Lists, type by type, where in the batch each wanted event goes. False if the counts are wrong. */
static bool find_places(const weir_packing *layout, const summary *of, uint32_t *offsets) {
    const size_t total = of->firsts[layout->type_count];
    const uint8_t *codes = (const uint8_t *)of->types;
    uint8_t widened[WEIR_BATCH];
    for (size_t i = 0; layout->version == 1 && i < total; i++) {
        widened[i] = (uint8_t)(codes[i / 2] >> (i % 2 * 4) & 15);
    }
    codes = layout->version == 1 ? widened : codes;
    uint32_t next[UINT8_MAX + 1] = {0};
    uint32_t sizes[UINT8_MAX + 1] = {0}; /* 0 for a type that is not wanted */
    for (weir_set there = of->there; there != 0;) {
        const unsigned code = weir_take_member(&there);
        next[code] = (uint32_t)of->firsts[code];
        sizes[code] = weir_in(of->wanted, code) ? sizeof(weir_event) : 0;
    }
    uint32_t offset = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < total; i++) {
        const uint8_t code = codes[i];
        offsets[next[code]++] = offset;
        offset += sizes[code];
    }
    bool good = true;
    for (weir_set there = of->there; there != 0;) {
        const unsigned code = weir_take_member(&there);
        good &= next[code] == of->firsts[code + 1];
    }
    return good;
}

static void count_block(weir_stream *stream, const weir_packing *layout, summary *of) {
    weir_census *census = &stream->census;
    for (weir_set codes = of->there; codes != 0;) {
        const unsigned code = weir_take_member(&codes);
        const size_t count = of->firsts[code + 1] - of->firsts[code];
        census->type_counts[layout->types[code]] += count;
        if (weir_in(WEIR_ALL_TYPES, layout->types[code])) {
            census->events += count;
            census->first_start = weir_min(census->first_start, of->counted_start);
            census->last_end = weir_max(census->last_end, of->last_end);
        }
    }
    while (of->cores.at < of->cores.end) {
        const uint64_t core = weir_take_varint(&of->cores);
        weir_stream_count_core(stream, (uint32_t)(core >> 1), (core & 1) != 0);
    }
}

static bool read_groups(const weir_block *block, weir_cursor *body, const summary *of,
                        weir_unpacker *unpacker) {
    const bool shuffled = (of->wanted & (of->wanted - 1)) != 0 && !block->any_order;
    bool good = !shuffled || find_places(block->layout, of, unpacker->shuffled);
    size_t taken = 0;
    for (weir_set codes = of->there; good && (codes & of->wanted) != 0;) {
        const unsigned code = weir_take_member(&codes);
        const group events = {
            weir_in(of->wanted, code) ? unpacker : NULL,
            {shuffled ? unpacker->shuffled + of->firsts[code] : unpacker->in_turn + taken,
             of->firsts[code + 1] - of->firsts[code]},
            code};
        good = read_group(block, body, events);
        taken += events.unpacker != NULL ? events.members.count : 0;
    }
    return good;
}

bool weir_block_read(weir_block *block, weir_cursor body, weir_unpacker *unpacker) {
    summary of;
    const bool good = read_summary(block, &body, &of) && read_groups(block, &body, &of, unpacker);
    if (good) {
        count_block(block->counted, block->layout, &of);
    }
    return good;
}

bool weir_block_survey(const weir_packing *layout, weir_cursor body, weir_stream *counted,
                       weir_contents *held) {
    weir_block block = {.layout = layout, .counted = counted};
    summary of;
    bool good = read_summary(&block, &body, &of);
    *held = (weir_contents){0};
    for (weir_set codes = good ? of.there : 0; good && codes != 0;) {
        const unsigned code = weir_take_member(&codes);
        held->types |= WEIR_BIT(layout->types[code]);
        good = read_group(&block, &body,
                          (group){NULL, {NULL, of.firsts[code + 1] - of.firsts[code]}, code});
    }
    if (good) {
        count_block(counted, layout, &of);
    }
    held->fields = counted->census.fields;
    return good;
}
