/* Which tier of memory limits the work?
 *
 *   a tier's intensity = all ops / that tier's bytes
 *   a tier's time      = its bytes / its peak bandwidth; the tier with the most is binding
 *
 * Bytes belong to the event's `tier`, or else to the outermost. No split is invented.
 */
#include "analysis/coverage.h"
#include "analysis/tiers.h"

#include <weir.h>

static weir_table tiers = WEIR_TABLE(weir_tier_work);
static weir_table covered = WEIR_TABLE(weir_tier_work);
static weir_coverage coverage;

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    weir_tier_work_add(&tiers, events, count);
    if (weir_coverage_try_batch(&coverage, run, events, count)) {
        return;
    }
    for (const weir_event *event = events; event < events + count; event++) {
        if (weir_coverage_add(&coverage, event)) {
            const weir_event counted = weir_covered_work(event);
            weir_tier_work_add(&covered, &counted, 1);
        }
    }
}

static double least_seconds(const weir_run *run, const weir_work *bands, size_t band) {
    return weir_ratio(weir_work_bytes(run, &bands[band]), run->hardware.tiers[band].gbps * 1e9);
}

static void put_bands(const weir_run *run, weir_report *report, const weir_work *bands,
                      const weir_work *all) {
    const weir_hardware *hardware = &run->hardware;
    const int registers = weir_tier_index(hardware, weir_intern("Register"));
    weir_value *list = weir_put_list(weir_payload(report), "bands");
    for (size_t i = 0; i < hardware->tier_count; i++) {
        const weir_tier *tier = &hardware->tiers[i];
        weir_value *row = weir_put_object(list, NULL);
        weir_put_text(row, "level", tier->name);
        weir_put_number(row, "peak_gops", hardware->peak_gops);
        weir_put_number(row, "peak_bw_gbps", tier->gbps);
        weir_put_number(row, "ridge_ai", weir_ratio(hardware->peak_gops, tier->gbps));
        weir_put_count(row, "dwell_cycles",
                       bands[i].dma_ticks + ((int)i == registers ? all->compute_ticks : 0));
        weir_put_bytes(row, "bytes", run, &bands[i]);
        weir_put_number(row, "arithmetic_intensity",
                        weir_ratio(weir_work_ops(run, all), weir_work_bytes(run, &bands[i])));
        weir_put_number(row, "time_at_peak_ms", 1e3 * least_seconds(run, bands, i));
    }
    weir_put_count(weir_payload(report), "mac_cycles", all->compute_ticks);
}

static void put_binding(const weir_run *run, weir_report *report, const weir_work *bands,
                        const weir_work *all) {
    const weir_hardware *hardware = &run->hardware;
    const double ops = weir_work_ops(run, all);
    size_t binding = 0;
    size_t with_traffic = 0;
    for (size_t i = 0; i < hardware->tier_count; i++) {
        const double seconds = least_seconds(run, bands, i);
        if (seconds > 0 && (with_traffic++ == 0 || seconds >= least_seconds(run, bands, binding))) {
            binding = i;
        }
    }
    const weir_tier *tier = &hardware->tiers[binding];
    weir_put_text(weir_payload(report), "binding_level", with_traffic > 0 ? tier->name : NULL);
    if (with_traffic == 0) {
        weir_summary(report, "no binding memory tier: no traffic recorded in any tier of %s",
                     hardware->name);
        return;
    }
    const double bytes = weir_work_bytes(run, &bands[binding]);
    weir_summary(report, "binding memory tier %s: %s at a peak of %s GB/s", tier->name,
                 weir_format_bytes(bytes).text, weir_format_number(tier->gbps).text);
    if (!isnan(ops)) {
        weir_summary(report, "AI %s ops/byte there, ridge %s", weir_format_number(ops / bytes).text,
                     weir_format_number(hardware->peak_gops / tier->gbps).text);
    }
    if (with_traffic == 1 && hardware->tier_count > 1) {
        weir_summary(report, "no traffic recorded in other tiers");
    }
    weir_summarise_estimates(run, all, report);
}

static void collect(const weir_run *run, weir_report *report) {
    if (run->hardware.tier_count == 0) {
        weir_no_data(report, "no memory tiers are known for this hardware: pass --hw");
        return;
    }
    if (weir_covers_no_ops(&coverage, report)) {
        return;
    }
    const weir_bands bands =
        weir_bands_of(coverage.from_shapes ? &covered : &tiers, &run->hardware);
    const weir_work *all = &bands.all;
    weir_explain_strays(&bands, &run->hardware, report);

    /* Where kernels tell neither ops nor bytes, the few copies say nothing about what binds. */
    const double ops = weir_work_ops(run, all);
    if (isnan(ops) && (all->without_ops > 0 || isnan(weir_work_bytes(run, all)))) {
        weir_explain_no_ops(run, all, report);
        weir_suggest_ncu(run, all, report);
        return;
    }
    weir_rests_on(report, WEIR_PROFILE);
    weir_explain_ops(run, all, report);
    weir_explain_bytes(run, all, report);
    put_binding(run, report, bands.tiers, all);
    put_bands(run, report, bands.tiers, all);
    weir_explain_coverage(&coverage, report);
}

static const weir_key keys[] = {
    {"arithmetic_intensity", "ops/byte", NULL},
    {"ridge_ai", "ops/byte", "ridge"},
    {"*_gops", "GOPS", "*"},
    {"peak_bw_gbps", "GB/s", "peak bandwidth"},
    {"mac_cycles", "ticks", "MAC time"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"bands", "memory tiers", .name = "level", .bars = "dwell_cycles"},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_ROOFS, .list = "bands", .x = "peak_bw_gbps", .y = "peak_gops"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "roofline_hier",
    .display_name = "Hierarchical roofline",
    .description = "Which tier of memory limits the work?",
    .formula = "Each tier has its own intensity, all ops / its bytes, and its own ridge, peak ops "
               "/ its bandwidth. The binding tier is the one whose bytes need the most time at "
               "its peak bandwidth. Bytes belong to the event's tier, or else to the outermost.",
    .types = WEIR_WORK_TYPES,
    .fields = WEIR_WORK_FIELDS | WEIR_BIT(WEIR_FIELD_SHAPES),
    .references =
        (const weir_reference[]){
            {"Intel Advisor User Guide, Examine Relationships Between Memory Levels (2022)",
             "https://www.intel.com/content/www/us/en/docs/advisor/user-guide/2023-0/"
             "examine-relationships-between-memory-levels.html"},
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
