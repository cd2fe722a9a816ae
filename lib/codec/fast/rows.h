/* The loops that NDJSON and CSV share. Each scanner includes this after its own snip(), stored(),
 * snippets_equal(), starts_with(), hash_of(), scan_text(), newlines_in(), and these:
 *
 *   distance_to(text, byte)   at most WEIR_SNIPPET_BYTES
 *   lowest_bit(bits)          its place; at most 64 if there is none
 *   try_numeral(text, optional, &digits, &length)
 *                             finds a count's digits; false leaves the text to word_scan_count()
 *   join_two(digits, &a, &b)  the values of two adjacent numerals
 *
 * A column is read by a "quick" loop that calls nothing, so that its constants stay in registers.
 * It stops at a row that is not plain; the general code takes that one, and the loop goes on. */
#ifndef WEIR_CODEC_FAST_ROWS_H
#define WEIR_CODEC_FAST_ROWS_H

/* Fills in the starts of up to `wanted` lines and of the one after them; returns how many. */
static size_t find_lines(const char **starts, const char *text, size_t length, size_t wanted) {
    const char **found = starts + 1;
    const char *const *enough = starts + wanted;
    starts[0] = text;
    for (const char *at = text + 1; at <= text + length && found <= enough; at += 64) {
        uint64_t newlines = newlines_in(at - 1);
        /* Two are taken, there or not, since the exit from a loop would be mispredicted. */
        const char *volatile *next = found; /* or GCC joins the two stores, at twice the cost */
        found += __builtin_popcountll(newlines);
        do {
            *next++ = at + lowest_bit(newlines);
            newlines &= newlines - 1;
            *next++ = at + lowest_bit(newlines);
            newlines &= newlines - 1;
        } while (WEIR_UNLIKELY(newlines != 0));
    }
    size_t count = weir_min((size_t)(found - starts) - 1, wanted);
    while (starts[count] > text + length) {
        count--;
    }
    return count;
}

/* Finds the lines, and clears an event for each. */
static void begin_chunk(weir_chunk *chunk) {
    const size_t count = find_lines(chunk->starts, chunk->aim.text, chunk->aim.length,
                                    weir_min(chunk->aim.room, WEIR_CHUNK));
    weir_event *events = chunk->aim.events;
    for (size_t i = 0; i < count; i++) {
        weir_event_clear(&events[i]);
        chunk->rows[i] = (weir_row){chunk->starts[i], &events[i]};
    }
    chunk->count = count;
    chunk->events = events;
    chunk->accepted_count = 0;
    chunk->marked = false;
}

/* Stores the numerals of rows. Finding and joining are two loops because each is a long chain of
 * dependent steps, and the processor overlaps more rows when the chains are short. */
WEIR_INLINE void store_counts(const weir_row *rows, numeral *digits, size_t count, unsigned field) {
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
        join_two(&digits[i], &rows[i].event->word[field], &rows[i + 1].event->word[field]);
    }
    if (i < count) {
        digits[i + 1] = digits[i];
        join_two(&digits[i], &rows[i].event->word[field], &rows[i].event->word[field]);
    }
}

WEIR_INLINE void store_spelling(const weir_spelling *found, weir_event *event, unsigned field,
                                bool is_type) {
    if (is_type) {
        event->type = found->type;
        weir_prefetch_event(event, WEIR_CHUNK, true); /* the next chunk's */
    }
    if (!is_type || WEIR_UNLIKELY(found->present)) {
        event->word[field] = found->string;
        event->present |= (weir_set)found->present << field;
    }
}

/* Stores the text before `stop` if it has been spelled before, which also proves it plain. */
WEIR_INLINE bool try_spelling(const weir_spellings *table, const char *text, char stop,
                              size_t *length, weir_event *event, unsigned field, bool is_type) {
    *length = distance_to(text, stop);
    const snippet key = snip(text, *length);
    const weir_spelling *found = &table->slots[WEIR_SPELLING_HOME(hash_of(key))];
    if (WEIR_UNLIKELY(!snippets_equal(key, stored(&found->text)) || found->size != *length + 1)) {
        return false;
    }
    store_spelling(found, event, field, is_type);
    return true;
}

/* Stores a text that has no NUL in an event's field, or as its type.
 * False if it is too long, padded, or a blank type. */
static bool spell(weir_spellings *table, weir_deferred *deferred, const char *text, size_t length,
                  weir_event *event, unsigned field) {
    const weir_spelling *found = deferred != NULL ? weir_spelling_known(table, text, length)
                                                  : weir_spell(table, text, length);
    if (found != NULL) {
        store_spelling(found, event, field, table->of_types);
    } else if (deferred != NULL && deferred->count < WEIR_MAX_DEFERRED &&
               weir_spells_itself(table, text, length)) {
        deferred->texts[deferred->count++] =
            (weir_deferred_text){event, text, (uint32_t)length, field};
        return true;
    }
    return found != NULL;
}

#endif
