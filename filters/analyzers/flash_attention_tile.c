/* Does the array compute a whole attention tile between one wait and the next?
 *
 *   burst       = a maximal run of touching or overlapping MAC_COMPUTE on one core
 *   it meets the tile at ops >= 2 x tile^2 x head_dim, the cost of one tile of Q x K^T
 *   cycle share = cycles in bursts that meet it / cycles in all bursts
 */
#include "analysis/coverage.h"
#include "analysis/phase.h"
#include "analysis/recording.h"

#include <weir.h>

typedef struct {
    uint64_t start, end;
    double ops; /* exact far beyond any threshold that a tile gives */
    bool open, in_prefill;
} burst;

typedef struct {
    uint64_t core_id;
    burst current;
    burst waiting; /* events that start at `now`: a label that starts with them may yet come */
} core_row;

typedef struct {
    uint64_t bursts, meeting;
    weir_sum cycles, meeting_cycles;
} tally;

static uint64_t tile = 64;
static double least_cycle_share = 0.5;
static const char *pattern;

static bool from_shapes;
static uint64_t head_dim, threshold_ops, now;
static weir_phase_labels labels;
static weir_table cores = WEIR_TABLE(core_row);
static uint64_t *waiting_cores;
static size_t waiting_count, waiting_capacity;
static tally all, prefill;
static weir_work work;

static const weir_flag flags[] = {
    {"TILE-BOUND", WEIR_RED,
     "under --cycle-share (half) of compute cycles are in bursts that meet the tile, among bursts "
     "picked by --name or in a labelled prefill",
     "Use larger attention tiles if on-chip memory allows, and load the next tile of K and V while "
     "this one computes, so that the bursts join."},
    {0}};

static void start(const weir_run *run) {
    head_dim = run->model != NULL ? run->model->head_dim : 64;
    threshold_ops = 2 * tile * tile * head_dim;
}

static void count_burst(tally *sum, const burst *done) {
    const bool meets = done->ops >= (double)threshold_ops;
    sum->bursts++;
    sum->meeting += meets;
    sum->cycles += done->end - done->start;
    sum->meeting_cycles += (done->end - done->start) & -(uint64_t)meets;
}

static void close_burst(const burst *done) {
    if (done->open) {
        count_burst(&all, done);
    }
    if (done->open && done->in_prefill) {
        count_burst(&prefill, done);
    }
}

/* Every label that covers `now` has been seen. */
static void place_waiting(void) {
    const weir_phase phase = weir_phase_at(&labels, now);
    for (size_t i = 0; i < waiting_count; i++) {
        core_row *core = weir_table_row(&cores, waiting_cores[i]);
        burst *current = &core->current;
        if (phase != WEIR_DECODE && current->open && core->waiting.start <= current->end) {
            current->end = weir_max(current->end, core->waiting.end);
            current->ops += core->waiting.ops;
        } else if (phase != WEIR_DECODE) {
            close_burst(current);
            *current = core->waiting;
            current->in_prefill = phase == WEIR_PREFILL;
        }
        core->waiting.open = false;
    }
    waiting_count = 0;
}

static void add_compute(const weir_run *run, const weir_event *event) {
    from_shapes |= weir_is_covered(event);
    weir_work_add(&work, event);
    if (!weir_has(event, WEIR_FIELD_OPS) && isnan(run->hardware.ops_per_tick)) {
        return;
    }
    core_row *core = weir_table_row(&cores, event->core_id);
    if (!core->waiting.open) {
        core->waiting = (burst){.start = event->start, .open = true};
        if (waiting_count == waiting_capacity) {
            waiting_cores =
                weir_grow(waiting_cores, &waiting_capacity, waiting_count + 1, sizeof(uint64_t));
        }
        waiting_cores[waiting_count++] = event->core_id;
    }
    core->waiting.end = weir_max(core->waiting.end, weir_end(event));
    core->waiting.ops += weir_event_ops(run, event);
}

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    for (const weir_event *event = events; event < events + count; event++) {
        if (event->start != now) {
            place_waiting();
            now = event->start;
        }
        if (event->type == WEIR_PHASE) {
            weir_phase_open(&labels, event);
        } else if (pattern == NULL || weir_glob(pattern, weir_text(event->name))) {
            add_compute(run, event);
        }
    }
}

static double cycle_share(const tally *sum) {
    return weir_ratio((double)sum->meeting_cycles, (double)sum->cycles);
}

