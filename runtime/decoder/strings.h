/* Decodes bytes, strings, text and files. */
#ifndef GNAW_DECODER_STRINGS_H
#define GNAW_DECODER_STRINGS_H

#include "decoder/decoder.h"

/* Returns a slice of the trace's choice bytes. */
struct gnaw_slice gnaw_decode_string(struct gnaw_decoder *decoder,
                                     const struct gnaw_constraints *constraints);

#endif
