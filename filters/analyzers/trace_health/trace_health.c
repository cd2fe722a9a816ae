/* Can this trace be trusted?
 *
 *   suspect: input was lost (skipped, damaged, truncated, late), or bytes / span > peak bandwidth,
 *            or launches have no kernels, or kernels on one queue run over each other
 *   the rest, which most real traces have, is counted and noted
 */
#include "analysis/tiers.h"
#include "census.h"
#include "records.h"

#include <weir.h>

typedef struct {
    weir_sum work_ticks, bytes, unsized_ticks; /* the last two: to the outermost memory */
    uint64_t zero_length, zero_length_work;
} tally;

static double dominant_share = 0.5, traffic_limit = 1, lost_share = 0.1, overrun_share = 0.2;

static const weir_flag flags[] = {
    {"SUSPECT", WEIR_AMBER,
     "input was skipped, damaged, late or truncated; its traffic is more than the memory can "
     "carry; a tenth of its launches have no kernel; or its kernels have impossible times",
     "Record the trace again, or check --hw and the units of bytes "
     "and time, before trusting the other reports."},
    {0}};

static weir_lanes lanes = WEIR_LANES;
static weir_table unknown_types = WEIR_TABLE(weir_unknown_type);
static weir_table tiers = WEIR_TABLE(weir_known_tier);
static tally seen;
static weir_event longest;
static weir_records records;

static void start(const weir_run *run) {
    (void)run;
    records = weir_no_records();
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    tally sums = seen;
    for (const weir_event *event = events; event < events + count; event++) {
        /* Types arrive in no pattern that a branch predictor could learn, hence the masks. */
        const uint64_t work = -(uint64_t)weir_in(WEIR_WORK_TYPES, event->type);
        const uint64_t unsized =
            -(uint64_t)(weir_in(WEIR_DMA_TYPES, event->type) & !weir_has(event, WEIR_FIELD_BYTES));
        if (event->duration == 0) {
            sums.zero_length += event->type != WEIR_MOE_ROUTE;
            sums.zero_length_work += work & 1;
        }
        sums.work_ticks += event->duration & work;
        if (weir_tier_kind_in(&tiers, &run->hardware, event->tier) == WEIR_OUTERMOST_TIER) {
            sums.bytes += event->bytes & work;
            sums.unsized_ticks += event->duration & unsized;
        }
        if ((event->duration & work) > longest.duration) {
            longest = *event;
        }
        if (event->type == WEIR_OTHER) {
            ((weir_unknown_type *)weir_table_row(&unknown_types, event->type_name))->count++;
        }
        weir_lanes_add(&lanes, event);
    }
    seen = sums;
    weir_records_add(&records, events, count);
}

/* Puts a count, and mentions it if there are any. */
static void report_count(weir_report *report, const char *key, uint64_t count, const char *noun,
                         const char *remark) {
    weir_put_count(weir_payload(report), key, count);
    if (count > 0) {
        weir_summary(report, "%s %s", weir_format_counted(count, noun).text, remark);
    }
}

/* The last few launches before profiling stops often have no kernel yet. Returns whether more do.
 */
static bool report_lost(weir_report *report, const char *key, uint64_t lost, uint64_t all,
                        uint64_t few, const char *noun) {
    weir_put_known_count(weir_payload(report), key, lost, all > 0);
    const char *words =
        weir_phrase(report, "%s of %s %s %s no kernel", weir_format_count(lost).text,
                    weir_format_count(all).text, noun, lost == 1 ? "has" : "have");
    const bool broken =
        lost > 0 && (double)lost >= lost_share * (double)all && (lost > few || lost == all);
    if (lost > 0) {
        weir_summary(report, "%s", words);
    }
    if (broken) {
        weir_account_doubt(
            report, words,
            "A profiler drops the device's records when its buffer fills, or when it stops before "
            "they arrive. Profile fewer steps, and synchronise before it stops.");
    }
    return broken;
}

