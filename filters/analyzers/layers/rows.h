/* Work and time by layer, from events in start order. */
#ifndef WEIR_LAYERS_ROWS_H
#define WEIR_LAYERS_ROWS_H

#include "weir/table.h"
#include "weir/union.h"
#include "weir/work.h"

/* What makes a row. Unless one is chosen, it is the last of these that any work has. */
typedef enum { BY_NAME, BY_PHASE, BY_LAYER } layer_grouping;

#define LAYER_GROUPINGS "name|phase|layer"
#define LAYER_WORK_TYPES (WEIR_BIT(WEIR_MAC_COMPUTE) | WEIR_DMA_TYPES)

typedef struct {
    uint64_t key; /* the layer, or the name of the phase or of the events */
    weir_string name;
    weir_work work;
    uint64_t first_start;
    weir_union elapsed;
    uint64_t own; /* the part of `elapsed` that no row before it covers */
} layer_row;

enum { MAX_OPEN_PHASES = 1024 };

typedef struct {
    weir_sum work_ticks; /* in a row or not */

    /* Work that starts at `now` waits here, since its phase may come after it. */
    weir_work starting;
    uint64_t starting_end;

    weir_table tables[BY_LAYER + 1]; /* of layer_row, by grouping */
    weir_union covered[BY_LAYER + 1];

    uint64_t now; /* phases have been given their time up to here */
    struct {
        weir_string name;
        uint64_t end;
    } open[MAX_OPEN_PHASES]; /* the innermost last */
    size_t open_count;
    uint64_t too_deep; /* phases that had no place there */

    uint64_t inner_transfers; /* whose bytes were left out, as traffic within the chip */
    layer_grouping grouping;
    bool chosen;  /* by --by */
    bool overrun; /* some work outlasts the phase in which it starts */
    bool any_starting;
} layer_rows;

#define LAYER_ROWS                                                                                 \
    {                                                                                              \
        .tables = { WEIR_TABLE(layer_row), WEIR_TABLE(layer_row), WEIR_TABLE(layer_row) }          \
    }

void layer_rows_add(layer_rows *rows, const weir_run *run, const weir_event *events, size_t count);

/* After the last event: the rows of the grouping that came to be used. */
weir_table *layer_rows_finish(layer_rows *rows);

#endif
