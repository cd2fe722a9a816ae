/* Hotspots against an oracle that looks at every tick of every window, on seeded traces. */
#include "../random.h"

#include "../../filters/analyzers/bottleneck/hotspots.h"

#include <weir.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 4000, MAX_TICKS = 1200, MAX_EVENTS = 400, MAX_CORES = 4 };

static const weir_type types[] = {WEIR_MAC_COMPUTE, WEIR_DMA_READ, WEIR_BARRIER_SYNC};

typedef struct {
    weir_hotspot items[2 * MAX_TICKS];
    size_t count;
} hotspot_list;

static weir_hotspot_rule rule;
static weir_event events[MAX_EVENTS];
static size_t event_count;
static uint64_t span_end;
static hotspot_list actual, expected;

static void found(const weir_hotspot *hotspot) {
    actual.items[actual.count++] = *hotspot;
}

static int by_start(const void *left, const void *right) {
    return WEIR_COMPARE(((const weir_event *)left)->start, ((const weir_event *)right)->start);
}

static int by_type_and_start(const void *left, const void *right) {
    const weir_hotspot *a = left;
    const weir_hotspot *b = right;
    return a->type != b->type ? WEIR_COMPARE(a->type, b->type) : WEIR_COMPARE(a->start, b->start);
}

static void draw_trace(uint64_t seed) {
    static const uint64_t steps[] = {1, 1, 2, 3, 7, 16, 50};
    static const uint64_t widths[] = {1, 1, 2, 3, 8, 100};
    static const uint64_t longest[] = {4, 30, 200, MAX_TICKS};
    uint64_t state = seed;
    rule.step = steps[random_below(&state, WEIR_LENGTH(steps))];
    rule.window = rule.step * widths[random_below(&state, WEIR_LENGTH(widths))];
    rule.threshold = (double)(1 + random_below(&state, 10)) / 10;
    rule.hide_under_compute = random_below(&state, 2) == 0;
    rule.first_cycle = seed % 3 * (((uint64_t)1 << 61) + random_below(&state, 99));
    rule.found = found;
    const uint64_t cores = 1 + random_below(&state, MAX_CORES);
    rule.cores[WEIR_DMA_READ] = rule.cores[WEIR_BARRIER_SYNC] = cores;
    const uint64_t ticks = 1 + random_below(&state, MAX_TICKS);
    span_end = rule.first_cycle + ticks;

    const uint64_t duration_limit = longest[random_below(&state, WEIR_LENGTH(longest))];
    event_count = 1 + random_below(&state, seed % 4 == 0 ? MAX_EVENTS : 30);
    for (weir_event *event = events; event < events + event_count; event++) {
        event->type = types[random_below(&state, WEIR_LENGTH(types))];
        event->core_id = random_below(&state, cores);
        event->start = rule.first_cycle + random_below(&state, ticks + 1);
        event->duration = weir_min(random_below(&state, duration_limit), span_end - event->start);
    }
    qsort(events, event_count, sizeof *events, by_start);
}

/* busy_before[t]: core-ticks that count for the type in the span's first t ticks. */
static void count_ticks(weir_type type, uint64_t *busy_before) {
    static weir_set active[MAX_TICKS][MAX_CORES];
    memset(active, 0, sizeof active);
    for (const weir_event *event = events; event < events + event_count; event++) {
        for (uint64_t tick = event->start; tick < weir_end(event); tick++) {
            active[tick - rule.first_cycle][event->core_id] |= WEIR_BIT(event->type);
        }
    }
    busy_before[0] = 0;
    for (size_t tick = 0; tick < MAX_TICKS; tick++) {
        busy_before[tick + 1] = busy_before[tick];
        for (size_t core = 0; core < MAX_CORES; core++) {
            const weir_set here = active[tick][core];
            const bool hidden = rule.hide_under_compute && weir_in(here, WEIR_MAC_COMPUTE);
            busy_before[tick + 1] += weir_in(here, type) && !hidden;
        }
    }
}

