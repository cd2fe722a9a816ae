#include "codec/fast/bits.h"

#include "base/word.h"
#include "codec/fast/vectors.h"
#include "weir/event.h"

/* `differing` has the bits in which any two values differ. */
static weir_bit_column column_between(uint64_t lowest, uint64_t highest, uint64_t differing) {
    if (differing == 0) {
        return (weir_bit_column){.base = lowest};
    }
    const unsigned shift = (unsigned)__builtin_ctzll(differing);
    const unsigned width = 64 - (unsigned)__builtin_clzll((highest - lowest) >> shift);
    return (weir_bit_column){lowest, shift, width > WEIR_MAX_PACKED_WIDTH ? 64 : width, NULL};
}

weir_bit_column weir_column_for_portably(const uint64_t *values, size_t count) {
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = weir_min(lowest, values[i]);
        highest = weir_max(highest, values[i]);
        differing |= values[i] ^ values[0];
    }
    return column_between(lowest, highest, differing);
}

/* Joins `together` values into one word, as the digits of a number, and appends that. The base and
 * the shift come off all the digits at once. */
WEIR_INLINE void pack_by(size_t together, weir_bit_column column, size_t count,
                         const uint64_t *values, char *at) {
    const uint64_t radix = together > 1 ? (uint64_t)1 << column.width : 0;
    const unsigned width = (unsigned)together * column.width;
    uint64_t bases = 0;
    for (size_t k = 0; k < together; k++) {
        bases = bases * radix + column.base;
    }
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i += together) {
        uint64_t joined = 0;
#pragma GCC unroll 8
        for (size_t k = together; k > 0; k--) {
            joined = joined * radix + values[i + k - 1];
        }
        pending |= (joined - bases) >> column.shift << pending_bits;
        pending_bits += width;
        const uint64_t word = htole64(pending);
        memcpy(at, &word, sizeof word);
        at += pending_bits / 8;
        pending = together > 1 || width < 64 ? pending >> (pending_bits & 56) : 0;
        pending_bits %= 8;
    }
}

void weir_pack(weir_bit_column column, size_t count, uint64_t *values, char *bits) {
    if (column.width == 0) {
        return;
    }
    for (size_t i = count; i % 8 != 0; i++) {
        values[i] = column.base;
    }
    const uint64_t most = weir_min(WEIR_MAX_PACKED_WIDTH, 64 - column.shift) / column.width;
    if (most >= 8) {
        pack_by(8, column, count, values, bits);
    } else if (most >= 4) {
        pack_by(4, column, count, values, bits);
    } else if (most >= 2) {
        pack_by(2, column, count, values, bits);
    } else {
        pack_by(1, column, count, values, bits);
    }
}

void weir_unpack_portably(weir_bit_column column, size_t count, uint64_t *values) {
    const uint64_t mask = column.width < 64 ? ((uint64_t)1 << column.width) - 1 : UINT64_MAX;
    for (size_t i = 0, bit = 0; i < count; i++, bit += column.width) {
        const uint64_t word = weir_load_word(column.bits + bit / 8);
        values[i] = column.base + ((word >> bit % 8 & mask) << column.shift);
    }
}

#ifdef WEIR_AVX2

enum { WIDEST_IN_LANE = 25 }; /* with up to 7 bits before it, a value fits 32 */

/* NOLINTBEGIN(portability-simd-intrinsics): the portable functions are the other way */

/* Vectors have no least or greatest of words, but have of their halves. That is enough where all
 * the values share their upper half, as they nearly always do. */
WEIR_AVX2 static weir_bit_column column_by_eights(uint64_t *values, size_t count) {
    for (size_t i = count; i % 8 != 0; i++) {
        values[i] = values[0];
    }
    const __m256i first = _mm256_set1_epi64x((long long)values[0]);
    __m256i lows = first;
    __m256i highs = first;
    __m256i differences = _mm256_setzero_si256();
    for (size_t i = 0; i < count; i += 8) {
        const __m256i some = _mm256_loadu_si256((const void *)(values + i));
        const __m256i more = _mm256_loadu_si256((const void *)(values + i + 4));
        lows = _mm256_min_epu32(lows, _mm256_min_epu32(some, more));
        highs = _mm256_max_epu32(highs, _mm256_max_epu32(some, more));
        differences |= (some ^ first) | (more ^ first);
    }
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    uint64_t differing = 0;
    for (int lane = 0; lane < 4; lane++) {
        lowest = weir_min(lowest, (uint64_t)lows[lane]);
        highest = weir_max(highest, (uint64_t)highs[lane]);
        differing |= (uint64_t)differences[lane];
    }
    return differing <= UINT32_MAX ? column_between(lowest, highest, differing)
                                   : weir_column_for_portably(values, count);
}

/* Eight values take `width` bytes. Each half of a vector loads four, and a shuffle gives each value
 * its own four bytes. */
WEIR_AVX2 static void unpack_eights(weir_bit_column column, size_t count, uint64_t *values) {
    if (column.width > WIDEST_IN_LANE) {
        weir_unpack_portably(column, count, values);
        return;
    }
    const int width = (int)column.width;
    const int odd = 4 * width % 8;
    const __m256i bit = _mm256_setr_epi32(0, width, 2 * width, 3 * width, odd, odd + width,
                                          odd + 2 * width, odd + 3 * width);
    const __m256i bytes = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_srli_epi32(bit, 3), _mm256_set1_epi32(0x01010101)),
        _mm256_set1_epi32(0x03020100));
    const __m256i shifts = _mm256_and_si256(bit, _mm256_set1_epi32(7));
    const __m256i mask = _mm256_set1_epi32((1 << width) - 1);
    const __m256i base = _mm256_set1_epi64x((long long)column.base);
    const __m256i shift = _mm256_set1_epi64x(column.shift);
    const char *at = column.bits;
    for (size_t i = 0; i < count; i += 8, at += width) {
        const __m256i both = _mm256_loadu2_m128i((const void *)(at + width / 2), (const void *)at);
        const __m256i eight =
            _mm256_and_si256(_mm256_srlv_epi32(_mm256_shuffle_epi8(both, bytes), shifts), mask);
        const __m128i halves[] = {_mm256_castsi256_si128(eight),
                                  _mm256_extracti128_si256(eight, 1)};
        for (size_t half = 0; half < 2; half++) {
            const __m256i wide = _mm256_sllv_epi64(_mm256_cvtepu32_epi64(halves[half]), shift);
            _mm256_storeu_si256((void *)(values + i + 4 * half), _mm256_add_epi64(wide, base));
        }
    }
}

/* NOLINTEND(portability-simd-intrinsics) */

#endif

weir_bit_column weir_column_for(uint64_t *values, size_t count) {
    return WEIR_WITH_AVX2(column_by_eights(values, count), weir_column_for_portably(values, count));
}

void weir_unpack(weir_bit_column column, size_t count, uint64_t *values) {
    WEIR_WITH_AVX2(unpack_eights, weir_unpack_portably)(column, count, values);
}
