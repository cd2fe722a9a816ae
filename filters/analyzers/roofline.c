/* Is the work limited by compute or by memory?
 *
 *   arithmetic intensity = ops / bytes
 *   achieved             = ops / span in seconds
 *   compute-bound when the intensity reaches the ridge: peak ops / the outermost tier's bandwidth
 *
 * Where ops come from shapes, it is of the kernels that have them, over their own time.
 */
#include "analysis/coverage.h"
#include "analysis/roofs.h"
#include "base/word.h"

#include <weir.h>

typedef struct {
    weir_string name, precision;
    weir_sum ops, bytes, ticks;
} kernel_row;

typedef struct {
    weir_string precision;
    weir_sum ops, ticks;
} precision_row;

static weir_work all_work, covered_work;
static weir_coverage coverage;
static weir_table precisions = WEIR_TABLE(precision_row);
static weir_table kernels = WEIR_TABLE(kernel_row);

static void add_precision(const weir_event *event) {
    precision_row *row = weir_table_row(&precisions, event->precision);
    row->ops += event->ops;
    row->ticks += event->duration;
    kernel_row *kernel = weir_table_find(&kernels, event->name);
    if (kernel != NULL && weir_string_compare(event->precision, kernel->precision) > 0) {
        kernel->precision = event->precision; /* of several, the same one in any order */
    }
}

static void add_to_kernel(const weir_event *event) {
    const weir_set point = WEIR_BIT(WEIR_FIELD_OPS) | WEIR_BIT(WEIR_FIELD_BYTES);
    const bool named_work = (event->present & point) * event->name > 0; /* one branch, not two */
    if (WEIR_UNLIKELY(named_work) && (event->tier == 0 || !weir_is_host_tier(event->tier))) {
        kernel_row *kernel = weir_table_row(&kernels, event->name);
        kernel->ops += event->ops;
        kernel->bytes += event->bytes;
        kernel->ticks += event->duration;
    }
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    weir_work_add_all(&all_work, events, count);
    for (const weir_event *event = events; event < events + count; event++) {
        add_to_kernel(event);
        if (WEIR_UNLIKELY(weir_has(event, WEIR_FIELD_PRECISION))) {
            add_precision(event);
        }
    }
    if (weir_coverage_try_batch(&coverage, run, events, count)) {
        return;
    }
    for (const weir_event *event = events; event < events + count; event++) {
        if (weir_coverage_add(&coverage, event)) {
            const weir_event counted = weir_covered_work(event);
            weir_work_add(&covered_work, &counted);
        }
    }
}

static int longest_first(const void *left, const void *right) {
    const kernel_row *a = left;
    const kernel_row *b = right;
    const int order = WEIR_COMPARE(b->ticks, a->ticks);
    return order != 0 ? order : weir_string_compare(a->name, b->name);
}

static double gops(const weir_run *run, double ops, double ticks) {
    return weir_ratio(ops, weir_seconds(run, ticks)) / 1e9;
}

/* Of one device. */
static weir_roof roof_of(const weir_run *run, weir_string precision, weir_sum ops, weir_sum ticks) {
    return coverage.from_shapes
               ? weir_standing_of(run, precision, (double)ops, 0, (double)ticks).roof
               : weir_roof_of(&run->hardware, weir_text(precision));
}

/* That of the type that takes most time. A rate over the span is of all devices together. */
static weir_roof whole_roof(const weir_run *run) {
    const weir_hardware *hardware = &run->hardware;
    precision_row most = {0};
    for (size_t i = 0; i < precisions.count; i++) {
        const precision_row *row = weir_table_at(&precisions, i);
        const bool tie =
            row->ticks == most.ticks && weir_string_compare(row->precision, most.precision) > 0;
        most = row->ticks > most.ticks || tie ? *row : most;
    }
    if (most.precision == 0 && !coverage.from_shapes) {
        return (weir_roof){hardware->precision, hardware->peak_gops, hardware->peak_gbps,
                           hardware->ridge_ai};
    }
    weir_roof roof = roof_of(run, most.precision, most.ops, most.ticks);
    roof.gops *= coverage.from_shapes ? 1 : hardware->devices;
    roof.gbps *= coverage.from_shapes ? 1 : hardware->devices;
    return roof;
}

static void put_point(weir_value *point, weir_roof roof, double intensity, double achieved) {
    weir_put_number(point, "arithmetic_intensity", intensity);
    weir_put_number(point, "achieved_gops", achieved);
    if (isnan(intensity) || isnan(roof.ridge_ai)) {
        weir_put_null(point, "compute_bound");
    } else {
        weir_put_bool(point, "compute_bound", intensity >= roof.ridge_ai);
    }
}

static void put_kernels(const weir_run *run, weir_report *report) {
    weir_table_sort(&kernels, longest_first);
    weir_value *list = weir_put_list(weir_payload(report), "kernels");
    size_t points = 0;
    for (size_t i = 0; i < kernels.count; i++) {
        const kernel_row *kernel = weir_table_at(&kernels, i);
        if (kernel->ops == 0 || kernel->bytes == 0 || ++points > run->top) {
            continue;
        }
        const double ops = (double)kernel->ops;
        weir_value *row = weir_put_object(list, NULL);
        weir_put_string(row, "name", kernel->name);
        const weir_roof roof = roof_of(run, kernel->precision, kernel->ops, kernel->ticks);
        put_point(row, roof, ops / (double)kernel->bytes, gops(run, ops, (double)kernel->ticks));
        if (kernel->precision != 0) {
            weir_put_text(row, "precision", roof.precision);
            weir_put_number(row, "peak_gops", roof.gops);
        }
        weir_put_count(row, "ops", kernel->ops);
        weir_put_count(row, "bytes", kernel->bytes);
        weir_put_count(row, "total_cycles", kernel->ticks);
    }
    weir_put_count(weir_payload(report), "kernel_count", points);
}

