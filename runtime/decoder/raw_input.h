/* Raw input, as a file or a fuzzer holds it, equals the choice bytes unless the first draw is
 * gnaw_file. Then it is that draw's content, and later draws follow in a trailer. */
#ifndef GNAW_DECODER_RAW_INPUT_H
#define GNAW_DECODER_RAW_INPUT_H

#include "trace/trace.h"

/* The size field and the magic number that end a trailer. */
constexpr size_t GNAW_TRAILER_MARK_SIZE = 12;

static inline bool gnaw_starts_with_file(const struct gnaw_trace *trace) {
  return trace->draw_count > 0 && (trace->draws[0].flags & GNAW_WHOLE_FILE);
}

/* Returns whether `raw_input` has a trailer. Without one, `later_choices` is empty. */
bool gnaw_split_raw_input(struct gnaw_slice raw_input, struct gnaw_slice *file,
                          struct gnaw_slice *later_choices);

/* Encodes the `choices` of a trace that starts with gnaw_file as raw input, and returns its size.
 * `output` holds choices.size + GNAW_TRAILER_MARK_SIZE bytes, and may alias `choices`. */
size_t gnaw_encode_file_choices(struct gnaw_slice choices, uint8_t *output);

/* Whether `raw_input` is read as a case: it starts with a header, and has no trailer. */
bool gnaw_is_case_text(struct gnaw_slice raw_input);

#endif
