/* How much of the power budget does the run use?
 *
 *   dynamic = (MACs x pJ a MAC + on-chip bytes x pJ a byte + DRAM bytes x pJ a byte) / span
 *   total   = base + dynamic
 */
#include "analysis/phase.h"
#include "analysis/tiers.h"

#include <weir.h>

static double thermal_share = 0.9;
static weir_table tiers = WEIR_TABLE(weir_tier_work);
static weir_sum decode_tokens;

static const weir_flag flags[] = {
    {"THERMAL-BOUND", WEIR_AMBER,
     "estimated power reaches --thermal-share (90%) of the profile's budget",
     "Measure the board before acting, since the model is first-order. If dram_w leads, keep more "
     "on chip or narrow the weights; if mac_w leads, lower the clock."},
    {0}};

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    weir_tier_work_add(&tiers, events, count);
    for (const weir_event *event = events; event < events + count; event++) {
        if (event->type == WEIR_PHASE && weir_phase_named(event->name) == WEIR_DECODE) {
            decode_tokens += event->tokens;
        }
    }
}

/* Durations include queueing, so an estimate gets only the room that given bytes leave. */
static double bytes_moved(const weir_run *run, const weir_work *work, const weir_tier *tier,
                          weir_report *report) {
    const double bytes = weir_work_bytes(run, work);
    const double carried = 1e9 * tier->gbps * weir_seconds(run, (double)run->total_cycles);
    const double most = fmax(carried, (double)work->bytes);
    if (!isnan(carried) && bytes > most) {
        weir_note(report, "estimated traffic of %s is capped at the %s that %s can carry",
                  weir_format_bytes(bytes).text, weir_format_bytes(carried).text, tier->name);
        return most;
    }
    return isnan(bytes) ? 0 : bytes;
}

typedef struct {
    double macs, onchip_bytes, dram_bytes;
} activity;

static activity count_activity(const weir_run *run, const weir_bands *bands, weir_report *report) {
    const weir_hardware *hardware = &run->hardware;
    weir_explain_strays(bands, hardware, report);
    activity done = {.macs = fmax(weir_work_ops(run, &bands->all), 0) / 2};
    for (size_t i = 0; i < hardware->tier_count; i++) {
        double *bytes = i + 1 < hardware->tier_count ? &done.onchip_bytes : &done.dram_bytes;
        *bytes += bytes_moved(run, &bands->tiers[i], &hardware->tiers[i], report);
    }
    return done;
}

/* Returns the watts of one cause, which is null in the payload and 0 here if it was not traced. */
static double put_cause(const weir_run *run, weir_report *report, const char *key,
                        double picojoules, bool recorded) {
    const double watts = picojoules / 1e12 / weir_seconds(run, (double)run->total_cycles);
    weir_put_number(weir_payload(report), key, recorded ? watts : (double)NAN);
    return watts;
}

