/* A packed column: words as bits, and back. */
#ifndef WEIR_CODEC_FAST_BITS_H
#define WEIR_CODEC_FAST_BITS_H

#include <stddef.h>
#include <stdint.h>

/* Unpacking reads, and packing writes, up to this many bytes past a column. Both may overwrite the
 * 7 words after the values. */
enum { WEIR_COLUMN_SLACK = 64 };

/* Wider values take all 64 bits, so that one load reads any. */
enum { WEIR_MAX_PACKED_WIDTH = 56 };

/* Each value is base + (`width` bits << shift). The width is 0 to 56, or 64. */
typedef struct {
    uint64_t base;
    unsigned shift, width;
    const char *bits;
} weir_bit_column;

static inline size_t weir_column_bytes(weir_bit_column column, size_t count) {
    return (count * column.width + 7) / 8;
}

/* The narrowest column for one value or more, with no bits yet. It may overwrite those words too.
 */
weir_bit_column weir_column_for(uint64_t *values, size_t count);
void weir_pack(weir_bit_column column, size_t count, uint64_t *values, char *bits);
void weir_unpack(weir_bit_column column, size_t count, uint64_t *values);

/* The same without the processor's vectors. Tests hold the others to these. */
weir_bit_column weir_column_for_portably(const uint64_t *values, size_t count);
void weir_unpack_portably(weir_bit_column column, size_t count, uint64_t *values);

#endif
