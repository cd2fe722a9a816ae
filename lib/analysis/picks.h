/* Types and names arrive in no pattern that a branch predictor could learn, so a loop over some of
 * a batch's events first lists them, with no branch. */
#ifndef WEIR_ANALYSIS_PICKS_H
#define WEIR_ANALYSIS_PICKS_H

#include "weir/event.h"

#include <stddef.h>

enum { WEIR_MAX_PICKS = 256 };

typedef struct {
    const weir_event *events[WEIR_MAX_PICKS];
    size_t count;
} weir_picks;

/* Lists the events of these types that have a name, from `first`, as far as the list has room.
 * Returns where to go on from. */
static inline const weir_event *weir_pick_named(weir_picks *picks, const weir_event *first,
                                                const weir_event *end, weir_set types) {
    const weir_event *const last = first + weir_min((size_t)(end - first), WEIR_MAX_PICKS);
    size_t count = 0;
    for (const weir_event *event = first; event < last; event++) {
        picks->events[count] = event;
        count += (types >> event->type) & (event->name != 0);
    }
    picks->count = count;
    return last;
}

#endif
