/* Beyond the exact values, each power of two is cut into 1024 equal buckets. A bucket is at most
 * 1/1024 of its values wide, so its middle is within 1/2048 of any of them. */
#include "weir/quantiles.h"

#include "weir/memory.h"

#include <stdlib.h>

enum { FINE_BITS = 10, FINE = 1 << FINE_BITS, BUCKETS = (64 - FINE_BITS + 1) * FINE };

static size_t bucket_of(uint64_t value) {
    const unsigned dropped_bits = 63U - FINE_BITS - (unsigned)__builtin_clzll(value | FINE);
    return (size_t)dropped_bits * FINE + (size_t)(value >> dropped_bits);
}

static uint64_t middle_of(size_t bucket) {
    const size_t dropped_bits = bucket < FINE ? 0 : bucket / FINE - 1;
    const uint64_t low = (uint64_t)(bucket - dropped_bits * FINE) << dropped_bits;
    return low + ((uint64_t)1 << dropped_bits) / 2;
}

void weir_quantiles_add(weir_quantiles *quantiles, uint64_t value) {
    if (quantiles->count == 0) {
        quantiles->values = weir_allocate(WEIR_EXACT_VALUES, sizeof *quantiles->values);
        quantiles->least = value;
    } else if (quantiles->count == WEIR_EXACT_VALUES) {
        quantiles->buckets = weir_allocate(BUCKETS, sizeof *quantiles->buckets);
        for (size_t i = 0; i < WEIR_EXACT_VALUES; i++) {
            quantiles->buckets[bucket_of(quantiles->values[i])]++;
        }
    }
    if (quantiles->count < WEIR_EXACT_VALUES) {
        quantiles->values[quantiles->count] = value;
        quantiles->sorted = false;
    } else {
        quantiles->buckets[bucket_of(value)]++;
    }
    quantiles->count++;
    quantiles->least = weir_min(quantiles->least, value);
    quantiles->greatest = weir_max(quantiles->greatest, value);
}

/* A radix sort, a byte at a time from the lowest: many times as fast as qsort(). */
static void sort_values(weir_quantiles *quantiles) {
    uint64_t *spare = weir_allocate(WEIR_EXACT_VALUES, sizeof *spare);
    for (unsigned shift = 0; shift < 64 && quantiles->greatest >> shift != 0; shift += 8) {
        uint64_t *values = quantiles->values;
        uint32_t places[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < quantiles->count; i++) {
            places[(uint8_t)(values[i] >> shift) + 1]++;
        }
        for (size_t byte = 1; byte <= UINT8_MAX; byte++) {
            places[byte] += places[byte - 1];
        }
        for (size_t i = 0; i < quantiles->count; i++) {
            spare[places[(uint8_t)(values[i] >> shift)]++] = values[i];
        }
        quantiles->values = spare;
        spare = values;
    }
    free(spare);
    quantiles->sorted = true;
}

uint64_t weir_quantile(weir_quantiles *quantiles, uint32_t part, uint32_t whole) {
    const uint64_t rank = (uint64_t)(((weir_sum)quantiles->count * part + whole - 1) / whole);
    if (rank <= 1 || rank == quantiles->count) {
        return rank <= 1 ? quantiles->least : quantiles->greatest;
    }
    if (weir_quantiles_exact(quantiles)) {
        if (!quantiles->sorted) {
            sort_values(quantiles);
        }
        return quantiles->values[rank - 1];
    }
    size_t bucket = 0;
    for (uint64_t seen = quantiles->buckets[0]; seen < rank; seen += quantiles->buckets[bucket]) {
        bucket++;
    }
    return weir_min(weir_max(middle_of(bucket), quantiles->least), quantiles->greatest);
}

void weir_quantiles_free(weir_quantiles *quantiles) {
    free(quantiles->values);
    free(quantiles->buckets);
    *quantiles = (weir_quantiles){0};
}
