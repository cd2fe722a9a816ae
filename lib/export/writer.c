#include "export/writer.h"

#include "base/json.h"
#include "base/options.h"
#include "base/program.h"
#include "codec/packed.h"
#include "export/columns.h"
#include "io/input.h"

#include <string.h>
#include <unistd.h>

enum {
    FLUSH_SIZE = 64 * 1024,
    CORES_RECORD = WEIR_MAX_LINE / 16,
    ROOMY_HEADER = WEIR_MAX_LINE / 16 * 15 /* later filters add to it, as an end record does */
};

static const weir_encoder *const encoders[] = {
    [WEIR_NDJSON] = &weir_ndjson_encoder,     [WEIR_CSV] = &weir_csv_encoder,
    [WEIR_PACKED] = &weir_packed_encoder,     [WEIR_CHROME] = &weir_chrome_encoder,
    [WEIR_PACKED_1] = &weir_packed_1_encoder, [WEIR_PACKED_2] = &weir_packed_2_encoder,
};

static struct {
    weir_sink sink;
    const char *encoding;
    bool bare;
    const weir_encoder *encoder; /* once the header is out */
    weir_buffer out, written_header;
    bool flushed, ended;
} writer;

static weir_value *sealed_header(const weir_stream *stream, weir_buffer *text) {
    weir_header header = stream->header;
    header.sealed = true;
    weir_value *record = weir_header_record(&header);
    weir_append_json(text, record);
    if (text->length > ROOMY_HEADER) {
        header.cores.count = 0; /* write_cores() gives them */
        weir_value_free(record);
        record = weir_header_record(&header);
    }
    return record;
}

static size_t json_length(const weir_value *value) {
    weir_buffer text = {0};
    weir_append_json(&text, value);
    const size_t length = text.length;
    weir_buffer_free(&text);
    return length;
}

/* The cores of a header that is too long for a line, in records of their own. */
static void write_cores(const weir_stream *stream) {
    const weir_table *cores = &stream->header.cores;
    for (size_t next = 0; next < cores->count && !writer.bare;) {
        weir_value *record = weir_value_new(WEIR_OBJECT);
        weir_value *list = weir_put_list(record, "weir_cores");
        for (size_t length = 0; length < CORES_RECORD && next < cores->count; next++) {
            weir_put_core(list, weir_table_at(cores, next));
            length += json_length(list->items[list->count - 1]);
        }
        writer.encoder->record(&writer.out, record);
        weir_value_free(record);
    }
}

static void put_fields(weir_value *record, const weir_stream *stream) {
    weir_columns_beyond columns = {0};
    weir_take_columns(&columns, stream->census.fields);
    weir_value *list = columns.count > 0 ? weir_put_list(record, "fields") : NULL;
    for (size_t i = 0; i < columns.count; i++) {
        weir_put_text(list, NULL, columns.fields[i].name);
    }
}

static int encoding_for(const weir_stream *stream) {
    return writer.encoding != NULL ? weir_choice_index(WEIR_ENCODING_NAMES, writer.encoding)
                                   : (int)stream->encoding;
}

static void begin(weir_stream *stream) {
    if (writer.encoder != NULL) {
        return;
    }
    const int encoding = encoding_for(stream);
    if ((encoding == WEIR_PACKED || encoding > WEIR_CHROME) && isatty(STDOUT_FILENO)) {
        weir_usage_error("packed events are binary: redirect them, or pass --to ndjson");
    }
    writer.encoder = encoders[encoding];
    weir_value *record = sealed_header(stream, &writer.written_header);
    if (stream->census.fields_settled && encoding != WEIR_PACKED_1) {
        put_fields(record, stream);
    }
    if (stream->census.whole && encoding == WEIR_PACKED_2) {
        weir_contents_put(record,
                          (weir_contents){weir_stream_types(stream), stream->census.fields});
    }
    if (json_length(record) > WEIR_MAX_LINE - strlen("# \n")) {
        weir_die("the header is over the limit of 1 MiB");
    }
    writer.encoder->begin(&writer.out, stream, writer.bare ? NULL : record);
    weir_value_free(record);
    if (writer.written_header.length > ROOMY_HEADER) {
        write_cores(stream);
    }
}

static void flush(void) {
    writer.flushed |= writer.out.length > 0;
    weir_buffer_flush(&writer.out);
}

static void write_events(weir_sink *sink, weir_stream *stream, const weir_event *events,
                         size_t count) {
    (void)sink;
    begin(stream);
    writer.encoder->events(&writer.out, events, count);
    if (writer.out.length >= FLUSH_SIZE) {
        flush();
    }
}

static void write_pending(weir_sink *sink, weir_stream *stream) {
    (void)sink;
    (void)stream;
    flush();
}

static void write_end(weir_sink *sink, weir_stream *stream) {
    begin(stream);
    weir_value *record = weir_ending_record(&stream->ending);
    weir_buffer text = {0};
    weir_value *header = sealed_header(stream, &text);
    if (strcmp(text.data, writer.written_header.data) != 0) {
        weir_put_copy(record, "header", header);
        if (text.length > ROOMY_HEADER) {
            write_cores(stream);
        }
    }
    writer.encoder->end(&writer.out, stream,
                        writer.bare && stream->ending.error == NULL ? NULL : record);
    write_pending(sink, stream);
    writer.ended = true;
    weir_value_free(header);
    weir_value_free(record);
    weir_buffer_free(&text);
}

/* What is still held may stop in the middle of an event, so it is dropped. */
static void write_failure(const char *cause) {
    if (writer.ended || isatty(STDOUT_FILENO)) {
        return;
    }
    weir_buffer_free(&writer.out);
    weir_buffer error = {0};
    weir_appendf(&error, "%s failed: %s", weir_program_name(), cause);
    weir_value *record = weir_ending_record(&(weir_ending){.error = error.data});
    (writer.flushed ? writer.encoder : &weir_ndjson_encoder)->record(&writer.out, record);
    const bool written = weir_write_all(STDOUT_FILENO, writer.out.data, writer.out.length);
    (void)written; /* the output itself may be what failed, and the cause has been told */
    weir_value_free(record);
    weir_buffer_free(&error);
}

void weir_promise_a_stream(void) {
    weir_on_failure(write_failure);
}

weir_sink *weir_writer(const char *encoding, bool bare) {
    writer.sink = (weir_sink){.types = WEIR_EVERY_TYPE,
                              .fields = WEIR_EVERY_FIELD,
                              .events = write_events,
                              .idle = write_pending,
                              .end = write_end};
    writer.encoding = encoding;
    writer.bare = bare;
    return &writer.sink;
}

static bool takes_frames(const weir_stream *stream) {
    return encoding_for(stream) == WEIR_PACKED_2;
}

static void write_frames(weir_stream *stream, const char *bytes, size_t length) {
    begin(stream);
    weir_append(&writer.out, bytes, length);
    flush();
}

weir_sort_stage weir_sort_for_writer(size_t memory) {
    weir_sort_stage stage = weir_sort_before(&writer.sink, memory);
    stage.takes_frames = takes_frames;
    stage.take_frames = write_frames;
    return stage;
}