/* Returns whether the records are broken. */
static bool report_records(const weir_run *run, weir_report *report) {
    weir_value *payload = weir_payload(report);
    const bool traced = weir_cores_tracing(run, WEIR_BIT(WEIR_MAC_COMPUTE)) > 0;
    weir_put_count(payload, "launches", records.launches);
    bool broken = report_lost(report, "lost_launches", traced ? weir_lost_launches(&records) : 0,
                              records.launches, 4, "launches");
    weir_put_count(payload, "graph_launches", records.graph_launches);
    broken |= report_lost(report, "lost_graph_launches", traced ? weir_lost_replays(&records) : 0,
                          records.graph_launches, 1, "graph launches");
    weir_put_count(payload, "impossible_durations", records.impossible);
    weir_put_place(payload, "first_impossible", &records.first_impossible);
    if (records.impossible > 0) {
        const char *words = weir_phrase(
            report, "%s, as of a counter that wrapped: %s takes %s while later kernels run",
            weir_format_counted(records.impossible, "impossible duration").text,
            weir_short_name(weir_text(records.first_impossible.name)).text,
            weir_format_time(run, (double)records.first_impossible.duration).text);
        weir_summary(report, "%s", words);
        weir_account_doubt(report, words,
                           "Every total includes them. Until then, trust medians, or leave them "
                           "out with weir-select and a --where on the duration.");
    }
    /* A dependent launch may start a little early, and a simulator in cycles overlaps by design. */
    const double share = weir_ratio((double)records.overrun_ticks, (double)records.ticks);
    const bool overrun =
        run->time_unit == WEIR_NANOSECONDS && records.overruns >= 8 && share >= overrun_share;
    weir_put_number(payload, "overrun_share", share);
    if (overrun) {
        const char *words = weir_phrase(
            report, "%s overrun the next on their queue, by %s of all kernel time",
            weir_format_counted(records.overruns, "kernel").text, weir_format_percent(share).text);
        weir_summary(report, "%s", words);
        weir_account_doubt(report, words,
                           "A queue runs one kernel at a time, so the times are wrong, or streams "
                           "were merged. Check their unit, and that each row names its stream.");
    }
    return broken || overrun || records.impossible > 0;
}

static void report_traffic(const weir_run *run, weir_report *report, bool flagged) {
    const weir_hardware *hardware = &run->hardware;
    const bool estimated = seen.unsized_ticks > 0 && !isnan(hardware->bytes_per_tick);
    const double capacity =
        hardware->peak_gbps * 1e9 * weir_seconds(run, (double)run->total_cycles);
    const double given = weir_ratio((double)seen.bytes, capacity);
    /* Recorded bytes that are already too many need no help from an estimate. */
    const bool guess = estimated && !(given > traffic_limit);
    const double ratio =
        given +
        (guess ? weir_ratio((double)seen.unsized_ticks * hardware->bytes_per_tick, capacity) : 0);
    weir_put_number(weir_payload(report), "traffic_peak_ratio", ratio > 0 ? ratio : (double)NAN);
    if (guess) {
        weir_rests_on(report, WEIR_ESTIMATES);
        weir_note(report,
                  "transfers with no bytes are taken to fill the bus for as long as they last");
    }
    if (ratio > traffic_limit) {
        weir_rests_on(report, WEIR_PROFILE);
        if (!flagged) {
            weir_raise(report, &flags[0]);
        }
        weir_summary(report, "%straffic is %s times the memory's peak", guess ? "estimated " : "",
                     weir_format_number(ratio).text);
    }
}