static void collect(const weir_run *run, weir_report *report) {
    place_waiting();
    for (size_t i = 0; i < cores.count; i++) {
        close_burst(&((const core_row *)weir_table_at(&cores, i))->current);
    }
    if (from_shapes || (weir_is_pytorch(run) && work.with_ops == 0)) {
        weir_no_data(report, "a GPU kernel's tiles are not in its trace: weir-operators holds "
                             "attention to the roof");
        return;
    }
    if (work.without_ops > 0 && isnan(weir_work_ops(run, &work))) {
        weir_explain_no_ops(run, &work, report);
        return;
    }
    if (all.cycles == 0) {
        weir_no_data(report, "no MAC_COMPUTE%s outside decode: trace a prefill's attention",
                     pattern != NULL ? " that --name matches" : "");
        return;
    }
    const bool attention = pattern != NULL || prefill.bursts > 0;
    /* Inside KERNEL spans, compute with no ops marks single instructions, not whole tiles. */
    if (!attention && run->model == NULL && work.with_ops == 0 &&
        run->type_counts[WEIR_KERNEL] > 0) {
        weir_no_data(report, "nothing shows these kernels to be attention: pass --model, pick "
                             "compute with --name, or label a prefill");
        return;
    }
    weir_explain_ops(run, &work, report);
    if (run->model == NULL) {
        weir_note(report, "head_dim is taken as 64: pass --model for the model's own");
    }
    weir_value *payload = weir_payload(report);
    weir_put_count(payload, "bursts", all.bursts);
    weir_put_count(payload, "bursts_meeting", all.meeting);
    weir_put_number(payload, "burst_share", (double)all.meeting / (double)all.bursts);
    weir_put_number(payload, "cycle_share", cycle_share(&all));
    weir_put_number(payload, "prefill_cycle_share", cycle_share(&prefill));
    weir_put_count(payload, "threshold_ops", threshold_ops);
    weir_put_count(payload, "head_dim", head_dim);
    weir_summary(report,
                 "%s of compute cycles are in bursts that fill a %" PRIu64 "x%" PRIu64
                 " attention tile",
                 weir_format_percent(cycle_share(&all)).text, tile, tile);
    weir_summary(report, "%s of %s", weir_format_count(all.meeting).text,
                 weir_format_counted(all.bursts, "burst").text);
    weir_summarise_estimates(run, &work, report);
    if (!attention) {
        weir_summary(report, "nothing shows them to be attention: pick it with --name");
    } else if (cycle_share(&all) < least_cycle_share &&
               (pattern != NULL || cycle_share(&prefill) < least_cycle_share)) {
        weir_raise(report, &flags[0]);
    }
}

static const weir_key keys[] = {
    {"bursts_meeting", NULL, "bursts that meet the threshold"},
    {"threshold_ops", "ops", "threshold"},
    {"head_dim", NULL, "head dimension"},
    WEIR_USUAL_KEYS,
    {0},
};

static const weir_analyzer analyzer = {
    .id = "flash_attention_tile",
    .display_name = "Attention tiling",
    .description = "Does the array compute a whole attention tile between one wait and the next?",
    .formula = "A burst is a maximal run of touching or overlapping MAC_COMPUTE on one core, "
               "outside labelled decode. It meets the tile at 2 x tile^2 x head_dim ops, with the "
               "model's head_dim or else 64. The cycle share is that of the bursts that meet it.",
    .types = WEIR_BIT(WEIR_MAC_COMPUTE) | WEIR_BIT(WEIR_PHASE),
    .fields = WEIR_BIT(WEIR_FIELD_SHAPES) | WEIR_BIT(WEIR_FIELD_NAME) | WEIR_BIT(WEIR_FIELD_OPS) |
              WEIR_BIT(WEIR_FIELD_TIER),
    .needs_order = true,
    .needs_timeline = true,
    .options = (const weir_option[]){{.name = "tile",
                                      .argument = "TOKENS",
                                      .help = "the side of a tile",
                                      .count = &tile,
                                      .minimum = 1,
                                      .maximum = 65536},
                                     {.name = "name",
                                      .argument = "GLOB",
                                      .help = "count only compute so named",
                                      .text = &pattern},
                                     {.name = "cycle-share",
                                      .argument = "SHARE",
                                      .help = "under which the bursts are flagged",
                                      .number = &least_cycle_share,
                                      .maximum = 1},
                                     {0}},
    .flags = flags,
    .metrics = (const weir_metric[]){{"cycle_share", WEIR_HIGHER}, {0}},
    .references = (const weir_reference[]){{"Dao et al., FlashAttention: Fast and Memory-Efficient "
                                            "Exact Attention with IO-Awareness, 2022",
                                            "https://github.com/Dao-AILab/flash-attention"},
                                           {0}},
    .start = start,
    .consume = consume,
    .collect = collect,
    .keys = keys,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
