/* Seeded events through packed blocks, the sorter and the live reorder buffer. */
#include "../collect.h"
#include "../random.h"
#include "codec/fast/bits.h"
#include "codec/fast/planes.h"
#include "codec/packed.h"
#include "codec/readers.h"
#include "sort/event_sorter.h"
#include "sort/records.h"
#include "sort/reorder.h"
#include "sort/sort_stage.h"

static uint64_t seed = 11;

static uint64_t any_width(unsigned most_bits) {
    return random_next(&seed) >> (63 - random_below(&seed, most_bits));
}

static weir_event *random_events(size_t count, unsigned start_bits) {
    static const char *const names[] = {"zeta", "alpha", "mid", "alpha2"};
    weir_event *events = weir_allocate(count, sizeof *events);
    const weir_set fields = (weir_set)random_next(&seed) & WEIR_ALL_FIELDS & ~WEIR_BASIC_FIELDS;
    const unsigned bits = 1 + (unsigned)random_below(&seed, 63);
    for (weir_event *event = events; event < events + count; event++) {
        event->type = (weir_type)random_below(&seed, 1 + bits % WEIR_TYPE_COUNT);
        event->start = random_next(&seed) >> (64 - start_bits);
        event->duration = any_width(bits);
        event->core_id = any_width(bits % 32 + 1);
        for (weir_set rest = fields & (weir_set)random_next(&seed); rest != 0;) {
            const weir_field field = (weir_field)weir_take_member(&rest);
            if (weir_in(WEIR_STRING_FIELDS, field)) {
                weir_set_string(event, field, weir_intern(RANDOM_OF(&seed, names)));
            } else if (weir_in(WEIR_RATIO_FIELDS, field)) {
                weir_set_ratio(event, field, (double)random_below(&seed, 1001) / 1000);
            } else {
                weir_set_count(event, field,
                               any_width(weir_in(WEIR_SIGNED_FIELDS, field) ? 64 : bits));
            }
        }
    }
    return events;
}

static int in_order(const void *left, const void *right) {
    return weir_event_compare(left, right);
}

/* A block gives back exactly the types and fields that are asked for, and counts all. */
static void check_block(void) {
    const size_t count = 1 + random_below(&seed, WEIR_BATCH);
    weir_event *events = random_events(count, 1 + (unsigned)random_below(&seed, 63));
    if (random_below(&seed, 2) == 0) {
        qsort(events, count, sizeof *events, in_order);
    }
    weir_buffer frame = {0};
    weir_packing layout;
    weir_packing_init(&layout, WEIR_PACKED_VERSION);
    weir_append_text(&frame, WEIR_PACKED_MAGIC "\2");
    weir_packing_write(&frame, &layout);
    const size_t first_frame = frame.length;
    weir_block_write(&frame, &layout, events, count);
    weir_packing_free(&layout);

    weir_stream expected;
    weir_stream_init(&expected);
    weir_stream_count(&expected, events, count);
    collector kept = new_collector();
    if (random_below(&seed, 2) == 0) {
        kept.sink.types &= random_next(&seed);
        kept.sink.fields &= random_next(&seed);
    }
    weir_source source;
    weir_source_open_memory(&source, frame.data, frame.length, SIZE_MAX, &(weir_source_options){0},
                            &kept.sink);
    weir_read_packed(&source);
    const weir_stream counted = source.stream;
    size_t found = 0;
    for (weir_event *event = events; event < events + count; event++) {
        weir_event_drop(event, ~kept.sink.fields);
        CHECK(!weir_in(kept.sink.types, event->type) || same_event(event, &kept.events[found++]));
    }
    CHECK(found == kept.count && counted.census.events == expected.census.events);
    CHECK(counted.census.first_start == expected.census.first_start);
    CHECK(counted.census.last_end == expected.census.last_end);
    CHECK(counted.census.active_cores == expected.census.active_cores);

    char *head = frame.data + first_frame;
    CHECK(weir_frame_is_intact(head));
    char *victim = head + WEIR_FRAME_HEAD + random_below(&seed, weir_frame_length(head));
    *victim = (char)(*victim ^ 1 << random_below(&seed, 8));
    CHECK(!weir_frame_is_intact(head));
    weir_stream_free(&expected);
    weir_source_free(&source);
    free(kept.events);
    weir_buffer_free(&frame);
    free(events);
}

