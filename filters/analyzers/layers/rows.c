#include "rows.h"

static layer_row *cover(layer_rows *rows, layer_grouping grouping, uint64_t key, uint64_t start,
                        uint64_t end) {
    weir_table *table = &rows->tables[grouping];
    weir_union *covered = &rows->covered[grouping];
    const size_t known = table->count;
    layer_row *row = weir_table_row(table, key);
    if (table->count > known) {
        row->first_start = start;
        row->name = grouping == BY_LAYER ? 0 : key;
    } else if (grouping == BY_LAYER && row->elapsed.end == covered->end) {
        /* A pause with this layer on both sides, and no other in it, is the layer's time. */
        start = weir_min(start, covered->end);
    }
    weir_union_add(&row->elapsed, start, end);
    row->own += weir_union_add(covered, start, end);
    return row;
}

/* Each tick up to `time` goes to the innermost phase that is open then. */
static void follow_phases(layer_rows *rows, uint64_t time) {
    for (; rows->open_count > 0; rows->open_count--) {
        const weir_string name = rows->open[rows->open_count - 1].name;
        const uint64_t end = rows->open[rows->open_count - 1].end;
        if (rows->now < weir_min(end, time)) {
            cover(rows, BY_PHASE, name, rows->now, weir_min(end, time));
            rows->now = weir_min(end, time);
        }
        if (end > time) {
            break;
        }
    }
    rows->now = weir_max(rows->now, time);
}

/* Whether the grouping is in use, now that there is work for it. */
static bool adopt(layer_rows *rows, layer_grouping grouping) {
    if (!rows->chosen && grouping > rows->grouping) {
        rows->grouping = grouping;
    }
    return grouping == rows->grouping;
}

static void move_to(layer_rows *rows, uint64_t time) {
    if (rows->any_starting) {
        rows->work_ticks += rows->starting.compute_ticks + rows->starting.dma_ticks;
        if (rows->open_count > 0 && adopt(rows, BY_PHASE)) {
            const size_t innermost = rows->open_count - 1;
            layer_row *row =
                cover(rows, BY_PHASE, rows->open[innermost].name, rows->now, rows->now);
            weir_work_merge(&row->work, &rows->starting);
            rows->overrun |= rows->starting_end > rows->open[innermost].end;
        }
        rows->starting = (weir_work){0};
        rows->starting_end = 0;
        rows->any_starting = false;
    }
    follow_phases(rows, time);
}

static void open_phase(layer_rows *rows, const weir_event *phase) {
    if (phase->name == 0 || weir_end(phase) <= rows->now) {
        return;
    }
    /* One that this outlasts, as another core's may, will never be the innermost again. */
    while (rows->open_count > 0 && rows->open[rows->open_count - 1].end <= weir_end(phase)) {
        rows->open_count--;
    }
    if (rows->open_count == MAX_OPEN_PHASES) {
        rows->too_deep++;
        return;
    }
    rows->open[rows->open_count].name = phase->name;
    rows->open[rows->open_count++].end = weir_end(phase);
}

static void add_work(layer_rows *rows, const weir_event *event, layer_row *of_layer) {
    weir_work_add(&rows->starting, event);
    rows->starting_end = weir_max(rows->starting_end, weir_end(event));
    rows->any_starting = true;
    if (of_layer != NULL && adopt(rows, BY_LAYER)) {
        weir_work_add(&of_layer->work, event);
    } else if (event->name != 0 && rows->grouping == BY_NAME) {
        weir_work_add(&cover(rows, BY_NAME, event->name, event->start, weir_end(event))->work,
                      event);
    }
}

static bool stays_on_chip(const weir_hardware *hardware, const weir_event *event) {
    const int tier = event->tier != 0 ? weir_tier_index(hardware, event->tier) : -1;
    return tier >= 0 && (size_t)tier + 1 < hardware->tier_count;
}

/* Most traces have only names, which need far less. Returns how many events that took: it stops
 * short of any other label, and of the last start, which the next batch's phase may share. */
static size_t add_by_name_alone(layer_rows *rows, const weir_event *events, size_t count) {
    const weir_event *named[256];
    size_t plain = 0;
    while (plain + 1 < count && plain < WEIR_LENGTH(named) && events[plain].type != WEIR_PHASE &&
           (events[plain].present & (WEIR_BIT(WEIR_FIELD_LAYER) | WEIR_BIT(WEIR_FIELD_TIER))) ==
               0) {
        plain++;
    }
    while (plain > 0 && events[plain - 1].start >= events[plain].start) {
        plain--;
    }
    size_t names = 0;
    for (const weir_event *event = events; event < events + plain; event++) {
        const uint64_t works = weir_in(LAYER_WORK_TYPES, event->type);
        rows->work_ticks += event->duration & -works;
        named[names] = event;
        names += works & (event->name != 0);
    }
    for (size_t i = 0; i < names; i++) {
        weir_work_add(
            &cover(rows, BY_NAME, named[i]->name, named[i]->start, weir_end(named[i]))->work,
            named[i]);
    }
    return plain;
}

void layer_rows_add(layer_rows *rows, const weir_run *run, const weir_event *events, size_t count) {
    for (const weir_event *event = events; event < events + count; event++) {
        if (rows->grouping == BY_NAME && rows->open_count == 0 && event->start > rows->now) {
            event += add_by_name_alone(rows, event, (size_t)(events + count - event));
        }
        if (event->start > rows->now) {
            move_to(rows, event->start);
        }
        layer_row *of_layer = NULL;
        if (weir_has(event, WEIR_FIELD_LAYER)) {
            of_layer = cover(rows, BY_LAYER, event->layer, event->start, weir_end(event));
            const bool marker = event->type == WEIR_KERNEL || event->type == WEIR_PHASE;
            of_layer->name = marker && of_layer->name == 0 ? event->name : of_layer->name;
        }
        if (event->type == WEIR_PHASE) {
            open_phase(rows, event);
        } else if (!weir_in(LAYER_WORK_TYPES, event->type)) {
            continue;
        } else if (stays_on_chip(&run->hardware, event)) {
            weir_event inner = *event;
            inner.bytes = 0;
            inner.present |= WEIR_BIT(WEIR_FIELD_BYTES);
            add_work(rows, &inner, of_layer);
            rows->inner_transfers++;
        } else {
            add_work(rows, event, of_layer);
        }
    }
}

weir_table *layer_rows_finish(layer_rows *rows) {
    move_to(rows, UINT64_MAX);
    return &rows->tables[rows->grouping];
}
