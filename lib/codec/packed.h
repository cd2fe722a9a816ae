/* The packed encoding: a magic number, a version, and frames. docs/reference/stream.md gives the
 * layout. */
#ifndef WEIR_CODEC_PACKED_H
#define WEIR_CODEC_PACKED_H

#include "event/extras.h"
#include "event/stream.h"

#define WEIR_PACKED_MAGIC "\x89WEIR\r\n"

enum {
    WEIR_PACKED_VERSION = 2,
    WEIR_MAX_VARINT = 10,
    WEIR_FRAME_HEAD = 9 /* kind, length, checksum */
};

typedef enum {
    WEIR_FRAME_RECORD = 'R', /* the header, cores or end record, as JSON */
    WEIR_FRAME_LAYOUT = 'L', /* the names of the types and fields in the frames that follow */
    WEIR_FRAME_NAME = 'N',   /* of an extra field */
    WEIR_FRAME_STRING = 'S',
    WEIR_FRAME_BLOCK = 'B',
    WEIR_FRAME_CENSUS = 'C' /* in place of blocks, for a reader of none of their types */
} weir_frame_kind;

/* Strings are numbered from 1 as they are first sent. */
typedef struct {
    uint32_t *numbers; /* writing: by weir_string; reading: the weir_string, by number */
    size_t capacity, count;
} weir_numbering;

enum { WEIR_MAX_CODES = 64, WEIR_UNKNOWN_CODE = WEIR_MAX_CODES - 1 };

/* What the numbers in a stream stand for. Types and fields go by their places in these lists. */
typedef struct {
    unsigned version;
    size_t type_count, field_count;
    uint8_t types[WEIR_MAX_CODES];  /* a weir_type, or WEIR_UNKNOWN_CODE */
    uint8_t fields[WEIR_MAX_CODES]; /* a weir_field, the bit of WEIR_EXTRAS, or the same */
    weir_set held_types, held_fields;

    /* Version 1 numbers all strings together. Later ones number those of each type and field apart,
     * so that a reader stores only what it reads. */
    weir_numbering *strings;
    uint16_t *extras; /* reading: the process's own number for each name */
    size_t extra_count, extra_capacity;
} weir_packing;

void weir_packing_init(weir_packing *layout, unsigned version);
void weir_packing_free(weir_packing *layout);

static inline weir_numbering *weir_strings_of(const weir_packing *layout, size_t type_code,
                                              size_t field_code) {
    return layout->strings +
           (layout->version == 1 ? 0 : type_code * layout->field_count + field_code);
}

/* Begin a frame, append its body, then end it with what begin returned. */
size_t weir_frame_begin(weir_buffer *out, weir_frame_kind kind);
void weir_frame_end(weir_buffer *out, size_t begun);

uint32_t weir_frame_length(const char *head);
bool weir_frame_is_intact(const char *head);

/* Returns where it ends, at most WEIR_MAX_VARINT bytes on. */
static inline char *weir_put_varint(char *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *at++ = (char)(value | 0x80);
    }
    *at = (char)value;
    return at + 1;
}

void weir_append_varint(weir_buffer *out, uint64_t value);

/* Bytes being taken apart. Reading past their end gives zeros, and sets `broken`. */
typedef struct {
    const char *at, *end;
    bool broken;
} weir_cursor;

uint64_t weir_take_varint(weir_cursor *cursor);
const char *weir_take_bytes(weir_cursor *cursor, uint64_t length); /* NULL past the end */

/* A layout's frame, for a version past 1; and the layout from its body. */
void weir_packing_write(weir_buffer *out, const weir_packing *layout);
WEIR_CHECKED bool weir_packing_read(weir_packing *layout, weir_cursor body);

/* Appends 1 to WEIR_BATCH events, of types and fields that the layout holds, as blocks, each after
 * frames for its new strings and names. */
void weir_block_write(weir_buffer *out, weir_packing *layout, const weir_event *events,
                      size_t count);

typedef struct {
    weir_set types, fields; /* the rest is passed over unread */
    bool any_order;         /* events may come type by type */
    const weir_packing *layout;
    weir_stream *counted; /* whose census takes in the block */
    weir_extras_draft *extras;
    weir_pool *pool; /* for the extras */

    size_t count; /* the results */
    bool ordered;
    uint64_t first_start, last_start;
} weir_block;

/* What unpacking keeps from block to block. Release with free(). */
typedef struct weir_unpacker weir_unpacker;

/* It writes into a batch that began cleared, and that nothing else writes. */
weir_unpacker *weir_unpacker_new(weir_event *batch);

/* Unpacks a frame's body, which has WEIR_COLUMN_SLACK readable bytes after it. False if it is
 * malformed. */
WEIR_CHECKED bool weir_block_read(weir_block *block, weir_cursor body, weir_unpacker *unpacker);

typedef struct {
    weir_set types, fields;
} weir_contents;

bool weir_lists(const weir_value *list, const char *name);

/* Those that two lists name. Either list may be NULL, and other names are passed over. */
weir_contents weir_contents_named(const weir_value *types, const weir_value *fields);

/* A header's `contents`: all the types and fields of the events to come, and perhaps more. Reading
 * returns whether the record has that key. */
void weir_contents_put(weir_value *header, weir_contents contents);
WEIR_CHECKED bool weir_contents_read(const weir_value *record, weir_contents *contents);

/* Adds a block to a stream's census, without unpacking it. `held` gets its types, and the fields
 * of the stream so far. */
WEIR_CHECKED bool weir_block_survey(const weir_packing *layout, weir_cursor body,
                                    weir_stream *counted, weir_contents *held);

/* Appends a census as frames; and adds such a frame's body to a stream's census. That fails if it
 * is malformed, or stands for events of the types that may not be left out. */
void weir_census_write(weir_buffer *out, const weir_packing *layout, const weir_census *census);
WEIR_CHECKED bool weir_census_read(weir_stream *stream, const weir_packing *layout,
                                   weir_set needed_types, weir_cursor body);

#endif