static void put_power(const weir_run *run, const weir_bands *bands, weir_report *report) {
    const weir_power *power = &run->hardware.power;
    const weir_work *total = &bands->all;
    const activity done = count_activity(run, bands, report);
    const bool compute = !isnan(weir_work_ops(run, total));
    const bool traffic = !isnan(weir_work_bytes(run, total));
    double dynamic = put_cause(run, report, "mac_w", done.macs * power->mac_pj, compute);
    dynamic +=
        put_cause(run, report, "onchip_w", done.onchip_bytes * power->onchip_byte_pj, traffic);
    dynamic += put_cause(run, report, "dram_w", done.dram_bytes * power->dram_byte_pj, traffic);
    const double watts = power->base_w + dynamic;
    const double share = weir_ratio(watts, power->budget_w);
    const double joules = watts * weir_seconds(run, (double)run->total_cycles);
    const double per_token = weir_ratio(joules, (double)decode_tokens);

    weir_value *payload = weir_payload(report);
    weir_put_number(payload, "dynamic_w", dynamic);
    weir_put_number(payload, "base_w", power->base_w);
    weir_put_number(payload, "total_w", watts);
    weir_put_number(payload, "tdp_w", power->budget_w);
    weir_put_number(payload, "tdp_share", share);
    weir_put_number(payload, "energy_j", joules);
    weir_put_number(payload, "joules_per_token", per_token);
    weir_put_bool(payload, "thermal_bound", share >= thermal_share);
    weir_summary(report, "about %.1f W by a first-order model, %s of the %g W budget", watts,
                 weir_format_percent(share).text, power->budget_w);
    if (!isnan(per_token)) {
        weir_summary(report, "%s J a token", weir_format_number(per_token).text);
    }
    if (!compute || !traffic) {
        weir_summary(report, "without %s, which was not recorded", compute ? "traffic" : "compute");
    }
    weir_summarise_estimates(run, total, report);
    if (share >= thermal_share) {
        weir_raise(report, &flags[0]);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    const weir_power *power = &run->hardware.power;
    const weir_bands bands = weir_bands_of(&tiers, &run->hardware);
    const weir_work total = bands.all;
    if (!power->present) {
        weir_no_data(report, "no power figures are known for this hardware: pass --hw with a "
                             "profile that has them");
    } else if (isnan(weir_work_ops(run, &total)) && isnan(weir_work_bytes(run, &total))) {
        weir_no_data(report, "no work to price: add MAC_COMPUTE or DMA events, with ops and bytes");
    } else if (!(weir_seconds(run, (double)run->total_cycles) > 0)) {
        weir_no_data(report, "no span in seconds: give events durations, and pass --clock-mhz");
    } else {
        weir_rests_on(report, WEIR_PROFILE);
        weir_rests_on(report, WEIR_PROJECTION);
        weir_explain_ops(run, &total, report);
        weir_explain_bytes(run, &total, report);
        weir_note(report,
                  "assumes %g pJ a MAC, %g pJ an on-chip byte and %g pJ a DRAM byte: "
                  "a first-order model, good to about a factor of two",
                  power->mac_pj, power->onchip_byte_pj, power->dram_byte_pj);
        put_power(run, &bands, report);
    }
}

static const weir_key keys[] = {
    {"tdp_w", "W", "TDP"},
    {"tdp_share", "share", "share of TDP"},
    {"mac_w", "W", "MAC"},
    {"dram_w", "W", "DRAM"},
    {"onchip_w", "W", "on-chip memory"},
    {"*_w", "W", "*"},
    {"energy_j", "J", "energy"},
    {"joules_per_token", "J", "energy per token"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_SHARES, "Modelled power", .values = "base_w mac_w dram_w onchip_w"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "power_estimate",
    .display_name = "Power estimate",
    .description = "How much of the power budget does the run use?",
    .formula = "Base power plus the energy of every MAC, on-chip byte and DRAM byte over the span, "
               "at the profile's picojoules for each. Bytes estimated from durations are first "
               "capped at what their tier can carry. Joules a token is all energy / decode tokens.",
    .types = WEIR_WORK_TYPES | WEIR_BIT(WEIR_PHASE),
    .fields = WEIR_WORK_FIELDS | WEIR_BIT(WEIR_FIELD_NAME) | WEIR_BIT(WEIR_FIELD_TOKENS),
    .needs_timeline = true,
    .options = (const weir_option[]){{.name = "thermal-share",
                                      .argument = "SHARE",
                                      .help = "of the budget, at which the run is flagged",
                                      .number = &thermal_share},
                                     {0}},
    .flags = flags,
    .metrics =
        (const weir_metric[]){{"energy_j", WEIR_LOWER}, {"joules_per_token", WEIR_LOWER}, {0}},
    .references =
        (const weir_reference[]){
            {"Timeloop, Stats: an accelerator's energy from counts of its actions",
             "https://timeloop.csail.mit.edu/v4/output-formats/stats"},
            {0}},
    .any_thread = true,
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .charts = charts,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
