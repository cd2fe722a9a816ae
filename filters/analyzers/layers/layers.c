/* Which layers take the time, what binds each, and what would other hardware give?
 *
 *   a layer's bound = max(ops / peak, bytes / bandwidth)
 *   the run's bound = the sum of its layers' bounds
 *   estimate        = each layer's time x its new bound / its old, plus the time outside layers
 *
 * One bound for the whole trace would let a layer's spare bandwidth serve another layer.
 */
#include "advice.h"
#include "base/options.h"

#include <weir.h>

static const char *grouping;
static weir_texts what_ifs;
static bool in_order;

static layer_rows rows = LAYER_ROWS;

static const char *check_options(void) {
    if (grouping != NULL) {
        rows.grouping = (layer_grouping)weir_choice_index(LAYER_GROUPINGS, grouping);
        rows.chosen = true;
    }
    const char *fault = NULL;
    for (size_t i = 0; i < what_ifs.count && fault == NULL; i++) {
        fault = what_if_check(what_ifs.items[i]);
    }
    return fault;
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    layer_rows_add(&rows, run, events, count);
}

static int earliest_first(const void *left, const void *right) {
    const layer_row *a = left;
    const layer_row *b = right;
    int order = WEIR_COMPARE(a->first_start, b->first_start);
    order = order != 0 ? order : weir_string_compare(a->name, b->name);
    return order != 0 ? order : WEIR_COMPARE(a->key, b->key);
}

static int longest_first(const void *left, const void *right) {
    const int order = WEIR_COMPARE(((const layer_row *)right)->elapsed.length,
                                   ((const layer_row *)left)->elapsed.length);
    return order != 0 ? order : earliest_first(left, right);
}

static bool has_work(const weir_work *work) {
    return work->with_ops + work->without_ops + work->with_bytes + work->without_bytes > 0;
}

typedef struct {
    double bound; /* NAN unless some layer has a bound */
    double elapsed, own, loose;
    size_t memory_bound, compute_bound, too_fast;
    weir_work work;
} totals;

static totals total_with(const weir_run *run, const weir_table *table, layer_peaks peaks) {
    totals sum = {.bound = NAN};
    for (size_t i = 0; i < table->count; i++) {
        const layer_row *row = weir_table_at(table, i);
        const layer_bound bound = layer_bound_of(run, &row->work, peaks);
        const char *binding = layer_binding(&row->work, bound);
        sum.bound = isnan(bound.least) ? sum.bound : fmax(sum.bound, 0) + bound.least;
        sum.elapsed += (double)row->elapsed.length;
        sum.own += (double)row->own;
        sum.loose += layer_is_far_from(row, bound) ? (double)row->own : 0;
        sum.too_fast += bound.least > 1.05 * (double)row->elapsed.length;
        sum.memory_bound += binding != NULL && binding[0] == 'm';
        sum.compute_bound += binding != NULL && binding[0] == 'c';
        weir_work_merge(&sum.work, &row->work);
    }
    return sum;
}

static void put_row(const weir_run *run, weir_value *item, const layer_row *row) {
    const layer_bound bound = layer_bound_of(run, &row->work, layer_peaks_of(run));
    const double elapsed = (double)row->elapsed.length;
    weir_put_text(item, "name", row->name != 0 ? weir_text(row->name) : layer_label(row).text);
    weir_put_known_count(item, "layer", row->key, rows.grouping == BY_LAYER);
    weir_put_count(item, "start_cycle", row->first_start);
    weir_put_count(item, "end_cycle", row->elapsed.end);
    weir_put_count(item, "elapsed_cycles", row->elapsed.length);
    weir_put_number(item, "share", weir_ratio(elapsed, (double)run->total_cycles));
    weir_put_ops(item, "ops", run, &row->work);
    weir_put_bytes(item, "bytes", run, &row->work);
    weir_put_number(item, "compute_utilisation", weir_ratio(bound.compute, elapsed));
    weir_put_number(item, "memory_utilisation", weir_ratio(bound.memory, elapsed));
    weir_put_text(item, "bound_by", layer_binding(&row->work, bound));
    weir_put_number(item, "bound_cycles", bound.least);
    if (what_ifs.count > 0) {
        const layer_bound changed =
            layer_bound_of(run, &row->work, what_if_peaks(run, what_ifs.items[0]));
        weir_put_number(item, "what_if_bound_cycles", changed.least);
        weir_put_text(item, "what_if_bound_by", layer_binding(&row->work, changed));
    }
}

