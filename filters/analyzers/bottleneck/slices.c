#include "slices.h"

#include "weir/memory.h"

#include <stdlib.h>

void weir_slices_init(weir_slices *slices, const weir_hotspot_rule *rule, weir_type type) {
    const uint64_t first = rule->first_cycle / rule->step;
    *slices = (weir_slices){.step = rule->step,
                            .reciprocal = UINT64_MAX / rule->step,
                            .current = first,
                            .current_start = first * rule->step};
    weir_sliding_init(&slices->sliding, rule, type);
}

static int earliest_first(const void *left, const void *right) {
    return WEIR_COMPARE(((const weir_edge *)left)->time, ((const weir_edge *)right)->time);
}

/* An event that prolongs its core's busy time starts where the last one ended. Such pairs of edges
 * cancel, leaving at most two for a core. The result is sorted, and so still a heap. */
static void cancel_far_edges(weir_slices *slices) {
    weir_edge *far = slices->far;
    qsort(far, slices->far_count, sizeof *far, earliest_first);
    size_t kept = 0;
    for (size_t i = 0; i < slices->far_count;) {
        weir_edge net = {.time = far[i].time};
        for (; i < slices->far_count && far[i].time == net.time; i++) {
            net.busy += far[i].busy;
            net.running += far[i].running;
        }
        if (net.busy != 0 || net.running != 0) {
            far[kept++] = net;
        }
    }
    slices->far_count = kept;
}

void weir_slices_defer(weir_slices *slices, weir_edge edge) {
    if (slices->far_count == slices->far_capacity) {
        if (slices->far_count > 0) {
            cancel_far_edges(slices);
        }
        slices->far = weir_grow(slices->far, &slices->far_capacity, 2 * slices->far_count + 64,
                                sizeof *slices->far);
    }
    size_t place = slices->far_count++;
    for (; place > 0 && slices->far[(place - 1) / 2].time > edge.time; place = (place - 1) / 2) {
        slices->far[place] = slices->far[(place - 1) / 2];
    }
    slices->far[place] = edge;
}

static weir_edge take_earliest(weir_slices *slices) {
    weir_edge *far = slices->far;
    const weir_edge earliest = far[0];
    const weir_edge moved = far[--slices->far_count];
    size_t place = 0;
    for (size_t child = 1; child < slices->far_count; child = 2 * place + 1) {
        child += child + 1 < slices->far_count && far[child + 1].time < far[child].time;
        if (moved.time <= far[child].time) {
            break;
        }
        far[place] = far[child];
        place = child;
    }
    far[place] = moved;
    return earliest;
}

/* From the current slice to the one that holds the earliest far edge. */
static uint64_t slices_to_far_edge(const weir_slices *slices) {
    return slices->far_count == 0 ? UINT64_MAX
                                  : (slices->far[0].time - 1) / slices->step - slices->current;
}

void weir_slices_advance(weir_slices *slices, uint64_t slice) {
    while (slices->current < slice) {
        const weir_sum steady = (weir_sum)slices->step * (uint32_t)slices->busy;
        const uint64_t running = (uint32_t)slices->running;
        uint64_t count = 1;
        if ((slices->occupied & 1) != 0 || slices->started > 0) {
            weir_slot *slot = &slices->wheel[slices->current % WEIR_WHEEL_SLOTS];
            weir_sliding_push(&slices->sliding, 1, steady + slot->busy_ticks, slices->started,
                              running);
            slices->busy += slot->busy;
            slices->running += slot->running;
            slices->started = 0;
            *slot = (weir_slot){0};
        } else {
            const uint64_t quiet = slices->occupied != 0
                                       ? (uint64_t)__builtin_ctzll(slices->occupied)
                                       : slices_to_far_edge(slices);
            count = weir_min(quiet, slice - slices->current);
            weir_sliding_push(&slices->sliding, count, steady, 0, running);
        }
        slices->current += count;
        slices->current_start += count * slices->step;
        slices->occupied = count < WEIR_WHEEL_SLOTS ? slices->occupied >> count : 0;
        while (slices_to_far_edge(slices) < WEIR_WHEEL_SLOTS) {
            weir_slices_add(slices, take_earliest(slices));
        }
    }
}

void weir_slices_finish(weir_slices *slices, uint64_t span_end) {
    slices->sliding.span_end = span_end;
    weir_slices_advance(slices, span_end / slices->step + (span_end % slices->step != 0));
    weir_sliding_finish(&slices->sliding);
    free(slices->far);
}
