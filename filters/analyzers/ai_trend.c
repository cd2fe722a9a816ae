/* Does arithmetic intensity fall as the run goes on?
 *
 *   intensity = ops / bytes, in each of at most 256 windows
 *   collapse  = three working windows in a row whose joint intensity is under the ridge,
 *               and at most a quarter of the best three before them
 */
#include "analysis/coverage.h"
#include "analysis/series.h"

#include <weir.h>

enum { RUN_LENGTH = 3 }; /* windows: one alone may be a load ahead of its compute */

typedef struct {
    bool found;
    uint64_t cycle;
    double from_ai, to_ai;
} collapse;

static double collapse_ratio = 0.25;
static weir_series series, covered;
static weir_coverage coverage;

static const weir_flag flags[] = {
    {"AI-COLLAPSE", WEIR_RED,
     "three working windows in a row are under the ridge, and at most --collapse-ratio (0.25) of "
     "the best three before them",
     "See what starts at collapse_cycle with weir-select --start. If it is decode, each weight now "
     "serves one token: batch requests or decode speculatively. If not, look for a working set "
     "that has outgrown on-chip memory, and tile it."},
    {0}};

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    if (weir_series_add_together(&series, events, count) == NULL) {
        for (size_t i = 0; i < count; i++) {
            weir_series_add(&series, &events[i]);
        }
    }
    if (weir_coverage_try_batch(&coverage, run, events, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (weir_coverage_add(&coverage, &events[i])) {
            const weir_event counted = weir_covered_work(&events[i]);
            weir_series_add(&covered, &counted);
        }
    }
}

/* Without traffic there is no figure to show or to hold another against. */
static double finite_intensity(const weir_run *run, const weir_work *work) {
    const double intensity = weir_series_intensity(run, work);
    return isfinite(intensity) ? intensity : (double)NAN;
}

static double joint_intensity(const weir_run *run, const size_t *windows) {
    weir_work work = {0};
    for (size_t i = 0; i < RUN_LENGTH; i++) {
        weir_work_merge(&work, &weir_series_at(&series, windows[i])->work);
    }
    return finite_intensity(run, &work);
}

static collapse find_collapse(const weir_run *run) {
    size_t working[WEIR_SERIES_WINDOWS];
    size_t count = 0;
    for (size_t i = 0; i < series.count; i++) {
        if (!isnan(weir_series_intensity(run, &weir_series_at(&series, i)->work))) {
            working[count++] = i;
        }
    }
    double best = 0;
    for (size_t i = RUN_LENGTH; i + RUN_LENGTH <= count; i++) {
        best = fmax(best, joint_intensity(run, &working[i - RUN_LENGTH]));
        const double now = joint_intensity(run, &working[i]);
        if (now < run->hardware.ridge_ai && weir_ratio(now, best) <= collapse_ratio) {
            return (collapse){true, weir_series_start(&series, working[i]), best, now};
        }
    }
    return (collapse){.from_ai = NAN, .to_ai = NAN};
}

