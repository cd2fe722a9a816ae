/* The common fields of some events, as a plane of words for each field, and the way between the
 * two. Columns are packed and unpacked as planes, which vectors do quickly. */
#ifndef WEIR_CODEC_FAST_PLANES_H
#define WEIR_CODEC_FAST_PLANES_H

#include "event/fields.h"
#include "event/stream.h"

/* A column is worked on eight values at a time, so a plane has room past its end. */
enum { WEIR_PLANE = WEIR_BATCH + 8 };

/* Some of a batch's events, each by its distance in bytes from the first. */
typedef struct {
    const uint32_t *offsets;
    size_t count;
} weir_members;

static inline weir_event *weir_member(weir_event *batch, weir_members members, size_t index) {
    return (weir_event *)((char *)batch + members.offsets[index]);
}

static inline const weir_event *weir_const_member(const weir_event *batch, weir_members members,
                                                  size_t index) {
    return (const weir_event *)((const char *)batch + members.offsets[index]);
}

/* Events of one type that all have the same fields. */
typedef struct {
    weir_type type;
    weir_set present;
    const uint64_t *planes[WEIR_FIRST_UNCOMMON_FIELD];
} weir_rows;

/* Scattering writes each member's first cache line, and gathering reads it. They use the
 * processor's vectors, if it has them. Tests hold them to the portable ones. */
void weir_scatter(const weir_rows *rows, weir_event *batch, weir_members members);
void weir_scatter_portably(const weir_rows *rows, weir_event *batch, weir_members members);
void weir_gather(const weir_event *batch, weir_members members, uint64_t (*planes)[WEIR_PLANE]);
void weir_gather_portably(const weir_event *batch, weir_members members,
                          uint64_t (*planes)[WEIR_PLANE]);

#endif
