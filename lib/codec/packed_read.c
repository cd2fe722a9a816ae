/* The packed encoding, frame by frame. */
#include "base/json.h"
#include "base/strings.h"
#include "codec/packed.h"
#include "codec/readers.h"
#include "codec/shared_texts.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    weir_source *source;
    weir_unpacker *unpacker;
    weir_packing layout;
    uint64_t text_bytes; /* of the string frames so far, with a NUL for each */
    bool disordered;
} reader;

static bool take_record(weir_source *source, weir_cursor body) {
    weir_buffer error = {0};
    weir_value *record = weir_json_parse(body.at, (size_t)(body.end - body.at), &error);
    const bool good = record != NULL && weir_source_record(source, record);
    weir_value_free(record);
    weir_buffer_free(&error);
    return good;
}

static bool take_string(reader *frames, weir_cursor body) {
    const weir_packing *layout = &frames->layout;
    const weir_sink *sink = frames->source->sink;
    const uint64_t type_code = layout->version > 1 ? weir_take_varint(&body) : 0;
    const uint64_t field_code = layout->version > 1 ? weir_take_varint(&body) : 0;
    const size_t length = (size_t)(body.end - body.at);
    if (length == 0 || length > WEIR_MAX_STRING_BYTES || type_code >= layout->type_count ||
        field_code >= layout->field_count) {
        return false;
    }
    const uint64_t place = frames->text_bytes;
    frames->text_bytes += length + 1;
    if (layout->version > 1 && !(weir_in(sink->types, layout->types[type_code]) &&
                                 weir_in(sink->fields, layout->fields[field_code]))) {
        return true;
    }
    weir_numbering *numbering = weir_strings_of(layout, type_code, field_code);
    numbering->numbers = weir_grow(numbering->numbers, &numbering->capacity, numbering->count + 2,
                                   sizeof *numbering->numbers);
    const char *shared = weir_shared_text(place, body.at, length);
    numbering->numbers[++numbering->count] =
        (uint32_t)(shared != NULL ? weir_intern_in_place(shared, length)
                                  : weir_intern_bytes(body.at, length));
    return numbering->count <= WEIR_MAX_STRINGS + 1;
}

static bool take_name(reader *frames, weir_cursor body) {
    weir_packing *layout = &frames->layout;
    const size_t length = (size_t)(body.end - body.at);
    const unsigned key = weir_key_named(body.at, length);
    if (layout->extra_count == WEIR_MAX_EXTRA_NAMES ||
        (key != WEIR_KEY_COUNT && !weir_key_is_loose(key))) {
        return false;
    }
    layout->extras = weir_grow(layout->extras, &layout->extra_capacity, layout->extra_count + 1,
                               sizeof *layout->extras);
    layout->extras[layout->extra_count++] =
        (uint16_t)(weir_source_keeps_extras(frames->source) ? weir_extra_named(body.at, length)
                                                            : WEIR_NO_EXTRA);
    return true;
}

static bool take_block(reader *frames, weir_cursor body) {
    weir_source *source = frames->source;
    weir_block block = {.types = source->sink->types,
                        .fields = source->sink->fields,
                        .any_order = source->sink->any_order,
                        .layout = &frames->layout,
                        .counted = &source->stream,
                        .extras = &source->extras,
                        .pool = &source->batch_extras};
    if (!weir_block_read(&block, body, frames->unpacker)) {
        return false;
    }
    frames->disordered |=
        source->stream.header.sorted && (!block.ordered || block.first_start < source->last_start);
    source->last_start = block.last_start;
    weir_source_deliver(source, source->batch, block.count);
    weir_pool_clear(&source->batch_extras);
    return true;
}