static void put_series(const weir_run *run, weir_report *report, bool collapsed) {
    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "window_cycles", UINT64_C(1) << series.shift);
    weir_value *list = weir_put_list(payload, "series");
    double peak = NAN;
    double final = NAN;
    for (size_t i = 0; i < series.count; i++) {
        const double intensity = finite_intensity(run, &weir_series_at(&series, i)->work);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_count(row, "start_cycle", weir_series_start(&series, i));
        weir_put_number(row, "arithmetic_intensity", intensity);
        peak = fmax(peak, intensity);
        final = isnan(intensity) ? final : intensity;
    }
    weir_put_number(payload, "peak_ai", peak);
    weir_put_number(payload, "final_ai", final);
    if (!collapsed) {
        weir_summary(report, "AI peaks at %s and ends at %s ops/byte",
                     weir_format_number(peak).text, weir_format_number(final).text);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    if (weir_covers_no_ops(&coverage, report)) {
        return;
    }
    if (coverage.from_shapes) {
        series = covered;
    }
    const weir_work total = weir_series_finish(&series, run);
    if (isnan(weir_work_ops(run, &total))) {
        weir_explain_no_ops(run, &total, report);
        return;
    }
    if (!(weir_work_bytes(run, &total) > 0)) {
        weir_no_data(report, "no traffic recorded, so no intensity: give work events bytes");
        return;
    }
    weir_rests_on(report, WEIR_PROFILE);
    weir_explain_ops(run, &total, report);
    weir_explain_bytes(run, &total, report);
    /* A model's layers go from products to element-wise work and back, which is no collapse. */
    const collapse fall =
        coverage.from_shapes ? (collapse){.from_ai = NAN, .to_ai = NAN} : find_collapse(run);
    put_series(run, report, fall.found);

    const double ridge = run->hardware.ridge_ai;
    weir_value *payload = weir_payload(report);
    weir_put_number(payload, "ridge_ai", ridge);
    weir_put_known_count(payload, "collapse_cycle", fall.cycle, fall.found);
    weir_put_number(payload, "collapse_from_ai", fall.from_ai);
    weir_put_number(payload, "collapse_to_ai", fall.to_ai);
    if (fall.found) {
        weir_summary(report, "AI falls from %s to %s ops/byte, under the ridge of %s, after %s",
                     weir_format_number(fall.from_ai).text, weir_format_number(fall.to_ai).text,
                     weir_format_number(ridge).text,
                     weir_format_time(run, (double)(fall.cycle - run->first_cycle)).text);
        weir_raise(report, &flags[0]);
    } else if (coverage.from_shapes) {
        weir_explain_coverage(&coverage, report);
    } else if (isnan(ridge)) {
        weir_summary(report, "no ridge to hold it against: pass --hw");
    } else if (series.count < 2 * (size_t)RUN_LENGTH) {
        weir_summary(report, "too short to show a trend");
    } else {
        weir_summary(report, "no collapse in %s", weir_format_counted(series.count, "window").text);
    }
    weir_summarise_estimates(run, &total, report);
}

static const weir_key keys[] = {
    {"arithmetic_intensity", "ops/byte", NULL},
    {"*_ai", "ops/byte", "* intensity"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"series", "intensity by window", .bars = "arithmetic_intensity"},
    {"", "from the collapse on", .place = {.start = "collapse_cycle"}},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_SERIES, "Arithmetic intensity", .list = "series", .x = "start_cycle",
     .values = "arithmetic_intensity"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "ai_trend",
    .display_name = "Arithmetic intensity over time",
    .description = "Does arithmetic intensity fall as the run goes on?",
    .formula =
        "Ops / bytes in each window. A window is the smallest power of two of cycles that is "
        "at least 8 mean event lengths and cuts the span into at most 256. An event's ops "
        "and bytes are spread over its windows in proportion.",
    .types = WEIR_WORK_TYPES,
    .fields = WEIR_WORK_FIELDS | WEIR_BIT(WEIR_FIELD_SHAPES),
    .needs_timeline = true,
    .options =
        (const weir_option[]){
            {.name = "collapse-ratio",
             .argument = "RATIO",
             .help = "of the best earlier intensity, at or under which it has collapsed",
             .number = &collapse_ratio,
             .maximum = 1},
            {0}},
    .flags = flags,
    .metrics = (const weir_metric[]){{"peak_ai", WEIR_HIGHER}, {"final_ai", WEIR_HIGHER}, {0}},
    .informative = "*", /* they depend on where a window happens to fall */
    .references =
        (const weir_reference[]){{"Austin et al., All About Transformer Inference, 2025",
                                  "https://github.com/jax-ml/scaling-book/blob/"
                                  "04d8de58b9f64e2d6cc1df469b8a36f506a0138d/inference.md"},
                                 {0}},
    .any_thread = true,
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .tables = tables,
    .charts = charts,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