static void put_what_ifs(const weir_run *run, weir_report *report, const weir_table *table,
                         totals present) {
    weir_rests_on(report, WEIR_PROJECTION);
    weir_value *list = weir_put_list(weir_payload(report), "what_if");
    for (size_t i = 0; i < what_ifs.count; i++) {
        const layer_peaks peaks = what_if_peaks(run, what_ifs.items[i]);
        const totals changed = total_with(run, table, peaks);
        const double estimate = layers_estimate(run, table, peaks);
        const double speedup = weir_ratio((double)run->total_cycles, estimate);
        weir_value *item = weir_put_object(list, NULL);
        weir_put_text(item, "change", what_ifs.items[i]);
        weir_put_number(item, "peak_gops", peaks.gops);
        weir_put_number(item, "peak_gbps", peaks.gbps);
        weir_put_number(item, "bound_cycles", changed.bound);
        weir_put_number(item, "estimated_cycles", round(estimate));
        weir_put_number(item, "speedup", speedup);
        weir_summary(report, "modelled with %s: bound %s, estimate %s (%.2fx)", what_ifs.items[i],
                     weir_format_time(run, round(changed.bound)).text,
                     weir_format_time(run, round(estimate)).text, isnan(speedup) ? 1 : speedup);
    }
    weir_note(report,
              "an estimate takes each layer to come as near to its new bound as to its old; "
              "times are on the traced clock, and memory keeps its GB/s under another");
    if (present.loose > 0) {
        weir_note(report,
                  "layers that take %s of the span are at under half of both peaks: what holds "
                  "them back, such as latency, may not change as the estimate has it",
                  weir_format_percent(weir_ratio(present.loose, (double)run->total_cycles)).text);
    }
}

static void summarise(const weir_run *run, weir_report *report, const weir_table *table,
                      totals sum) {
    static const char *const nouns[] = {"name", "phase", "layer"};
    const layer_row *longest = weir_table_at(table, 0);
    const char *binding =
        layer_binding(&longest->work, layer_bound_of(run, &longest->work, layer_peaks_of(run)));
    const double span = (double)run->total_cycles;
    weir_summary(report, "%s takes %s of %s%s%s%s", layer_label(longest).text,
                 weir_format_percent(weir_ratio((double)longest->elapsed.length, span)).text,
                 weir_format_time(run, span).text, binding != NULL ? ", " : "",
                 binding != NULL ? binding : "", binding != NULL ? "-bound" : "");
    const weir_label count = weir_format_counted(table->count, nouns[rows.grouping]);
    if (sum.memory_bound + sum.compute_bound > 0) {
        weir_summary(report, "%s: %s memory-bound, %s compute-bound", count.text,
                     weir_format_count(sum.memory_bound).text,
                     weir_format_count(sum.compute_bound).text);
    } else {
        weir_summary(report, "%s", count.text);
    }
    if (!isnan(sum.bound)) {
        weir_summary(report, "bound %s", weir_format_time(run, round(sum.bound)).text);
    } else if (isnan(run->hardware.peak_gops) && isnan(run->hardware.peak_gbps)) {
        weir_summary(report, "no peaks to hold them against: pass --hw");
    }
}

