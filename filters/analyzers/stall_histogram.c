/* Is the waiting many short stalls, or a few long ones?
 *
 * Durations are counted in buckets by their number of bits: 0, 1, 2-3, 4-7, and so on.
 */
#include "analysis/untraced.h"
#include "base/list.h"

#include <weir.h>

enum { BUCKETS = 64 }; /* a duration is below 2^63 */

typedef struct {
    uint64_t count;
    weir_sum ticks;
} tally;

static weir_analyzer analyzer;
static weir_texts type_lists;
static tally buckets[BUCKETS], by_type[WEIR_TYPE_COUNT];
static uint64_t longest;

static const char *check_options(void) {
    weir_set chosen = 0;
    weir_list_reader reader = {.lists = &type_lists};
    for (const char *name; (name = weir_list_next(&reader)) != NULL;) {
        chosen |= WEIR_BIT(weir_type_named(name));
    }
    if (type_lists.count > 0) {
        analyzer.types = chosen;
    }
    return analyzer.types == 0 || weir_in(chosen, WEIR_OTHER)
               ? "--type takes known event types, such as LOCK_STALL,BARRIER_SYNC"
               : NULL;
}

static void add(tally *total, uint64_t count, weir_sum ticks) {
    total->count += count;
    total->ticks += ticks;
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    for (const weir_event *event = events; event < events + count; event++) {
        const int bits = 63 - __builtin_clzll(event->duration << 1 | 1);
        add(&buckets[bits], 1, event->duration);
        add(&by_type[event->type], 1, event->duration);
        longest = weir_max(longest, event->duration);
    }
}

static uint64_t high_of(unsigned bucket) {
    return ((uint64_t)1 << bucket) - 1;
}

static uint64_t low_of(unsigned bucket) {
    return bucket == 0 ? 0 : high_of(bucket - 1) + 1;
}

static void put_buckets(const weir_run *run, weir_report *report, weir_sum all_ticks,
                        const char *noun) {
    weir_value *list = weir_put_list(weir_payload(report), "buckets");
    unsigned heaviest = 0;
    for (unsigned i = 0; i < BUCKETS; i++) {
        if (buckets[i].count > 0) {
            weir_value *row = weir_put_object(list, NULL);
            weir_put_count(row, "low", low_of(i));
            weir_put_count(row, "high", high_of(i));
            weir_put_count(row, "count", buckets[i].count);
            weir_put_count(row, "cycles", buckets[i].ticks);
            heaviest = buckets[i].ticks > buckets[heaviest].ticks ? i : heaviest;
        }
    }
    if (weir_item_count(list) > 1) {
        const weir_label share =
            weir_format_percent((double)buckets[heaviest].ticks / (double)all_ticks);
        const bool range = heaviest > 1;
        const weir_label low = run->time_unit == WEIR_CYCLES
                                   ? weir_format_count(low_of(heaviest))
                                   : weir_format_time(run, (double)low_of(heaviest));
        weir_summary(report, "%ss of %s%s%s take %s of that time", noun, range ? low.text : "",
                     range ? " to " : "", weir_format_time(run, (double)high_of(heaviest)).text,
                     share.text);
    }
}

static void put_types(const weir_run *run, weir_value *object) {
    for (weir_type type = 0; type < WEIR_TYPE_COUNT; type++) {
        if (!weir_in(analyzer.types, type)) {
            continue;
        }
        if (by_type[type].count == 0 && weir_cores_tracing(run, WEIR_BIT(type)) == 0) {
            weir_put_null(object, weir_type_key(type));
        } else {
            weir_value *row = weir_put_object(object, weir_type_key(type));
            weir_put_count(row, "count", by_type[type].count);
            weir_put_count(row, "cycles", by_type[type].ticks);
        }
    }
}

static void collect(const weir_run *run, weir_report *report) {
    tally all = {0};
    for (unsigned i = 0; i < BUCKETS; i++) {
        add(&all, buckets[i].count, buckets[i].ticks);
    }
    if (all.count == 0) {
        weir_no_data(report, type_lists.count > 0
                                 ? "no events of the types that --type names"
                                 : "no *_STALL events: record them, or pick others with --type");
        return;
    }
    const double mean = (double)all.ticks / (double)all.count;
    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "count", all.count);
    weir_put_count(payload, "stall_cycles", all.ticks);
    weir_put_number(payload, "mean_cycles", mean);
    weir_put_count(payload, "max_cycles", longest);
    const char *noun = (analyzer.types & ~WEIR_STALL_TYPES) == 0 ? "stall" : "event";
    weir_summary(report, "%s, %s in all", weir_format_counted(all.count, noun).text,
                 weir_format_time(run, (double)all.ticks).text);
    weir_summary(report, "mean %s, max %s", weir_format_time(run, mean).text,
                 weir_format_time(run, (double)longest).text);
    put_buckets(run, report, all.ticks, noun);
    weir_summarise_untraced_stalls(run, report, analyzer.types);
    put_types(run, weir_put_object(payload, "by_type"));
}

static const weir_option options[] = {
    {"type", .argument = "TYPES", .texts = &type_lists,
     .help = "the event types to count, with commas (default: the five *_STALL types)"},
    {0},
};

static const weir_key keys[] = {
    {"low", "ticks", "from"},
    {"high", "ticks", "to"},
    {"count", NULL, "stalls"},
    {"stall_cycles", "ticks", "stalled"},
    {"key", NULL, "type"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"buckets", "stalls by length", .name = "low", .bars = "count"},
    {"by_type", "stalls by type", .name = "key"},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_BARS, "Stalled time by length of stall", .list = "buckets", .values = "cycles",
     .label = "count"},
    {0},
};

static weir_analyzer analyzer = {
    .id = "stall_histogram",
    .display_name = "Stall histogram",
    .description = "Is the waiting many short stalls, or a few long ones?",
    .formula = "Each stall falls in the bucket of its duration: 0, 1, 2-3, 4-7, and so on. "
               "Durations are summed as they are, so stalls that overlap each count in full.",
    .types = WEIR_STALL_TYPES,
    .options = options,
    .metrics = (const weir_metric[]){{"stall_cycles", WEIR_LOWER}, {"max_cycles", WEIR_LOWER}, {0}},
    .references =
        (const weir_reference[]){
            {"bcc, biolatency: how to read a power-of-two histogram of waits",
             "https://github.com/iovisor/bcc/blob/13cdc92e1d24209ee6bd4d937c8dd073712086e8/"
             "tools/biolatency_example.txt"},
            {0}},
    .check_options = check_options,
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