static void summarise(const weir_hardware *hardware, weir_roof roof, weir_report *report,
                      double intensity, double achieved) {
    if (!isnan(intensity)) {
        weir_summary(report, "AI %.2f ops/byte", intensity);
    }
    const double of_peak = weir_ratio(achieved, roof.gops);
    if (!isnan(of_peak)) {
        weir_summary(report, "%.1f GOPS (%.0f%% of peak)", achieved, 100 * of_peak);
    } else if (!isnan(achieved)) {
        weir_summary(report, "%.1f GOPS", achieved);
    }
    if (isnan(intensity)) {
        weir_summary(report, "no traffic recorded, so no intensity");
    } else if (isnan(roof.ridge_ai)) {
        weir_summary(report, "no roof to hold it against: pass --hw");
    } else {
        weir_summary(report, intensity >= roof.ridge_ai ? "compute-bound" : "memory-bound");
    }
    if (of_peak > 1 && precisions.count <= 1) {
        weir_note(report, "more than the peak of %s: check --hw and --precision", hardware->name);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    const weir_hardware *hardware = &run->hardware;
    const weir_work work = coverage.from_shapes ? covered_work : all_work;
    const double ops = weir_work_ops(run, &work);
    const double bytes = weir_work_bytes(run, &work);
    if (weir_covers_no_ops(&coverage, report)) {
        return;
    }
    if (isnan(ops)) {
        weir_explain_no_ops(run, &work, report);
        weir_suggest_ncu(run, &work, report);
        return;
    }
    weir_rests_on(report, WEIR_PROFILE);
    weir_explain_ops(run, &work, report);
    weir_explain_bytes(run, &work, report);

    const double intensity = weir_ratio(ops, bytes);
    const weir_roof roof = whole_roof(run);
    const uint64_t span = run->timeline || work.compute_ticks > 0 ? run->total_cycles : 0;
    const weir_sum ticks = coverage.from_shapes ? coverage.covered_ticks : span;
    const double achieved = gops(run, ops, (double)ticks);
    weir_value *payload = weir_payload(report);
    put_point(payload, roof, intensity, achieved);
    weir_put_number(payload, "peak_gops", roof.gops);
    weir_put_text(payload, "precision", roof.precision);
    weir_put_number(payload, "peak_bw_gbps", roof.gbps);
    weir_put_number(payload, "ridge_ai", roof.ridge_ai);
    weir_put_ops(payload, "ops", run, &work);
    weir_put_bytes(payload, "bytes", run, &work);
    weir_put_count(payload, "mac_cycles", work.compute_ticks);
    weir_put_count(payload, "total_cycles", coverage.from_shapes ? ticks : run->total_cycles);
    put_kernels(run, report);
    summarise(hardware, roof, report, intensity, achieved);
    weir_explain_coverage(&coverage, report);
    /* Where durations give both ops and bytes, the line is pccx-lab's, word for word. */
    if (isnan(intensity) || work.with_ops + work.with_bytes > 0) {
        weir_summarise_estimates(run, &work, report);
    }
}

static const weir_key keys[] = {
    {"arithmetic_intensity", "ops/byte", NULL},
    {"ridge_ai", "ops/byte", "ridge"},
    {"*_gops", "GOPS", "*"},
    {"peak_bw_gbps", "GB/s", "peak bandwidth"},
    {"mac_cycles", "ticks", "MAC time"},
    {"kernel_count", NULL, "kernels"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"kernels", .name = "name", .bars = "total_cycles", .count = "kernel_count",
     .place = {.field = "name", .value = "name"}},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_ROOFLINE, "Whole trace", .x = "arithmetic_intensity", .y = "achieved_gops"},
    {WEIR_CHART_ROOFLINE, "Kernels", .list = "kernels", .x = "arithmetic_intensity",
     .y = "achieved_gops", .values = "total_cycles"},
    {WEIR_CHART_ROOFS, .name = "precision", .x = "peak_bw_gbps", .y = "peak_gops"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "roofline",
    .display_name = "Roofline",
    .description = "Is the work limited by compute or by memory?",
    .formula = "Arithmetic intensity is ops / bytes, and achieved throughput is ops / span. The "
               "work is compute-bound when the intensity reaches the ridge: peak ops / peak "
               "bandwidth of the outermost memory tier. Where ops come from shapes, it is of the "
               "kernels that have them, over their own time.",
    .types = WEIR_WORK_TYPES,
    .fields = WEIR_WORK_FIELDS | WEIR_BIT(WEIR_FIELD_NAME) | WEIR_BIT(WEIR_FIELD_SHAPES) |
              WEIR_BIT(WEIR_FIELD_PRECISION),
    .metrics = (const weir_metric[]){{"achieved_gops", WEIR_HIGHER},
                                     {"arithmetic_intensity", WEIR_HIGHER},
                                     {0}},
    .references =
        (const weir_reference[]){{"Williams, Waterman and Patterson, Roofline: An Insightful "
                                  "Visual Performance Model for Multicore Architectures (2009)",
                                  "https://doi.org/10.1145/1498765.1498785"},
                                 {0}},
    .any_thread = true,
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .tables = tables,
    .charts = charts,
    .prominence = 50,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