static void add_notes(const weir_run *run, weir_report *report, totals sum) {
    if (sum.elapsed > 1.05 * sum.own) {
        weir_note(report, "these overlap in time, and the sum of their bounds holds only if they "
                          "run one after another: whole_bound_cycles holds in any case");
    }
    if (sum.too_fast > 0) {
        weir_note(report, "faster than the peaks of %s allow: %s; check --hw and --precision",
                  run->hardware.name, weir_format_counted(sum.too_fast, "row").text);
    }
    if (rows.grouping == BY_PHASE && rows.overrun) {
        weir_note(report, "work that outlasts its phase counts where it starts");
    }
    if (rows.grouping == BY_PHASE && rows.too_deep > 0) {
        weir_note(report, "counted with the phase around them: %s nested more than %s deep",
                  weir_format_counted(rows.too_deep, "phase").text,
                  weir_format_count(MAX_OPEN_PHASES).text);
    }
    if (rows.inner_transfers > 0) {
        weir_note(report, "left out as no traffic to the outermost tier: the bytes of %s",
                  weir_format_counted(rows.inner_transfers, "event").text);
    }
    const weir_sum outside = rows.work_ticks - sum.work.compute_ticks - sum.work.dma_ticks;
    if (outside > 0) {
        weir_note(report, "left out as part of no row: %s of work",
                  weir_format_time(run, (double)outside).text);
    }
}

/* Answers no_data, and returns false, if there is nothing to show. */
static bool can_answer(const weir_run *run, weir_report *report, const weir_work *work) {
    const bool mostly_uncounted =
        isnan(run->hardware.ops_per_tick) && 2 * work->unknown_compute_ticks > work->compute_ticks;
    if (!has_work(work)) {
        weir_no_data(report,
                     "no work has a %s: give compute and DMA events a layer, or put a PHASE "
                     "event around each layer",
                     grouping != NULL ? grouping : "layer");
        return false;
    }
    if (rows.grouping != BY_LAYER && !rows.chosen &&
        (mostly_uncounted || work->compute_ticks == 0)) {
        weir_no_data(report, "no work has a layer, and %s: record ops on MAC_COMPUTE events",
                     work->compute_ticks == 0 ? "none is compute" : "most compute has no ops");
        return false;
    }
    for (size_t i = 0; i < what_ifs.count; i++) {
        const layer_peaks peaks = what_if_peaks(run, what_ifs.items[i]);
        if (isnan(peaks.gops) || isnan(peaks.gbps) || isnan(run->ticks_per_second)) {
            weir_no_data(report, "--what-if needs a peak, a bandwidth and a clock: pass --hw, or "
                                 "--clock-mhz if the profile has none");
            return false;
        }
        if (isnan(layer_bound_of(run, work, peaks).least)) {
            weir_no_data(report, "--what-if needs ops and bytes: record them on the events");
            return false;
        }
    }
    return true;
}

static void collect(const weir_run *run, weir_report *report) {
    static const char *const groupings[] = {"name", "phase", "layer"};
    weir_table *table = layer_rows_finish(&rows);
    weir_table_sort(table, longest_first);
    const totals sum = total_with(run, table, layer_peaks_of(run));
    if (!can_answer(run, report, &sum.work)) {
        return;
    }
    weir_rests_on(report, WEIR_PROFILE);
    weir_explain_ops(run, &sum.work, report);
    weir_explain_bytes(run, &sum.work, report);
    summarise(run, report, table, sum);
    weir_value *payload = weir_payload(report);
    weir_put_text(payload, "by", groupings[rows.grouping]);
    weir_put_count(payload, "total_cycles", run->total_cycles);
    weir_put_number(payload, "bound_cycles", sum.bound);
    weir_put_number(payload, "whole_bound_cycles",
                    layer_bound_of(run, &sum.work, layer_peaks_of(run)).least);
    weir_put_number(payload, "peak_gops", run->hardware.peak_gops);
    weir_put_number(payload, "peak_gbps", run->hardware.peak_gbps);
    if (what_ifs.count > 0) {
        put_what_ifs(run, report, table, sum);
    }
    weir_summarise_estimates(run, &sum.work, report);
    add_notes(run, report, sum);
    /* A name's work may be spread among others', and work with no ops or bytes would seem slow. */
    if (rows.grouping != BY_NAME && sum.too_fast == 0 &&
        sum.work.without_ops + sum.work.without_bytes == 0 && weir_has_evidence(report)) {
        advise_on_layers(run, report, table, rows.inner_transfers > 0);
    }

    if (in_order) {
        weir_table_sort(table, earliest_first);
    }
    weir_value *list = weir_put_list(payload, "layers");
    for (size_t i = 0; i < table->count && i < run->top; i++) {
        put_row(run, weir_put_object(list, NULL), weir_table_at(table, i));
    }
    weir_put_count(payload, "layer_count", table->count);
}

