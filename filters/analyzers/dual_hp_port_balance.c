/* Is the DMA traffic spread over the HP ports?
 *
 *   share = a port's bytes / the bytes on all ports
 *   a port is starved under 25% of its pair (HP0/1, HP2/3), if the pair carries 5% or more
 *   a pair is starved under 10%, unless the profile dedicates the pairs
 */
#include <ctype.h>
#include <string.h>
#include <weir.h>

enum { HP_PORTS = 4 };

typedef struct {
    weir_string port;
    weir_work work;
    double bytes;
} port_row;

static const char *const hp_names[HP_PORTS] = {"HP0", "HP1", "HP2", "HP3"};
static const char *const pair_names[] = {"HP0/1", "HP2/3"};

static double least_port_share = 0.25, active_pair_share = 0.05, least_pair_share = 0.1;
static weir_table spellings = WEIR_TABLE(port_row);
static weir_table ports = WEIR_TABLE(port_row);

static const weir_flag flags[] = {
    {"PORT-STARVED", WEIR_RED,
     "a port has under --port-share (25%) of a pair that carries --active-share (5%) or more; or a "
     "pair has under --pair-share (10%) and the profile does not dedicate the pairs",
     "Stripe each large buffer over both ports of its pair, and check that the starved port is "
     "connected and has a DMA engine of its own."},
    {0}};

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    for (const weir_event *event = events; event < events + count; event++) {
        if (event->port != 0) {
            port_row *row = weir_table_row(&spellings, event->port);
            weir_work_add(&row->work, event);
        }
    }
}

/* A waveform names a port by its signals, as in "tb.ps.S_AXI_HP0_FPD". */
static bool has_word(const char *port, const char *word) {
    const char *at = strcasestr(port, word);
    return at != NULL && (at == port || !isalnum((unsigned char)at[-1])) &&
           !isalnum((unsigned char)at[strlen(word)]);
}

/* Makes one port of "hp0" and "HP0". If any HP port is used, lists the silent ones too. */
static weir_work gather_ports(const weir_run *run) {
    const bool waveform = run->source != NULL && strcmp(run->source, "vcd") == 0;
    weir_work total = {0};
    for (size_t i = 0; i < spellings.count; i++) {
        const port_row *spelling = weir_table_at(&spellings, i);
        weir_string port = spelling->port;
        bool is_hp = false;
        for (size_t hp = 0; hp < HP_PORTS && !is_hp; hp++) {
            is_hp = weir_same_name(weir_text(port), hp_names[hp]) ||
                    (waveform && has_word(weir_text(port), hp_names[hp]));
            port = is_hp ? weir_intern(hp_names[hp]) : port;
        }
        for (size_t hp = 0; hp < HP_PORTS && is_hp; hp++) {
            weir_table_row(&ports, weir_intern(hp_names[hp]));
        }
        port_row *row = weir_table_row(&ports, port);
        weir_work_merge(&row->work, &spelling->work);
        row->bytes = fmax(weir_work_bytes(run, &row->work), 0);
        weir_work_merge(&total, &spelling->work);
    }
    return total;
}

static int busiest_first(const void *left, const void *right) {
    const port_row *a = left;
    const port_row *b = right;
    const int order = WEIR_COMPARE(b->bytes, a->bytes);
    return order != 0 ? order : weir_string_compare(a->port, b->port);
}

static void put_ports(const weir_run *run, weir_report *report, double total) {
    weir_table_sort(&ports, busiest_first);
    weir_value *list = weir_put_list(weir_payload(report), "ports");
    for (size_t i = 0; i < ports.count && i < run->top; i++) {
        const port_row *port = weir_table_at(&ports, i);
        weir_value *row = weir_put_object(list, NULL);
        weir_put_string(row, "port", port->port);
        weir_put_number(row, "bytes", round(port->bytes));
        weir_put_number(row, "share", port->bytes / total);
    }
    weir_put_count(weir_payload(report), "port_count", ports.count);
}

/* The port that is starved within its pair, or else the lesser port of a starved pair; or NULL. */
static const char *judge(const weir_run *run, weir_report *report, const double *hp, double total) {
    const double pairs[] = {hp[0] + hp[1], hp[2] + hp[3]};
    size_t least = 0;
    double least_share = INFINITY;
    for (size_t i = 0; i < HP_PORTS; i++) {
        const double share = weir_ratio(hp[i], pairs[i / 2]);
        if (pairs[i / 2] / total >= active_pair_share && share < least_share) {
            least = i;
            least_share = share;
        }
    }
    if (least_share < least_port_share) {
        weir_summary(report, "%s has %s of its pair's bytes", hp_names[least],
                     weir_format_percent(least_share).text);
        return hp_names[least];
    }
    const size_t pair = pairs[1] < pairs[0];
    if (pairs[pair] / total < least_pair_share && !run->hardware.axi.dedicated_pairs) {
        weir_rests_on(report, WEIR_PROFILE);
        weir_summary(report, "the pair %s has %s of the bytes", pair_names[pair],
                     weir_format_percent(pairs[pair] / total).text);
        return hp_names[2 * pair + (hp[2 * pair + 1] < hp[2 * pair])];
    }
    return NULL;
}