static void check_unpacking(unsigned width) {
    enum { MOST = 100 };
    uint64_t bits[MOST + WEIR_COLUMN_SLACK];
    for (size_t i = 0; i < WEIR_LENGTH(bits); i++) {
        bits[i] = random_next(&seed);
    }
    const weir_bit_column column = {any_width(64), (unsigned)random_below(&seed, 64), width,
                                    (const char *)bits + width % 8};
    const size_t count = 1 + random_below(&seed, MOST);
    uint64_t values[2][MOST + 8];
    weir_unpack(column, count, values[0]);
    weir_unpack_portably(column, count, values[1]);
    CHECK(memcmp(values[0], values[1], count * sizeof(uint64_t)) == 0);
}

/* Values from a base, of any width and shift, come back from the narrowest column that holds them.
 */
static void check_packing(void) {
    enum { MOST = 100 };
    const size_t count = 1 + random_below(&seed, MOST);
    const uint64_t base = any_width(64);
    const unsigned width = 1 + (unsigned)random_below(&seed, 64);
    const uint64_t shift = random_below(&seed, 65 - width);
    uint64_t given[MOST + 8];
    uint64_t values[MOST + 8];
    for (size_t i = 0; i < count; i++) {
        given[i] = values[i] = base + (any_width(width) << shift);
    }
    const weir_bit_column plain = weir_column_for_portably(values, count);
    weir_bit_column column = weir_column_for(values, count);
    CHECK(column.base == plain.base && column.shift == plain.shift && column.width == plain.width);
    char bits[sizeof values + WEIR_COLUMN_SLACK] = {0};
    weir_pack(column, count, values, bits);
    column.bits = bits;
    weir_unpack_portably(column, count, values);
    CHECK(memcmp(values, given, count * sizeof *given) == 0);
}

static void check_planes(void) {
    enum { EVENTS = 40 };
    static uint64_t planes[2][WEIR_FIRST_UNCOMMON_FIELD][WEIR_PLANE];
    weir_event *events = random_events(EVENTS, 63);
    uint32_t offsets[EVENTS];
    weir_members members = {offsets, 0};
    for (size_t i = 0; i < EVENTS; i += 1 + random_below(&seed, 4)) {
        offsets[members.count++] = (uint32_t)(i * sizeof *events);
    }
    weir_gather(events, members, planes[0]);
    weir_gather_portably(events, members, planes[1]);
    CHECK(memcmp(planes[0], planes[1], sizeof planes[0]) == 0);

    weir_rows rows = {.type = events->type, .present = events->present};
    for (size_t field = 0; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
        rows.planes[field] = planes[0][field];
    }
    weir_event batches[2][EVENTS] = {0};
    weir_scatter(&rows, batches[0], members);
    weir_scatter_portably(&rows, batches[1], members);
    CHECK(same_events(batches[0], batches[1], EVENTS));
    free(events);
}

static void check_sorter(size_t count, size_t memory, unsigned start_bits, bool presorted) {
    weir_event *events = random_events(count, start_bits);
    if (presorted) {
        qsort(events, count, sizeof *events, in_order);
    }
    weir_stream stream;
    weir_stream_init(&stream);
    weir_event_sorter *sorter = weir_event_sorter_new(&stream, memory, WEIR_ALL_FIELDS);
    weir_event_sorter_add(sorter, events, count);
    qsort(events, count, sizeof *events, in_order);
    size_t done = 0;
    const weir_event *batch = NULL;
    for (size_t length = 0; (length = weir_event_sorter_next(sorter, &batch)) > 0; done += length) {
        CHECK(done + length <= count && same_events(batch, events + done, length));
    }
    CHECK(done == count && stream.ending.error == NULL);
    for (size_t i = 1; i < count; i++) {
        CHECK(events[i - 1].start < events[i].start ||
              (events[i - 1].start == events[i].start &&
               events[i - 1].duration >= events[i].duration));
    }
    weir_event_sorter_free(sorter);
    weir_stream_free(&stream);
    free(events);
}

