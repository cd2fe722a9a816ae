#include "codec/fast/planes.h"

#include "codec/fast/vectors.h"

static void scatter_from(size_t first, const weir_rows *rows, weir_event *batch,
                         weir_members members) {
    for (size_t i = first; i < members.count; i++) {
        weir_event *event = weir_member(batch, members, i);
        event->type = rows->type;
        event->present = rows->present;
#pragma GCC unroll 6
        for (unsigned field = 0; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
            event->word[field] = rows->planes[field][i];
        }
    }
}

static void gather_from(size_t first, const weir_event *batch, weir_members members,
                        uint64_t (*planes)[WEIR_PLANE]) {
    for (size_t i = first; i < members.count; i++) {
        const weir_event *event = weir_const_member(batch, members, i);
#pragma GCC unroll 6
        for (unsigned field = 0; field < WEIR_FIRST_UNCOMMON_FIELD; field++) {
            planes[field][i] = event->word[field];
        }
    }
}

void weir_scatter_portably(const weir_rows *rows, weir_event *batch, weir_members members) {
    scatter_from(0, rows, batch, members);
}

void weir_gather_portably(const weir_event *batch, weir_members members,
                          uint64_t (*planes)[WEIR_PLANE]) {
    gather_from(0, batch, members, planes);
}

#ifdef WEIR_AVX2

_Static_assert(offsetof(weir_event, word) == 16 && WEIR_FIRST_UNCOMMON_FIELD == 6,
               "an event starts with four pairs of words");

/* NOLINTBEGIN(portability-simd-intrinsics): the functions above are the other way */

/* Four words of a plane, as the first and third events' (low) or the second and fourth's. */
WEIR_AVX2 static inline __m256i pair(const uint64_t *left, const uint64_t *right, bool low) {
    const __m256i lefts = _mm256_loadu_si256((const void *)left);
    const __m256i rights = _mm256_loadu_si256((const void *)right);
    return low ? _mm256_unpacklo_epi64(lefts, rights) : _mm256_unpackhi_epi64(lefts, rights);
}

/* Each returns how many members it took: four at a time, in two turns of two. */
WEIR_AVX2 static size_t scatter_fours(weir_rows rows, weir_event *batch, weir_members members) {
    const __m256i head =
        _mm256_setr_epi64x(rows.type, (long long)rows.present, rows.type, (long long)rows.present);
    size_t i = 0;
    for (; i + 4 <= members.count; i += 4) {
        __m256i pairs[2][3];
#pragma GCC unroll 6
        for (size_t k = 0; k < 6; k++) {
            pairs[k % 2][k / 2] = pair(rows.planes[k & 6] + i, rows.planes[k | 1] + i, k % 2 == 0);
        }
#pragma GCC unroll 2
        for (size_t turn = 0; turn < 2; turn++) {
            const __m256i *of = pairs[turn];
            __m256i *one = (void *)weir_member(batch, members, i + turn);
            __m256i *other = (void *)weir_member(batch, members, i + turn + 2);
            _mm256_storeu_si256(one, _mm256_permute2x128_si256(head, of[0], 0x20));
            _mm256_storeu_si256(one + 1, _mm256_permute2x128_si256(of[1], of[2], 0x20));
            _mm256_storeu_si256(other, _mm256_blend_epi32(head, of[0], 0xF0));
            _mm256_storeu_si256(other + 1, _mm256_permute2x128_si256(of[1], of[2], 0x31));
        }
    }
    return i;
}

WEIR_AVX2 static size_t gather_fours(const weir_event *batch, weir_members members,
                                     uint64_t (*planes)[WEIR_PLANE]) {
    size_t i = 0;
    for (; i + 4 <= members.count; i += 4) {
        const uint64_t *words[4];
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            words[k] = weir_const_member(batch, members, i + k)->word;
        }
#pragma GCC unroll 3
        for (size_t field = 0; field < WEIR_FIRST_UNCOMMON_FIELD; field += 2) {
            const __m256i even = _mm256_loadu2_m128i((const void *)(words[2] + field),
                                                     (const void *)(words[0] + field));
            const __m256i odd = _mm256_loadu2_m128i((const void *)(words[3] + field),
                                                    (const void *)(words[1] + field));
            _mm256_storeu_si256((void *)&planes[field][i], _mm256_unpacklo_epi64(even, odd));
            _mm256_storeu_si256((void *)&planes[field + 1][i], _mm256_unpackhi_epi64(even, odd));
        }
    }
    return i;
}

/* NOLINTEND(portability-simd-intrinsics) */

#endif

void weir_scatter(const weir_rows *rows, weir_event *batch, weir_members members) {
    scatter_from(WEIR_WITH_AVX2(scatter_fours(*rows, batch, members), 0), rows, batch, members);
}

void weir_gather(const weir_event *batch, weir_members members, uint64_t (*planes)[WEIR_PLANE]) {
    gather_from(WEIR_WITH_AVX2(gather_fours(batch, members, planes), 0), batch, members, planes);
}
