/* How much of the time is compute, how much other work, and how much nothing at all?
 *
 *   span = first work event's start to the last one's end; |X| = length of a union on one core
 *   idle = span - |work|        non-compute = |work| - |compute|
 *   communication under compute = |comm| + |compute| - |comm and compute together|; so too DMA
 */
#include "advice.h"
#include "gaps.h"

#include <weir.h>

typedef enum { WORK, COMPUTE, COMM, DMA, COMM_OR_COMPUTE, DMA_OR_COMPUTE, SET_COUNT } event_set;

typedef struct {
    uint64_t id;
    weir_union covered[SET_COUNT];
    weir_string last_name; /* of the event that ends latest */
    bool started;
} core_row;

/* Lengths of each set, and how many cores recorded it. */
typedef struct {
    weir_sum length[SET_COUNT];
    uint64_t cores[SET_COUNT];
} totals;

static const weir_set set_types[SET_COUNT] = {
    [WORK] = WEIR_WORK_TYPES,
    [COMPUTE] = WEIR_BIT(WEIR_MAC_COMPUTE),
    [COMM] = WEIR_BIT(WEIR_COMM),
    [DMA] = WEIR_DMA_TYPES,
    [COMM_OR_COMPUTE] = WEIR_BIT(WEIR_COMM) | WEIR_BIT(WEIR_MAC_COMPUTE),
    [DMA_OR_COMPUTE] = WEIR_DMA_TYPES | WEIR_BIT(WEIR_MAC_COMPUTE),
};

static weir_table cores = WEIR_TABLE(core_row);
static weir_gaps gaps = WEIR_GAPS;
static uint64_t first_start = UINT64_MAX, last_end;

static inline void offer_gap(const weir_run *run, const core_row *core, uint64_t end,
                             weir_string before) {
    const uint64_t start = core->started ? core->covered[WORK].end : first_start;
    weir_gaps_add(&gaps, run->top, (weir_gap){core->id, start, end, core->last_name, before});
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    for (const weir_event *event = events; event < events + count; event++) {
        core_row *core = weir_table_row(&cores, event->core_id);
        const uint64_t end = weir_end(event);
        first_start = weir_min(first_start, event->start);
        last_end = weir_max(last_end, end);
        offer_gap(run, core, event->start, event->name);
        core->last_name =
            end > core->covered[WORK].end || !core->started ? event->name : core->last_name;
        core->started = true;
        /* An empty interval at 0 changes no union, and costs less than a mispredicted branch. */
#pragma GCC unroll 6
        for (event_set set = 0; set < SET_COUNT; set++) {
            const uint64_t member = -(uint64_t)weir_in(set_types[set], event->type);
            weir_union_add(&core->covered[set], event->start & member, end & member);
        }
    }
}

static int idlest_first(const void *left, const void *right) {
    const core_row *a = left;
    const core_row *b = right;
    const int order = WEIR_COMPARE(a->covered[WORK].length, b->covered[WORK].length);
    return order != 0 ? order : WEIR_COMPARE(a->id, b->id);
}

/* Puts the cycles and their share of `whole`, or nulls for what no core recorded. */
static void put_part(weir_value *parent, const char *cycles_key, const char *share_key,
                     bool recorded, weir_sum cycles, weir_sum whole) {
    weir_put_known_count(parent, cycles_key, cycles, recorded);
    weir_put_number(parent, share_key,
                    recorded ? weir_ratio((double)cycles, (double)whole) : (double)NAN);
}

static void put_breakdown(weir_value *parent, const totals *sums) {
    const weir_sum *length = sums->length;
    const weir_sum whole = (weir_sum)(last_end - first_start) * sums->cores[WORK];
    const bool compute = sums->cores[COMPUTE] > 0, comm = sums->cores[COMM] > 0,
               dma = sums->cores[DMA] > 0;
    put_part(parent, "idle_cycles", "idle_share", compute, whole - length[WORK], whole);
    put_part(parent, "compute_cycles", "compute_share", compute, length[COMPUTE], whole);
    put_part(parent, "non_compute_cycles", "non_compute_share", compute && (comm || dma),
             length[WORK] - length[COMPUTE], whole);
    put_part(parent, "comm_cycles", "comm_share", comm, length[COMM], whole);
    put_part(parent, "comm_overlap_cycles", "comm_overlap_share", compute && comm,
             length[COMM] + length[COMPUTE] - length[COMM_OR_COMPUTE], length[COMM]);
    put_part(parent, "dma_cycles", "dma_share", dma, length[DMA], whole);
    put_part(parent, "dma_overlap_cycles", "dma_overlap_share", compute && dma,
             length[DMA] + length[COMPUTE] - length[DMA_OR_COMPUTE], length[DMA]);
}