/* Bytes say nothing of time, so this only words the flag. */
static void offer_striping(weir_report *report, const char *unused, double total) {
    const port_row *busiest = weir_table_at(&ports, 0);
    const port_row *least = weir_table_find(&ports, weir_intern(unused));
    weir_offer(report, &(weir_opportunity){
                           "copy", 0, "use more ports",
                           weir_phrase(report, "%s carries %s of the bytes, and %s %s",
                                       weir_text(busiest->port),
                                       weir_format_percent(busiest->bytes / total).text, unused,
                                       weir_format_percent(least->bytes / total).text),
                           "Stripe large buffers over both", .general = true, .words_flag = true});
}

static void collect(const weir_run *run, weir_report *report) {
    const weir_work work = gather_ports(run);
    const double total = weir_work_bytes(run, &work);
    if (!(total > 0)) {
        weir_no_data(report, "no traffic by port: give DMA events a port and bytes");
        return;
    }
    weir_explain_bytes(run, &work, report);
    const uint64_t portless = weir_count_of(run, WEIR_DMA_TYPES) - work.with_bytes -
                              work.without_bytes - work.host_copies;
    if (portless > 0) {
        weir_note(report, "left out: %s with no port",
                  weir_format_counted(portless, "transfer").text);
    }
    double hp[HP_PORTS];
    for (size_t i = 0; i < HP_PORTS; i++) {
        const port_row *row = weir_table_find(&ports, weir_intern(hp_names[i]));
        hp[i] = row != NULL ? row->bytes : (double)NAN;
    }
    const char *starved = judge(run, report, hp, total);
    weir_value *payload = weir_payload(report);
    weir_put_number(payload, "hp01_share", (hp[0] + hp[1]) / total);
    weir_put_number(payload, "hp23_share", (hp[2] + hp[3]) / total);
    weir_put_text(payload, "starved_port", starved);
    put_ports(run, report, total);
    if (isnan(hp[0])) {
        weir_summary(report, "%s over %s, none of them HP0 to HP3", weir_format_bytes(total).text,
                     weir_format_counted(ports.count, "port").text);
    } else {
        weir_summary(
            report, "HP0 %s, HP1 %s, HP2 %s, HP3 %s of %s", weir_format_percent(hp[0] / total).text,
            weir_format_percent(hp[1] / total).text, weir_format_percent(hp[2] / total).text,
            weir_format_percent(hp[3] / total).text, weir_format_bytes(total).text);
    }
    weir_summarise_estimates(run, &work, report);
    if (starved != NULL && weir_raise(report, &flags[0])) {
        offer_striping(report, starved, total);
    }
}

static const weir_key keys[] = {
    {"hp*_share", "share", "busier port's share of HP*"},
    {"port_count", NULL, "ports"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_listing tables[] = {
    {"ports", .name = "port", .bars = "share", .count = "port_count",
     .place = {.field = "port", .value = "port"}},
    {0},
};

static const weir_chart charts[] = {
    {WEIR_CHART_BARS, "Traffic by port", .list = "ports", .values = "bytes"},
    {0},
};

static const weir_analyzer analyzer = {
    .id = "dual_hp_port_balance",
    .display_name = "HP port balance",
    .description = "Is the DMA traffic spread over the HP ports?",
    .formula =
        "A port's share is its DMA bytes / the bytes on all ports. HP0 and HP1 are one pair, "
        "and HP2 and HP3 the other.",
    .types = WEIR_DMA_TYPES,
    .fields = WEIR_BIT(WEIR_FIELD_BYTES) | WEIR_BIT(WEIR_FIELD_PORT) | WEIR_BIT(WEIR_FIELD_TIER),
    .needs_fields = WEIR_BIT(WEIR_FIELD_PORT),
    .options = (const weir_option[]){{.name = "port-share",
                                      .argument = "SHARE",
                                      .help = "of its pair's bytes, under which a port is starved",
                                      .number = &least_port_share,
                                      .maximum = 1},
                                     {.name = "active-share",
                                      .argument = "SHARE",
                                      .help = "of all bytes, for a pair's ports to be judged",
                                      .number = &active_pair_share,
                                      .maximum = 1},
                                     {.name = "pair-share",
                                      .argument = "SHARE",
                                      .help = "of all bytes, under which a pair is starved",
                                      .number = &least_pair_share,
                                      .maximum = 1},
                                     {0}},
    .flags = flags,
    .references =
        (const weir_reference[]){
            {"AMD PG201, Zynq UltraScale+ MPSoC Processing System: AXI4 I/O Compliant Interfaces, "
             "2023",
             "https://docs.amd.com/r/en-US/pg201-zynq-ultrascale-plus-processing-system/AXI4-I/"
             "O-Compliant-Interfaces?contentId=O3DVgw_lbEHKkjeswz0vBA"},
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
