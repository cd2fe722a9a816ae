#include "counters.h"

#include "event/fields.h"

#include <math.h>

enum { RATIOS = __builtin_popcountll(WEIR_RATIO_FIELDS) };

_Static_assert(WEIR_RATIO_FIELDS >> WEIR_FIELD_OCCUPANCY == WEIR_BIT(RATIOS) - 1,
               "the ratios stand together, so that each has a slot");

/* Ratios are summed as whole numbers of 10^-15, so that no order of events changes a mean. */
static const double ratio_scale = 1e15;

typedef struct {
    double sum;
    uint64_t count;
} rate;

typedef struct {
    weir_sum sums[RATIOS];
    uint64_t counts[RATIOS];
} ratios;

struct weir_counters {
    rate ops, bytes;
    ratios *ratios; /* NULL until an event has one: they take most of the room */
};

static void add_ratio(weir_counters *counters, unsigned field, double ratio) {
    if (counters->ratios == NULL) {
        counters->ratios = weir_allocate(1, sizeof *counters->ratios);
    }
    counters->ratios->sums[field - WEIR_FIELD_OCCUPANCY] += (uint64_t)llround(ratio * ratio_scale);
    counters->ratios->counts[field - WEIR_FIELD_OCCUPANCY]++;
}

void weir_counters_add(weir_counters **counters, const weir_event *event) {
    weir_set fields =
        event->present & (event->duration > 0 ? WEIR_COUNTER_FIELDS : WEIR_RATIO_FIELDS);
    if (fields != 0 && *counters == NULL) {
        *counters = weir_allocate(1, sizeof **counters);
    }
    while (fields != 0) {
        const unsigned field = weir_take_member(&fields);
        if (weir_in(WEIR_RATIO_FIELDS, field)) {
            add_ratio(*counters, field, event->ratio[field]);
        } else {
            rate *amount = field == WEIR_FIELD_OPS ? &(*counters)->ops : &(*counters)->bytes;
            amount->sum += (double)event->word[field] / (double)event->duration;
            amount->count++;
        }
    }
}

double weir_counters_mean(const weir_counters *counters, weir_field field) {
    if (counters == NULL) {
        return NAN;
    }
    if (!weir_in(WEIR_RATIO_FIELDS, field)) {
        const rate *amount = field == WEIR_FIELD_OPS ? &counters->ops : &counters->bytes;
        return weir_ratio(amount->sum, (double)amount->count);
    }
    const ratios *kept = counters->ratios;
    const unsigned slot = field - WEIR_FIELD_OCCUPANCY;
    return kept != NULL
               ? weir_ratio((double)kept->sums[slot], (double)kept->counts[slot]) / ratio_scale
               : (double)NAN;
}

void weir_put_counters(weir_value *row, const weir_run *run, const weir_counters *counters) {
    static const char *const keys[] = {"average_occupancy",          "average_cache_hit_rate",
                                       "average_warp_efficiency",    "average_branch_divergence",
                                       "average_memory_coalescing",  "average_dram_utilisation",
                                       "average_compute_utilisation"};
    weir_put_number(row, "average_throughput_ops_per_s",
                    weir_counters_mean(counters, WEIR_FIELD_OPS) * run->ticks_per_second);
    weir_put_number(row, "average_memory_bandwidth_gbps",
                    weir_counters_mean(counters, WEIR_FIELD_BYTES) * (run->ticks_per_second / 1e9));
    for (unsigned i = 0; i < WEIR_LENGTH(keys); i++) {
        weir_put_number(row, keys[i], weir_counters_mean(counters, WEIR_FIELD_OCCUPANCY + i));
    }
}
