/* The middle stage of weir/hotspots.h: edges, where the number of busy cores changes, become the
 * busy time of each slice. An edge in the next 64 slices is added into a wheel at once; a later
 * one waits in a heap. Slices with no edge are handed on as one stretch. */
#ifndef WEIR_BOTTLENECK_SLICES_H
#define WEIR_BOTTLENECK_SLICES_H

#include "sliding.h"

enum { WEIR_WHEEL_SLOTS = 64 };

typedef struct {
    uint64_t time;
    int32_t busy;    /* the change in cores whose time counts */
    int32_t running; /* the change in cores with an event, hidden or not */
} weir_edge;

typedef struct {
    weir_sum busy_ticks; /* what its edges add to the slice, modulo 2^128 */
    int32_t busy, running;
} weir_slot;

typedef struct {
    uint64_t step;
    uint64_t reciprocal;             /* UINT64_MAX / step */
    uint64_t current, current_start; /* the slice that is being filled, and its first tick */
    uint64_t started;                /* events that start in it */
    int32_t busy, running;           /* cores, as it begins */

    uint64_t occupied; /* bit n: the slice `current + n` has edges */
    weir_slot wheel[WEIR_WHEEL_SLOTS];
    weir_edge *far; /* a heap, earliest first */
    size_t far_count, far_capacity;

    weir_sliding sliding;
} weir_slices;

void weir_slices_init(weir_slices *slices, const weir_hotspot_rule *rule, weir_type type);

/* Hands on every slice before this one. */
void weir_slices_advance(weir_slices *slices, uint64_t slice);

void weir_slices_finish(weir_slices *slices, uint64_t span_end);

void weir_slices_defer(weir_slices *slices, weir_edge edge);

/* Makes the slice that holds `now` the current one. Time never goes back. */
static inline void weir_slices_reach(weir_slices *slices, uint64_t now) {
    if (now - slices->current_start >= slices->step) {
        weir_slices_advance(slices, now / slices->step);
    }
}

/* An edge at the current slice's first tick or later. One on a later boundary belongs to the slice
 * before it, so that an event that ends there does not run into the next. */
static inline void weir_slices_add(weir_slices *slices, weir_edge edge) {
    const uint64_t offset = edge.time - slices->current_start;
    /* While offset x step fits in 64 bits, the product's top half is (offset - 1) / step, or 0. */
    const uint64_t ahead = offset <= slices->reciprocal
                               ? (uint64_t)((weir_sum)offset * slices->reciprocal >> 64)
                               : (offset - 1) / slices->step;
    if (ahead >= WEIR_WHEEL_SLOTS) {
        weir_slices_defer(slices, edge);
        return;
    }
    weir_slot *slot = &slices->wheel[(slices->current + ahead) % WEIR_WHEEL_SLOTS];
    const uint64_t rest_of_slice = (ahead + 1) * slices->step - offset;
    slot->busy_ticks += (weir_sum)edge.busy * rest_of_slice;
    slot->busy += edge.busy;
    slot->running += edge.running;
    slices->occupied |= (uint64_t)1 << ahead;
}

#endif