/* A late event can leave a union shorter than one of its parts. */
static uint64_t joint(const core_row *core, event_set both, event_set one, event_set other) {
    const weir_union *covered = core->covered;
    return weir_max(covered[both].length, weir_max(covered[one].length, covered[other].length));
}

static totals totals_of(const weir_run *run, const core_row *core) {
    totals sums;
    const weir_set traced = weir_core_of(run, core->id).traced;
    for (event_set set = 0; set < SET_COUNT; set++) {
        sums.length[set] = core->covered[set].length;
        sums.cores[set] = (traced & set_types[set]) != 0 || sums.length[set] > 0;
    }
    sums.length[WORK] = joint(core, WORK, COMPUTE, WORK);
    sums.length[COMM_OR_COMPUTE] = joint(core, COMM_OR_COMPUTE, COMM, COMPUTE);
    sums.length[DMA_OR_COMPUTE] = joint(core, DMA_OR_COMPUTE, DMA, COMPUTE);
    return sums;
}

static void put_gaps(const weir_run *run, weir_report *report) {
    for (size_t i = 0; i < cores.count; i++) {
        offer_gap(run, weir_table_at(&cores, i), last_end, 0);
    }
    weir_put_gaps(run, report, &gaps);
}

static void summarise_transfers(weir_report *report, const char *kind, const char *share_key,
                                const char *overlap_key) {
    const double share = weir_as_number(weir_get(weir_payload(report), share_key));
    const double overlap = weir_as_number(weir_get(weir_payload(report), overlap_key));
    if (share > 0 && isnan(overlap)) {
        weir_summary(report, "%s %s", kind, weir_format_percent(share).text);
    } else if (share > 0) {
        weir_summary(report, "%s %s (%s of it under compute)", kind,
                     weir_format_percent(share).text, weir_format_percent(overlap).text);
    }
}

static void summarise(const weir_run *run, weir_report *report, const totals *all) {
    const weir_value *payload = weir_payload(report);
    const weir_label span = weir_format_time(run, (double)(last_end - first_start));
    if (all->cores[COMPUTE] == 0) {
        weir_summary(report, "compute was not traced in these %s", span.text);
    } else {
        weir_summary(
            report, "compute %s, idle %s of %s%s%s%s",
            weir_format_percent(weir_as_number(weir_get(payload, "compute_share"))).text,
            weir_format_percent(weir_as_number(weir_get(payload, "idle_share"))).text, span.text,
            last_end - first_start < run->total_cycles ? " from first work to last" : "",
            all->cores[WORK] > 1 ? " on " : "",
            all->cores[WORK] > 1 ? weir_format_counted(all->cores[WORK], "core").text : "");
    }
    if (run->type_counts[WEIR_KERNEL] > 0 && weir_as_number(weir_get(payload, "idle_share")) > 0) {
        weir_summary(report, "idle includes a kernel's stalls and its other instructions");
    }
    summarise_transfers(report, "communication", "comm_share", "comm_overlap_share");
    summarise_transfers(report, run->time_unit == WEIR_NANOSECONDS ? "copies" : "DMA", "dma_share",
                        "dma_overlap_share");
    if (all->cores[COMPUTE] > 0 && all->cores[DMA] < all->cores[WORK]) {
        weir_note(report, "transfers were not traced on every core: there they count as idle");
    }
}

static void advise(const weir_run *run, weir_report *report, const totals *all) {
    const weir_sum *length = all->length;
    const double count = (double)all->cores[WORK];
    if (all->cores[COMPUTE] > 0) {
        weir_advise_on_time(
            run, report,
            (weir_time_split){
                .span = (double)(last_end - first_start),
                .compute = (double)length[COMPUTE] / count,
                .communication = (double)(length[COMM_OR_COMPUTE] - length[COMPUTE]) / count,
                .copy = ((double)length[WORK] - (double)length[COMM_OR_COMPUTE]) / count,
                .hidden_copy =
                    (double)(length[DMA] + length[COMPUTE] - length[DMA_OR_COMPUTE]) / count});
    } else {
        weir_advise_on_no_compute(run, report);
    }
}

