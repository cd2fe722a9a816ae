#include "analysis/coverage.h"

#include "weir/format.h"

bool weir_coverage_try_batch(weir_coverage *coverage, const weir_run *run, const weir_event *work,
                             size_t count) {
    if (weir_in(run->fields_met, WEIR_FIELD_SHAPES)) {
        return false;
    }
    weir_sum ticks = 0;
    for (size_t i = 0; i < count; i++) {
        ticks += work[i].duration;
    }
    coverage->ticks += ticks;
    return true;
}

bool weir_covers_no_ops(const weir_coverage *coverage, weir_report *report) {
    const bool none = coverage->from_shapes && !coverage->has_ops;
    if (none) {
        weir_no_data(report, "no product, convolution or attention has its shapes in the trace: if "
                             "a graph launched them, profile once without it");
    }
    return none;
}

void weir_explain_coverage(const weir_coverage *coverage, weir_report *report) {
    if (coverage->from_shapes) {
        const double share = weir_ratio((double)coverage->covered_ticks, (double)coverage->ticks);
        weir_put_number(weir_payload(report), "covered_share", share);
        weir_summary(report, "formulas cover %s of the device's time",
                     weir_format_percent(share).text);
        weir_note(report, "ops and bytes come from shapes, and work with no formula is left out: "
                          "bytes are the least that inputs and outputs need");
    }
}
