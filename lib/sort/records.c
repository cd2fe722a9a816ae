#include "sort/records.h"

static int by_built_in_fields(const uint64_t *left, const uint64_t *right, size_t *used) {
    weir_set fields = left[WEIR_RECORD_FIELDS] & WEIR_ALL_FIELDS;
    int order = WEIR_COMPARE(right[0], left[0]);
    order = order != 0 ? order : WEIR_COMPARE(left[1], right[1]);
    order = order != 0 ? order : WEIR_COMPARE(fields, right[WEIR_RECORD_FIELDS] & WEIR_ALL_FIELDS);
    /* A word was stored for each bit of `fields`, which the linter cannot follow. */
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage,clang-analyzer-core.Undefined*) */
    for (*used = WEIR_RECORD_HEAD; order == 0 && fields != 0; ++*used) {
        order = weir_in(WEIR_STRING_FIELDS, weir_take_member(&fields))
                    ? weir_string_compare(left[*used], right[*used])
                    : WEIR_COMPARE(left[*used], right[*used]);
    }
    /* NOLINTEND(clang-analyzer-core.CallAndMessage,clang-analyzer-core.Undefined*) */
    return order;
}

static const char *extras_of(const uint64_t *record, size_t used) {
    return (record[WEIR_RECORD_FIELDS] & WEIR_EXTRAS) != 0 ? (const char *)(record + used) : NULL;
}

int weir_record_compare(const weir_record *left, const weir_record *right) {
    size_t used = 0;
    const int order = by_built_in_fields(left->bytes, right->bytes, &used);
    return order != 0
               ? order
               : weir_extras_compare(extras_of(left->bytes, used), extras_of(right->bytes, used));
}

int weir_event_compare(const weir_event *left, const weir_event *right) {
    if (left->start != right->start) {
        return WEIR_COMPARE(left->start, right->start);
    }
    uint64_t records[2][WEIR_FIELD_COUNT + 1];
    weir_record_store(records[0], left, WEIR_ALL_FIELDS);
    weir_record_store(records[1], right, WEIR_ALL_FIELDS);
    size_t used = 0;
    const int order = by_built_in_fields(records[0], records[1], &used);
    return order != 0 ? order : weir_extras_compare(left->extras, right->extras);
}
