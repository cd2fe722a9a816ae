#include "gaps.h"

#include "weir/format.h"

int weir_longest_gap_first(const void *left, const void *right) {
    const weir_gap *a = left;
    const weir_gap *b = right;
    const int order = WEIR_COMPARE(b->end - b->start, a->end - a->start);
    return order != 0                 ? order
           : a->core_id != b->core_id ? WEIR_COMPARE(a->core_id, b->core_id)
                                      : WEIR_COMPARE(a->start, b->start);
}

void weir_rank_gap(weir_gaps *gaps, size_t limit, const weir_gap *gap) {
    weir_top_offer(&gaps->longest, limit, gap);
    const weir_gap *last = weir_top_cutoff(&gaps->longest, limit);
    gaps->too_short = last != NULL ? last->end - last->start - 1 : 0;
}

void weir_put_gaps(const weir_run *run, weir_report *report, weir_gaps *gaps) {
    const weir_gap *longest = weir_top_finish(&gaps->longest);
    weir_put_count(weir_payload(report), "gap_count", gaps->count);
    weir_value *list = weir_put_list(weir_payload(report), "gaps");
    for (const weir_gap *each = longest; each < longest + gaps->longest.count; each++) {
        weir_value *row = weir_put_object(list, NULL);
        weir_put_count(row, "core_id", each->core_id);
        weir_put_count(row, "start_cycle", each->start);
        weir_put_count(row, "end_cycle", each->end);
        weir_put_count(row, "duration", each->end - each->start);
        weir_put_string(row, "after", each->after);
        weir_put_string(row, "before", each->before);
    }
    if (gaps->longest.count > 0) {
        weir_summary(report, "longest gap %s%s%s",
                     weir_format_time(run, (double)(longest->end - longest->start)).text,
                     longest->before != 0 ? ", before " : "",
                     weir_short_name(weir_text(longest->before)).text);
    }
}
