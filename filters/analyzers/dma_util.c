/* Are the DMA engines saturated, or is nothing feeding the array?
 *
 *   busy  = the length of the union of a type's events on one core, summed over cores
 *   share = busy / (span x cores)
 *   a port's share = the union of its transfers, from all cores, / span
 */
#include <weir.h>

typedef struct {
    uint64_t id;
    weir_union by_type[WEIR_DMA_WRITE + 1], dma;
} core_row;

typedef struct {
    weir_string port;
    weir_union busy;
} port_row;

enum { SATURATED, STARVED };

static const weir_flag flags[] = {
    [SATURATED] =
        {"DMA-SATURATED", WEIR_AMBER,
         "reads and writes together take 80% of the cores' time, or of one port's (--saturated)",
         "Move fewer bytes: keep operands on chip and reuse them, or narrow the data."},
    [STARVED] = {"DMA-STARVED", WEIR_AMBER,
                 "there is DMA, but it and compute each take under 30% of the time (--starved)",
                 "Issue transfers earlier, with double buffering, and find what the cores wait "
                 "for with weir-bottleneck and weir-time-breakdown."},
    {0},
};

static double saturated_share = 0.8;
static double starved_share = 0.3;
static weir_table cores = WEIR_TABLE(core_row);
static weir_table ports = WEIR_TABLE(port_row);

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    for (const weir_event *event = events; event < events + count; event++) {
        core_row *core = weir_table_row(&cores, event->core_id);
        const uint64_t end = weir_end(event);
        weir_union_add(&core->by_type[event->type], event->start, end);
        /* Compute joins as an empty interval, which is cheaper than a branch on the type. */
        const uint64_t if_dma = (uint64_t)(event->type == WEIR_MAC_COMPUTE) - 1;
        weir_union_add(&core->dma, event->start & if_dma, end & if_dma);
        if ((event->port & if_dma) != 0) {
            weir_union_add(&((port_row *)weir_table_row(&ports, event->port))->busy, event->start,
                           end);
        }
    }
}

static int busiest_first(const void *left, const void *right) {
    const port_row *a = left;
    const port_row *b = right;
    const int order = WEIR_COMPARE(b->busy.length, a->busy.length);
    return order != 0 ? order : weir_string_compare(a->port, b->port);
}

/* `types` is one type, or WEIR_DMA_TYPES. NAN if no core traced them. */
static double share_of(const weir_run *run, weir_set types) {
    weir_sum busy = 0;
    uint64_t measured = weir_cores_tracing(run, types);
    for (size_t i = 0; i < cores.count; i++) {
        const core_row *core = weir_table_at(&cores, i);
        const uint64_t length = types == WEIR_DMA_TYPES
                                    ? core->dma.length
                                    : core->by_type[__builtin_ctzll(types)].length;
        busy += length;
        /* Its events show that a core recorded them, whatever the header says. */
        measured += length > 0 && (weir_core_of(run, core->id).traced & types) == 0;
    }
    return weir_ratio((double)busy, (double)run->total_cycles * (double)measured);
}

static bool raise_if(const weir_run *run, weir_report *report, const weir_flag *flag, bool holds) {
    if (!holds || !run->hardware.axi.present) {
        return false;
    }
    /* A timed stream is likely a GPU's, where idle copy engines are no fault. */
    if (run->time_unit != WEIR_CYCLES) {
        weir_rests_on(report, WEIR_PROFILE);
    }
    return weir_raise(report, flag);
}

/* Cores that wait their turn on a full port seem idle. With a port each, none would take longer
 * than its own transfers and compute. */
static void offer_port(const weir_run *run, weir_report *report, const port_row *port, double mac) {
    const double span = (double)run->total_cycles;
    const double compute = fmax(mac, 0) * span;
    double longest = 0;
    for (size_t i = 0; i < cores.count; i++) {
        const core_row *core = weir_table_at(&cores, i);
        longest = fmax(longest,
                       (double)weir_max(core->dma.length, core->by_type[WEIR_MAC_COMPUTE].length));
    }
    const char *name = weir_text(port->port);
    weir_account(report, "compute", compute);
    weir_account(report, "copy", fmin((double)port->busy.length, span - compute));
    weir_offer(
        report,
        &(weir_opportunity){
            "copy", span - longest, weir_phrase(report, "take traffic off port %s", name),
            weir_phrase(report,
                        "The cores take turns on it; the busiest has only %s of work of its own",
                        weir_format_duration(run, longest).text),
            "Spread them over more ports, share what several read, or narrow the data",
            weir_phrase(report, "port %s is busy %s of the time", name,
                        weir_format_percent((double)port->busy.length / span).text),
            .words_flag = true});
}