static void report_oddities(const weir_run *run, weir_report *report) {
    weir_value *payload = weir_payload(report);
    report_count(report, "unfinished", run->ending->unfinished, "unfinished event", "left out");
    report_count(report, "chatter", run->ending->chatter, "line", "of chatter");
    /* Host calls shorter than the clock's step are too common to mention. */
    weir_put_count(payload, "zero_length", seen.zero_length);
    report_count(report, "zero_length_work", seen.zero_length_work, "work event",
                 run->timeline ? "of zero length" : "with no duration");
    report_count(report, "unknown_events", run->type_counts[WEIR_OTHER], "event",
                 "of unknown type");
    report_count(report, "overlaps", lanes.overlaps, "overlap", "of one type within a lane");
    weir_put_place(payload, "first_overlap", &lanes.first_overlap);
    if (lanes.overlaps > 0) {
        weir_note(report,
                  "overlapping events count once in shares of time, and each in sums of durations");
    }
    if (lanes.too_many) {
        weir_note(report, "overlaps were looked for in the first %s lanes only",
                  weir_format_count(WEIR_MAX_LANES).text);
    }
    const uint64_t outside = run->span_declared && run->total_cycles > run->declared_total_cycles
                                 ? run->total_cycles - run->declared_total_cycles
                                 : 0;
    weir_put_count(payload, "outside_span_cycles", outside);
    if (outside > 0) {
        weir_summary(report, "events reach %s outside the declared span",
                     weir_format_time(run, (double)outside).text);
    }
    const double share = weir_ratio((double)longest.duration, (double)seen.work_ticks);
    weir_put_place(payload, "longest_event", &longest);
    weir_put_number(payload, "longest_event_share", share);
    if (share > dominant_share && weir_count_of(run, WEIR_WORK_TYPES) > 2) {
        weir_summary(report, "one event is %s of all work", weir_format_percent(share).text);
        weir_note(report,
                  "the %s at %" PRIu64 " on core %" PRIu64
                  " outweighs the rest: it may be warm-up, or have a wrong end",
                  weir_type_name(longest.type), longest.start, longest.core_id);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    const weir_ending *ending = run->ending;
    const uint64_t events = weir_count_of(run, WEIR_ALL_TYPES);
    const bool lost =
        ending->skipped > 0 || ending->late > 0 || ending->damaged || ending->truncated;
    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "events", events);
    const size_t block = weir_item_count(weir_get(run->block, "instructions"));
    const bool block_only = events == 0 && block > 0;
    weir_summary(
        report, "%s%s, %s",
        weir_format_counted(block_only ? block : events, block_only ? "instruction" : "event").text,
        block_only ? " in a block with no timeline" : "",
        lost                  ? "but the input is not whole"
        : ending->interrupted ? "none lost so far"
                              : "input whole");
    weir_put_count(payload, "skipped", ending->skipped);
    report_count(report, "late", ending->late, "event", "too late to be put in order");
    weir_put_bool(payload, "truncated", ending->truncated);
    weir_put_bool(payload, "damaged", ending->damaged);
    const bool broken = report_records(run, report);
    report_traffic(run, report, (lost || broken) && weir_raise(report, &flags[0]));
    report_oddities(run, report);
    weir_put_types(payload, run, &unknown_types);
}

static const weir_key keys[] = {
    {"key", NULL, "type"},
    {"by_type.value", NULL, "events"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"by_type", "events by type", .name = "key", .bars = "value"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "trace_health",
    .display_name = "Trace health",
    .description = "Can this trace be trusted?",
    .formula = "It counts what was lost in reading, and what is odd in the rest. An overlap is a "
               "work or waiting event that starts before an "
               "earlier one of its type, core and lane has ended. Traffic is bytes to the "
               "outermost memory / (its peak bandwidth x span).",
    .types = WEIR_ALL_TYPES,
    .fields = WEIR_BIT(WEIR_FIELD_BYTES) | WEIR_BIT(WEIR_FIELD_TIER) | WEIR_RECORD_FIELDS |
              WEIR_BIT(WEIR_FIELD_TYPE_NAME),
    .needs_order = true,
    .options =
        (const weir_option[]){
            {"traffic-limit", .argument = "RATIO",
             .help = "traffic over this many times the peak is impossible",
             .number = &traffic_limit},
            {"lost-share", .argument = "SHARE", .help = "of launches with no kernel, for SUSPECT",
             .number = &lost_share, .maximum = 1},
            {"overrun-share", .argument = "SHARE",
             .help = "of kernel time that overlaps the next kernel's, for SUSPECT",
             .number = &overrun_share, .maximum = 1},
            {"dominant-share", .argument = "SHARE",
             .help = "mention one event with more of all work", .number = &dominant_share,
             .maximum = 1},
            {0}},
    .flags = flags,
    .metrics = (const weir_metric[]){{"skipped", WEIR_LOWER}, {0}},
    .start = start,
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .tables = tables,
    .prominence = -10,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