static const weir_analyzer analyzer = {
    .id = "layers",
    .display_name = "Layers",
    .description =
        "Which layers take the time, what binds each, and what would other hardware give?",
    .formula = "A row is a layer, or else a phase, or else a name. Its bound is max(ops / peak, "
               "bytes / bandwidth of the outermost tier), and the run's is their sum. --what-if "
               "gives the bound for other peaks, and an estimate: each row's time x its new bound "
               "/ its old, plus the time outside rows.",
    .types = LAYER_WORK_TYPES | WEIR_STALL_TYPES | WEIR_BIT(WEIR_KERNEL) | WEIR_BIT(WEIR_PHASE),
    .fields = WEIR_WORK_FIELDS | WEIR_BIT(WEIR_FIELD_NAME) | WEIR_BIT(WEIR_FIELD_LAYER),
    .needs_order = true,
    .options =
        (const weir_option[]){
            {"what-if", .argument = "CHANGES", .texts = &what_ifs,
             .help = "model other hardware: bandwidth=GB/S, array=MACS or ROWSxCOLUMNS, clock=MHZ, "
                     "or factors, as in bandwidth=2x,array=4x; repeat it to compare"},
            {"by", .text = &grouping, .choices = LAYER_GROUPINGS,
             .help = "what makes a row; otherwise the last of these that the work has"},
            {"in-order", .flag = &in_order, .help = "list rows as they start, not longest first"},
            {0}},
    .keys = (const weir_key[]){{"whole_bound_cycles", "ticks", "bound if taken as one"},
                               {"compute_utilisation", "share", "array"},
                               {"memory_utilisation", "share", "memory"},
                               {"what_if_bound_cycles", "ticks", "what if"},
                               {"what_if_bound_by", NULL, "then by"},
                               {"*_gops", "GOPS", "* compute"},
                               {"*_gbps", "GB/s", "* bandwidth"},

                               {"layer", "id", NULL},
                               WEIR_USUAL_KEYS,
                               {0}},
    .tables =
        (const weir_listing[]){{"layers", .name = "name", .bars = "elapsed_cycles",
                                .count = "layer_count",
                                .columns = "name elapsed_cycles ops bytes compute_utilisation "
                                           "memory_utilisation bound_by bound_cycles "
                                           "what_if_bound_cycles what_if_bound_by",
                                .place = {.start = "start_cycle", .end = "end_cycle"}},
                               {"what_if", .title = "What if", .name = "change"},
                               {0}},
    .charts =
        (const weir_chart[]){
            {WEIR_CHART_BARS, "Time by layer", .list = "layers", .values = "elapsed_cycles"}, {0}},
    .references =
        (const weir_reference[]){{"Williams, Waterman and Patterson, Roofline: An Insightful "
                                  "Visual Performance Model for Multicore Architectures (2009)",
                                  "https://doi.org/10.1145/1498765.1498785"},
                                 {0}},
    .prominence = 45, /* over time_breakdown, whose account knows no peaks */
    .check_options = check_options,
    .consume = consume,
    .collect = collect,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