static void collect(const weir_run *run, weir_report *report) {
    if (cores.count == 0 || run->total_cycles == 0) {
        weir_no_data(report, "no DMA_READ, DMA_WRITE or MAC_COMPUTE events that take any time");
        return;
    }
    const double dma = share_of(run, WEIR_DMA_TYPES);
    if (isnan(dma)) {
        weir_no_data(report, "no core traced DMA: record DMA_READ and DMA_WRITE events");
        return;
    }
    const double read = share_of(run, WEIR_BIT(WEIR_DMA_READ));
    const double write = share_of(run, WEIR_BIT(WEIR_DMA_WRITE));
    const double mac = share_of(run, WEIR_BIT(WEIR_MAC_COMPUTE));
    /* Cores that take turns on one port each look idle, though the port never rests. */
    weir_table_sort(&ports, busiest_first);
    const port_row *port = ports.count > 0 ? weir_table_at(&ports, 0) : NULL;
    const double port_share =
        port != NULL ? (double)port->busy.length / (double)run->total_cycles : (double)NAN;
    const double fullest = fmax(dma, port_share);
    const bool saturated = raise_if(run, report, &flags[SATURATED], fullest >= saturated_share);
    const bool idle =
        dma > 0 && dma < starved_share && mac < starved_share && fullest < saturated_share;
    const bool starved = raise_if(run, report, &flags[STARVED], idle && !saturated);

    weir_value *payload = weir_payload(report);
    weir_put_number(payload, "read_share", read);
    weir_put_number(payload, "write_share", write);
    weir_put_number(payload, "dma_share", dma);
    weir_put_number(payload, "mac_share", mac);
    weir_put_bool(payload, "saturated", saturated);
    weir_put_bool(payload, "starved", starved);
    weir_put_string(payload, "busiest_port", port != NULL ? port->port : 0);
    weir_put_number(payload, "busiest_port_share", port_share);
    if (port != NULL && port_share > dma && port_share >= saturated_share) {
        weir_summary(report, "port %s is busy %s of the time", weir_text(port->port),
                     weir_format_percent(port_share).text);
    }
    if (port != NULL && port_share >= saturated_share && dma < saturated_share &&
        mac < saturated_share && cores.count > 1) {
        offer_port(run, report, port, mac);
    } else if (saturated) {
        weir_offer(report, &(weir_opportunity){"copy", 0, "move fewer bytes", .general = true,
                                               .words_flag = true});
    }
    weir_summary(report, "DMA busy %s of the whole trace's %s (read %s, write %s)",
                 weir_format_percent(dma).text,
                 weir_format_time(run, (double)run->total_cycles).text,
                 weir_format_percent(read).text, weir_format_percent(write).text);
    weir_summary(report, "compute %s", isnan(mac) ? "not traced" : weir_format_percent(mac).text);
}

static const weir_option options[] = {
    {"saturated", .argument = "SHARE", .number = &saturated_share, .maximum = 1,
     .help = "the least DMA share that raises DMA-SATURATED"},
    {"starved", .argument = "SHARE", .number = &starved_share, .maximum = 1,
     .help = "DMA-STARVED when the DMA and compute shares are both below this"},
    {0},
};

static const weir_key keys[] = {
    {"mac_share", "share", "MAC share"},
    {"dma_share", "share", "DMA share"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_analyzer analyzer = {
    .id = "dma_util",
    .display_name = "DMA utilisation",
    .description = "Are the DMA engines saturated, or is nothing feeding the array?",
    .formula = "A share is busy time / (span x cores), where overlapping events on one core count "
               "once; a port's is the union of its transfers / span. The flags are raised only "
               "under a profile with an AXI bus.",
    .types = WEIR_DMA_TYPES | WEIR_BIT(WEIR_MAC_COMPUTE),
    .fields = WEIR_BIT(WEIR_FIELD_PORT),
    .needs_order = true,
    .needs_timeline = true,
    .options = options,
    .flags = flags,
    .metrics = (const weir_metric[]){{"mac_share", WEIR_HIGHER}, {0}},
    .references =
        (const weir_reference[]){{"RED & USE (brandur.org, 2016), on Gregg's method: check each "
                                  "resource's utilisation, saturation and errors",
                                  "https://www.brandur.org/fragments/red-and-use"},
                                 {0}},
    .consume = consume,
    .collect = collect,
    .keys = keys,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