static void collect(const weir_run *run, weir_report *report) {
    if (cores.count == 0) {
        weir_no_data(report, "no work: it needs MAC_COMPUTE, COMM or DMA events");
        return;
    }
    for (size_t i = 0; i < run->core_count; i++) {
        if (run->cores[i].active && (run->cores[i].traced & WEIR_WORK_TYPES) != 0) {
            (void)weir_table_row(&cores, run->cores[i].id); /* it may only have waited */
        }
    }
    weir_table_sort(&cores, idlest_first);
    totals all = {0};
    for (size_t i = 0; i < cores.count; i++) {
        const totals one = totals_of(run, weir_table_at(&cores, i));
        for (event_set set = 0; set < SET_COUNT; set++) {
            all.length[set] += one.length[set];
            all.cores[set] += one.cores[set];
        }
    }
    for (event_set set = 0; set < SET_COUNT; set++) {
        all.cores[set] = weir_max(all.cores[set], weir_cores_tracing(run, set_types[set]));
    }
    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "span_cycles", last_end - first_start);
    put_breakdown(payload, &all);
    weir_put_count(payload, "core_count", all.cores[WORK]);
    weir_value *list = weir_put_list(payload, "cores");
    for (size_t i = 0; i < weir_min(cores.count, run->top); i++) {
        const core_row *core = weir_table_at(&cores, i);
        const totals one = totals_of(run, core);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_count(row, "core_id", core->id);
        weir_put_count(row, "span_cycles", last_end - first_start);
        put_breakdown(row, &one);
    }
    summarise(run, report, &all);
    advise(run, report, &all);
    put_gaps(run, report);
}

static const weir_key keys[] = {
    {"after before", "name", NULL},
    {"comm_cycles", "ticks", "communication"},
    {"comm_overlap_cycles", "ticks", "communication under compute"},
    {"dma_cycles", "ticks", "copies"},
    {"dma_overlap_cycles", "ticks", "copies under compute"},
    {"dma_*share", "share", "copy *share"},
    {"non_compute_cycles", "ticks", "transfers alone"},
    {"non_compute_share", "share", "transfers alone, share"},
    {"core_count", NULL, "cores"},
    {"gap_count", NULL, "gaps"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"cores", .name = "core_id", .bars = "idle_share", .count = "core_count"},
    {"gaps", "longest idle gaps", .bars = "duration", .count = "gap_count",
     .place = {"start_cycle", "end_cycle", .core = "core_id", .around = true}},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_SHARES, "Where the time went",
     .values = "compute_cycles non_compute_cycles idle_cycles",
     .caption = "From the first work to the last, summed over cores. Transfers under compute count "
                "as compute."},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "time_breakdown",
    .display_name = "Time breakdown",
    .description =
        "How much of the time is compute, how much other work, and how much nothing at all?",
    .formula =
        "From the first work event to the last, each instant of a core is compute, non-compute "
        "(communication or DMA with no compute) or idle. "
        "Overlap is the part of communication or DMA that runs under the same core's compute.",
    .types = WEIR_WORK_TYPES,
    .fields = WEIR_BIT(WEIR_FIELD_NAME),
    .needs_order = true,
    .needs_timeline = true,
    .metrics = (const weir_metric[]){{"span_cycles", WEIR_LOWER},
                                     {"idle_cycles", WEIR_LOWER},
                                     {"compute_cycles", WEIR_LOWER},
                                     {"non_compute_cycles", WEIR_LOWER},
                                     {"comm_overlap_share", WEIR_HIGHER},
                                     {0}},
    .references =
        (const weir_reference[]){
            {"Anupam Bhatnagar, Introduction to Holistic Trace Analysis, 2024",
             "https://docs.pytorch.org/tutorials/beginner/hta_intro_tutorial.html"},
            {0}},
    .informative = "comm_overlap_share",
    .noisy = "idle_cycles non_compute_cycles",
    .pace = {.of = "run",
             .time = "span_cycles",
             .causes = "compute_cycles non_compute_cycles idle_cycles",
             .compute = "compute_cycles",
             .communication = "comm_cycles",
             .overlap = "comm_overlap_cycles"},
    .consume = consume,
    .collect = collect,
    .keys = keys,
    .tables = tables,
    .charts = charts,
    .prominence = 40,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
