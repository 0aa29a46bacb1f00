/* Recognizes the header of a case, which distinguishes case text from raw input. */
#ifndef GNAW_DECODER_CASE_HEADER_H
#define GNAW_DECODER_CASE_HEADER_H

#include "base/memory.h"

/* Returns the offset of the first byte at or after `offset` that is not a blank. Blanks include the
 * no-break and zero-width spaces of pasted text, and the byte-order marks of concatenated files. */
size_t gnaw_skip_blanks(struct gnaw_slice text, size_t offset);

/* Whether `text` continues with "# gnaw case v" at `offset`, ignoring blanks. */
bool gnaw_is_case_header(struct gnaw_slice text, size_t offset);

/* Whether `text` has a header that only comments and blanks precede. */
bool gnaw_starts_with_case_header(struct gnaw_slice text);

/* Returns the offset of the first "gnaw case vN" anywhere in `text`, or SIZE_MAX. */
size_t gnaw_find_case_header(struct gnaw_slice text);

#endif
