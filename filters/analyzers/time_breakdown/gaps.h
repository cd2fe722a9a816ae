/* The longest stretches in which a core does nothing. */
#ifndef WEIR_TIME_BREAKDOWN_GAPS_H
#define WEIR_TIME_BREAKDOWN_GAPS_H

#include "weir/report.h"
#include "weir/run.h"
#include "weir/top.h"

typedef struct {
    uint64_t core_id, start, end;
    weir_string after, before; /* the names of the events on each side */
} weir_gap;

typedef struct {
    weir_top longest;
    uint64_t count;
    uint64_t too_short; /* a length that cannot make the list */
} weir_gaps;

int weir_longest_gap_first(const void *left, const void *right);

#define WEIR_GAPS                                                                                  \
    { .longest = WEIR_TOP(weir_gap, weir_longest_gap_first) }

void weir_rank_gap(weir_gaps *gaps, size_t limit, const weir_gap *gap);

/* One that does not end after its start is no gap. */
static inline void weir_gaps_add(weir_gaps *gaps, size_t limit, weir_gap gap) {
    const uint64_t length = weir_max(gap.start, gap.end) - gap.start;
    gaps->count += length > 0;
    if (length > gaps->too_short) {
        weir_rank_gap(gaps, limit, &gap);
    }
}

/* Puts `gaps` and `gap_count`, and adds the longest to the summary. */
void weir_put_gaps(const weir_run *run, weir_report *report, weir_gaps *gaps);

#endif
