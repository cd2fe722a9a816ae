/* The scanner for x86-64 since 2013: the shared loops over 32-byte vectors. */
#include "base/strings.h"
#include "codec/fast/scanner.h"
#include "codec/fast/vectors.h"

#ifdef WEIR_AVX2

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,prfchw"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,prfchw")
#endif

/* NOLINTBEGIN(portability-simd-intrinsics): portable.c is the other way */

typedef __m256i snippet;
typedef __m128i numeral; /* digit values, after enough zeros to fill it */

WEIR_INLINE __m256i load(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

WEIR_INLINE uint64_t bits_of(__m256i marks) {
    return (uint32_t)_mm256_movemask_epi8(marks);
}

WEIR_INLINE __m256i marks_of(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

WEIR_INLINE snippet snip(const char *text, size_t length) {
    return load(text) & load(weir_prefix_mask(length));
}

WEIR_INLINE snippet stored(const weir_snippet *text) {
    return load(text);
}

WEIR_INLINE bool snippets_equal(snippet left, snippet right) {
    return _mm256_testz_si256(left ^ right, left ^ right) != 0;
}

WEIR_INLINE bool starts_with(const char *text, snippet prefix, size_t length) {
    return _mm256_testz_si256(load(text) ^ prefix, load(weir_prefix_mask(length))) != 0;
}

WEIR_INLINE size_t distance_to(const char *text, char byte) {
    return _tzcnt_u32((uint32_t)bits_of(marks_of(load(text), byte)));
}

WEIR_INLINE uint64_t hash_of(snippet text) {
    const __m128i folded = _mm256_castsi256_si128(text) ^ _mm256_extracti128_si256(text, 1);
    return word_hash((uint64_t)folded[0], (uint64_t)folded[1]);
}

WEIR_INLINE size_t scan_text(const char *text, char stop) {
    for (size_t length = 0;; length += sizeof(__m256i)) {
        const __m256i bytes = load(text + length);
        const __m256i control =
            _mm256_cmpeq_epi8(_mm256_min_epu8(bytes, _mm256_set1_epi8(0x1F)), bytes);
        const uint64_t stops = bits_of(control | marks_of(bytes, '"') | marks_of(bytes, stop));
        if (WEIR_LIKELY(stops != 0)) {
            return length + _tzcnt_u64(stops);
        }
    }
}

WEIR_INLINE size_t lowest_bit(uint64_t bits) {
    return _tzcnt_u64(bits);
}

WEIR_INLINE uint64_t newlines_in(const char *text) {
    return bits_of(marks_of(load(text), '\n')) | bits_of(marks_of(load(text + 32), '\n')) << 32;
}

WEIR_INLINE bool try_numeral(const char *text, bool optional, numeral *digits, size_t *length) {
    static const int8_t to_end[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                      -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
                                      6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
    /* The least first byte, by length: no leading zero, and 16 digits may have more after them. */
    static const uint32_t least[2][17] = {
        {256, '0', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', 256},
        {0, '0', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', '1', 256}};
    const __m128i values = _mm_loadu_si128((const void *)text) ^ _mm_set1_epi8('0');
    const __m128i others = _mm_adds_epu8(values, _mm_set1_epi8(0x80 - 10));
    *length = _tzcnt_u64((unsigned)_mm_movemask_epi8(others) | 1U << 16);
    *digits = _mm_shuffle_epi8(values, _mm_loadu_si128((const void *)(to_end + *length)));
    return (unsigned char)text[0] >= least[optional][*length];
}

/* Joins the digits into pairs, fours, eights and the whole. */
WEIR_INLINE void join_two(const numeral *digits, uint64_t *first, uint64_t *second) {
    const __m256i pairs = _mm256_maddubs_epi16(load(digits), _mm256_set1_epi16(1 << 8 | 10));
    const __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    const __m256i eights =
        _mm256_madd_epi16(_mm256_packus_epi32(fours, fours), _mm256_set1_epi32(1 << 16 | 10000));
    const __m256i whole =
        _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)) + _mm256_srli_epi64(eights, 32);
    *first = (uint64_t)whole[0];
    *second = (uint64_t)whole[2];
}

/* NOLINTEND(portability-simd-intrinsics) */

#include "codec/fast/csv_read.h"
#include "codec/fast/shapes_read.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const weir_scanner *weir_avx2_scanner(void) {
    static const weir_scanner scanner = {read_shapes, read_columns};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &scanner : NULL;
}

#else

const weir_scanner *weir_avx2_scanner(void) {
    return NULL;
}

#endif
