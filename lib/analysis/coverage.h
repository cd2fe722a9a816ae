/* In a framework's trace, only the kernels whose operator has a formula carry ops and bytes. What
 * rests on those is over that work alone, and says how much of the device's time it is. */
#ifndef WEIR_ANALYSIS_COVERAGE_H
#define WEIR_ANALYSIS_COVERAGE_H

#include "weir/work.h"

typedef struct {
    weir_sum ticks, covered_ticks;
    bool from_shapes, has_ops; /* some work is covered; and does more than move data */
} weir_coverage;

/* The type is a mask, since no branch predictor could learn it. */
static inline bool weir_is_covered(const weir_event *work) {
    const weir_set amounts = WEIR_BIT(WEIR_FIELD_OPS) | WEIR_BIT(WEIR_FIELD_BYTES);
    const weir_set if_compute = work->present & -(weir_set)(work->type == WEIR_MAC_COMPUTE);
    return weir_in(if_compute, WEIR_FIELD_SHAPES) && (if_compute & amounts) != 0;
}

/* Returns whether the work is covered. */
static inline bool weir_coverage_add(weir_coverage *coverage, const weir_event *work) {
    coverage->ticks += work->duration;
    if (!weir_is_covered(work)) {
        return false;
    }
    coverage->covered_ticks += work->duration;
    coverage->from_shapes = true;
    coverage->has_ops |= work->ops > 0;
    return true;
}

/* While the stream has had no shapes, adds a whole batch as not covered. Otherwise it adds nothing,
 * and returns false. */
bool weir_coverage_try_batch(weir_coverage *coverage, const weir_run *run, const weir_event *work,
                             size_t count);

/* The covered work with its ops, which for an operator that only moves data are 0. */
static inline weir_event weir_covered_work(const weir_event *work) {
    weir_event counted = {.type = work->type,
                          .present = (work->present & WEIR_BIT(WEIR_FIELD_BYTES)) |
                                     WEIR_BIT(WEIR_FIELD_OPS)};
    counted.start = work->start;
    counted.duration = work->duration;
    counted.ops = work->ops;
    counted.bytes = work->bytes;
    return counted;
}

/* Answers no_data, and returns true, where the covered work only moves data. */
bool weir_covers_no_ops(const weir_coverage *coverage, weir_report *report);

/* If any work is covered: puts `covered_share`, ends the summary with it, and notes the method. */
void weir_explain_coverage(const weir_coverage *coverage, weir_report *report);

#endif