static bool take_frame(reader *frames, const char *head) {
    const char *first = head + WEIR_FRAME_HEAD;
    const weir_cursor body = {first, first + weir_frame_length(head), false};
    switch (head[0]) {
    case WEIR_FRAME_RECORD:
        return take_record(frames->source, body);
    case WEIR_FRAME_STRING:
        return take_string(frames, body);
    case WEIR_FRAME_LAYOUT:
        return weir_packing_read(&frames->layout, body);
    case WEIR_FRAME_NAME:
        return take_name(frames, body);
    case WEIR_FRAME_BLOCK:
        return take_block(frames, body);
    case WEIR_FRAME_CENSUS:
        return weir_census_read(&frames->source->stream, &frames->layout,
                                frames->source->sink->types & ~frames->source->sink->dispensable,
                                body);
    default:
        return false;
    }
}

static bool at_magic(const weir_input *input) {
    return memcmp(input->next, WEIR_PACKED_MAGIC, strlen(WEIR_PACKED_MAGIC)) == 0;
}

/* Whether the layout names a type or a field that this weir lacks. */
static bool is_of_later_weir(const weir_packing *layout) {
    return memchr(layout->types, WEIR_UNKNOWN_CODE, layout->type_count) != NULL ||
           memchr(layout->fields, WEIR_UNKNOWN_CODE, layout->field_count) != NULL;
}

/* A lost string would rename every later one, so nothing after a bad frame can be trusted. */
static void give_up_at(reader *frames, uint64_t offset, bool intact) {
    weir_source *source = frames->source;
    if (intact && is_of_later_weir(&frames->layout)) {
        weir_source_fail(source, "a later weir packed this, with a type or field that this one "
                                 "lacks: have that one convert it --to ndjson");
        return;
    }
    weir_source_truncate(
        source, "byte %" PRIu64 ": the packed data is damaged, and what follows is not read",
        offset);
    source->stream.ending.damaged = true;
    weir_input_drain(&source->input);
}

static void read_frames(reader *frames, uint64_t offset) {
    weir_source *source = frames->source;
    weir_input *input = &source->input;
    while (!weir_source_stopped(source) && weir_input_need(input, WEIR_FRAME_HEAD)) {
        const size_t length = WEIR_FRAME_HEAD + (size_t)weir_frame_length(input->next);
        if (at_magic(input)) {
            weir_source_fail(source, "a second header: merge streams with `weir-sort A B`");
        } else if (length <= WEIR_INPUT_WINDOW && !weir_input_need(input, length)) {
            break;
        } else if (length > WEIR_INPUT_WINDOW || !weir_frame_is_intact(input->next)) {
            give_up_at(frames, offset, false);
            return;
        } else if (!take_frame(frames, input->next)) {
            give_up_at(frames, offset, true);
            return;
        } else {
            input->next += length;
            offset += length;
        }
    }
    if (weir_input_held(input) > 0) {
        weir_source_truncate(
            source, "byte %" PRIu64 ": the packed data stops in the middle of a frame", offset);
    }
}

void weir_read_packed(weir_source *source) {
    weir_input *input = &source->input;
    const size_t signature = strlen(WEIR_PACKED_MAGIC) + 1;
    if (!weir_input_need(input, signature) || !at_magic(input)) {
        weir_source_fail(source, "this does not start as packed events do");
        return;
    }
    const uint8_t version = (uint8_t)input->next[signature - 1];
    if (version == 0 || version > WEIR_PACKED_VERSION) {
        weir_source_fail(source, "this is packed version %d, and this weir reads up to version %d",
                         version, WEIR_PACKED_VERSION);
        return;
    }
    input->next += signature;
    source->stream.encoding = version == 1 ? WEIR_PACKED : WEIR_PACKED_2;
    reader frames = {.source = source, .unpacker = weir_unpacker_new(source->batch)};
    weir_packing_init(&frames.layout, 1); /* until a frame gives another */
    read_frames(&frames, signature);
    weir_packing_free(&frames.layout);
    free(frames.unpacker);
    /* Only the end record tells whether a filter upstream has said so already, with the line. */
    if (frames.disordered && !source->stream.ending.damaged) {
        weir_source_disorder(source);
    }
}
