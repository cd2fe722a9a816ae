/* How long do calls into the driver take, and which of them take the time?
 *
 *   pN = the duration at place ceil(N / 100 x count) in ascending order
 */
#include <weir.h>

typedef struct {
    weir_string name;
    uint64_t count, longest;
    weir_sum ticks;
} caller_row;

static weir_quantiles durations;
static weir_table callers = WEIR_TABLE(caller_row);

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    for (const weir_event *event = events; event < events + count; event++) {
        weir_quantiles_add(&durations, event->duration);
        caller_row *caller = weir_table_row(&callers, event->name);
        caller->count++;
        caller->ticks += event->duration;
        caller->longest = weir_max(caller->longest, event->duration);
    }
}

static int most_time_first(const void *left, const void *right) {
    const caller_row *a = left;
    const caller_row *b = right;
    const int order = WEIR_COMPARE(b->ticks, a->ticks);
    return order != 0 ? order : weir_string_compare(a->name, b->name);
}

static void put_callers(const weir_run *run, weir_report *report, weir_sum all_ticks) {
    weir_table_sort(&callers, most_time_first);
    weir_put_count(weir_payload(report), "caller_count", callers.count);
    weir_value *list = weir_put_list(weir_payload(report), "callers");
    for (size_t i = 0; i < callers.count && i < run->top; i++) {
        const caller_row *caller = weir_table_at(&callers, i);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_string(row, "name", caller->name);
        weir_put_count(row, "count", caller->count);
        weir_put_count(row, "total_cycles", caller->ticks);
        weir_put_count(row, "max_cycles", caller->longest);
    }

    const caller_row *first = weir_table_at(&callers, 0);
    if (first->name != 0 && all_ticks > 0) {
        weir_summary(report, "%s of their time in %s",
                     weir_format_percent((double)first->ticks / (double)all_ticks).text,
                     weir_short_name(weir_text(first->name)).text);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    if (durations.count == 0) {
        weir_no_data(report, "no API_CALL events: record one for each call into the driver");
        return;
    }
    weir_sum ticks = 0;
    for (size_t i = 0; i < callers.count; i++) {
        ticks += ((const caller_row *)weir_table_at(&callers, i))->ticks;
    }
    const uint64_t p50 = weir_quantile(&durations, 50, 100);
    const uint64_t p95 = weir_quantile(&durations, 95, 100);
    const uint64_t p99 = weir_quantile(&durations, 99, 100);

    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "count", durations.count);
    weir_put_number(payload, "mean_cycles", (double)ticks / (double)durations.count);
    weir_put_count(payload, "p50_cycles", p50);
    weir_put_count(payload, "p95_cycles", p95);
    weir_put_count(payload, "p99_cycles", p99);
    weir_put_count(payload, "max_cycles", durations.greatest);
    weir_put_bool(payload, "exact", weir_quantiles_exact(&durations));
    weir_summary(report, "p50 %s, p95 %s, p99 %s over %s", weir_format_time(run, (double)p50).text,
                 weir_format_time(run, (double)p95).text, weir_format_time(run, (double)p99).text,
                 weir_format_counted(durations.count, "API call").text);
    put_callers(run, report, ticks);
    if (!weir_quantiles_exact(&durations)) {
        weir_note(report, "with over %s calls, percentiles are within 0.1%%; the rest is exact",
                  weir_format_count(WEIR_EXACT_VALUES).text);
    }
}

static const weir_key keys[] = {
    {"count", NULL, "calls"},
    {"caller_count", NULL, "callers"},
    {"name", "name", "caller"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"callers", .name = "name", .bars = "total_cycles", .count = "caller_count",
     .place = {.field = "name", .value = "name"}},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "latency_distribution",
    .display_name = "API call latency",
    .description = "How long do calls into the driver take, and which of them take the time?",
    .formula = "Percentiles of API_CALL durations by nearest rank: pN is the duration at place "
               "ceil(N / 100 x count) in ascending order. They are exact up to 65,536 calls, and "
               "within 0.1% beyond that.",
    .types = WEIR_BIT(WEIR_API_CALL),
    .fields = WEIR_BIT(WEIR_FIELD_NAME),
    .metrics = (const weir_metric[]){{"mean_cycles", WEIR_LOWER},
                                     {"p50_cycles", WEIR_LOWER},
                                     {"p95_cycles", WEIR_LOWER},
                                     {"p99_cycles", WEIR_LOWER},
                                     {0}},
    .references =
        (const weir_reference[]){{"HdrHistogram: percentiles to a fixed precision in fixed memory",
                                  "https://hdrhistogram.github.io/HdrHistogram/"},
                                 {0}},
    .any_thread = true,
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .tables = tables,
    .informative = "*",
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