static double share_of(weir_type type, const uint64_t *busy_before, uint64_t start, uint64_t end) {
    const uint64_t busy =
        busy_before[end - rule.first_cycle] - busy_before[start - rule.first_cycle];
    return (double)busy / (double)((end - start) * rule.cores[type]);
}

static uint64_t events_in(const weir_hotspot *hotspot) {
    uint64_t count = 0;
    unsigned running_cores = 0;
    for (const weir_event *event = events; event < events + event_count; event++) {
        if (event->type == hotspot->type && event->duration > 0) {
            count += event->start >= hotspot->start && event->start < hotspot->end;
            if (event->start < hotspot->start && weir_end(event) > hotspot->start) {
                running_cores |= 1U << event->core_id;
            }
        }
    }
    return count + (uint64_t)__builtin_popcount(running_cores);
}

static void expect(weir_type type) {
    static uint64_t busy_before[MAX_TICKS + 1];
    count_ticks(type, busy_before);
    const size_t first = expected.count;
    for (uint64_t at = rule.first_cycle / rule.step * rule.step; at < span_end; at += rule.step) {
        const uint64_t start = weir_max(at, rule.first_cycle);
        const uint64_t end = weir_min(at + rule.window, span_end);
        if (share_of(type, busy_before, start, end) >= rule.threshold) {
            if (expected.count == first || expected.items[expected.count - 1].end < start) {
                expected.items[expected.count++] = (weir_hotspot){.type = type, .start = start};
            }
            expected.items[expected.count - 1].end = end;
            expected.items[expected.count - 1].windows++;
        }
    }
    for (size_t i = first; i < expected.count; i++) {
        weir_hotspot *hotspot = &expected.items[i];
        hotspot->share = share_of(type, busy_before, hotspot->start, hotspot->end);
        hotspot->events = events_in(hotspot);
    }
}

static bool lists_agree(void) {
    bool same = actual.count == expected.count;
    for (size_t i = 0; same && i < actual.count; i++) {
        const weir_hotspot *a = &actual.items[i];
        const weir_hotspot *b = &expected.items[i];
        same = a->type == b->type && a->start == b->start && a->end == b->end &&
               a->windows == b->windows && a->share == b->share && a->events == b->events;
    }
    return same;
}

static void find_hotspots(void) {
    actual.count = 0;
    weir_hotspots *hotspots = weir_hotspots_new(&rule);
    weir_hotspots_add(hotspots, events, event_count);
    weir_hotspots_finish(hotspots, span_end);
    qsort(actual.items, actual.count, sizeof *actual.items, by_type_and_start);
}

/* The same trace in finer ticks has the same hotspots, where products pass 64 bits too. */
static bool agrees_when_stretched(uint64_t bits) {
    rule.step <<= bits;
    rule.window <<= bits;
    span_end <<= bits;
    for (size_t i = 0; i < event_count; i++) {
        events[i].start <<= bits;
        events[i].duration <<= bits;
    }
    for (size_t i = 0; i < expected.count; i++) {
        expected.items[i].start <<= bits;
        expected.items[i].end <<= bits;
    }
    find_hotspots();
    return lists_agree();
}

int main(void) {
    size_t compared = 0;
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        draw_trace(seed);
        find_hotspots();
        expected.count = 0;
        expect(WEIR_DMA_READ);
        expect(WEIR_BARRIER_SYNC);
        if (!lists_agree() || (rule.first_cycle == 0 && !agrees_when_stretched(20 + seed % 29))) {
            printf("seed %" PRIu64 ": the hotspots differ from the oracle's\n", seed);
            return EXIT_FAILURE;
        }
        compared += expected.count;
    }
    printf("%zu hotspots agree\n", compared);
    return compared >= TRIALS ? EXIT_SUCCESS : EXIT_FAILURE;
}