/* Ordered events with some moved by up to `distance`: they go round the sorter, or through it. */
static void check_stage(size_t count, size_t memory, size_t moved, size_t distance) {
    weir_event *events = random_events(count, 12);
    qsort(events, count, sizeof *events, in_order);
    for (; moved > 0; moved--) {
        const size_t from = random_below(&seed, count);
        const size_t to = weir_min(from + random_below(&seed, distance), count - 1);
        const weir_event event = events[from];
        events[from] = events[to];
        events[to] = event;
    }
    collector kept = new_collector();
    weir_stream stream;
    weir_stream_init(&stream);
    weir_sort_stage stage = weir_sort_before(&kept.sink, memory);
    for (size_t first = 0; first < count; first += WEIR_BATCH / 2) {
        stage.sink.events(&stage.sink, &stream, events + first,
                          weir_min(count - first, WEIR_BATCH / 2));
    }
    stage.sink.end(&stage.sink, &stream);
    qsort(events, count, sizeof *events, in_order);
    CHECK(kept.count == count && same_events(kept.events, events, count));
    weir_stream_free(&stream);
    free_collector(&kept);
    free(events);
}

/* Nothing is lost, and nothing is late unless it was displaced by more than is held. */
static void check_reorder(size_t count, size_t held, size_t displacement) {
    weir_event *events = random_events(count, held > 5000 ? 14 : 40); /* with ties, or none */
    qsort(events, count, sizeof *events, in_order);
    collector kept = new_collector();
    weir_stream stream;
    weir_stream_init(&stream);
    weir_sink *stage = weir_reorder_before(&kept.sink, held);
    for (size_t first = 0; first < count; first += displacement) {
        for (size_t i = weir_min(first + displacement, count); i > first; i--) {
            stage->events(stage, &stream, &events[i - 1], 1);
        }
    }
    stage->end(stage, &stream);
    CHECK(kept.count == count && (stream.ending.late == 0) == (displacement <= held + 1));
    if (stream.ending.late > 0) {
        qsort(kept.events, count, sizeof *events, in_order);
    }
    CHECK(same_events(kept.events, events, count));
    weir_stream_free(&stream);
    free(kept.events);
    free(events);
}

int main(void) {
    for (int round = 0; round < 300; round++) {
        check_block();
        check_packing();
        check_planes();
        check_unpacking((unsigned)round % (WEIR_MAX_PACKED_WIDTH + 1));
    }
    static const size_t memories[] = {1024, 20000, 400000, WEIR_SORT_MEMORY};
    static const unsigned start_bits[] = {1, 8, 23, 63};
    for (size_t round = 0; round < 32; round++) {
        check_sorter(random_below(&seed, 6000), memories[round % 4], start_bits[round / 4 % 4],
                     round >= 16);
    }
    static const size_t moves[] = {0, 3, 900, 30000};
    for (size_t round = 0; round < 32; round++) {
        check_stage(1 + random_below(&seed, 9000), memories[round % 4], moves[round / 4 % 4],
                    round < 16 ? 20 : 9000);
    }
    check_reorder(5000, 0, 1);
    check_reorder(5000, 0, 2);
    check_reorder(5000, 10, 11);
    check_reorder(5000, 10, 12);
    check_reorder(9000, 2000, 1500);
    check_reorder(30000, 9000, 700);  /* through the queue */
    check_reorder(30000, 9000, 5000); /* and round it */
    check_reorder(30000, 9000, 12000);
    return 0;
}
