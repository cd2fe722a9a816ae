/* Reads a large file's lines on every core.
 *
 * Threads take stretches of the file, and parse each as far as the fast path knows its lines. One
 * thread at a time delivers those events in order, and reads whatever is left of a stretch while
 * the others stand still. Only then is anything learned, interned or complained of, so the stream
 * is the same for any number of threads. The caller's thread delivers, unless the sink takes any.
 */
#ifndef WEIR_CODEC_FAST_CREW_H
#define WEIR_CODEC_FAST_CREW_H

#include "codec/fast/chunk.h"

/* Reads lines to the end of the input. WEIR_THREADS, or else the cores, gives the threads. */
void weir_read_lines(weir_source *source, const weir_line_reader *reader);

#endif
