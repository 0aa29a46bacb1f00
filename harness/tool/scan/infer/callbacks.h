/* Infers the contract that a callback must keep, from its name and signature. */
#ifndef GNAW_TOOL_SCAN_INFER_CALLBACKS_H
#define GNAW_TOOL_SCAN_INFER_CALLBACKS_H

#include "tool/scan/infer/library.h"

enum callback_kind {
  CALLBACK_UNSUPPORTED,
  CALLBACK_LIBC,        /* malloc, realloc or free */
  CALLBACK_COMPARISON,  /* of the parameter at `index` with the next */
  CALLBACK_HASH,        /* of the parameter at `index` */
  CALLBACK_COPY,        /* returns the parameter at `index` */
  CALLBACK_READER,      /* fills the buffer at `index`, and returns the byte count */
  CALLBACK_BYTE_READER, /* returns a byte, or -1 */
  CALLBACK_WRITER,      /* reads the buffer at `index`, and returns its length */
  CALLBACK_VISITOR,     /* reads the buffer at `index` if there is one, and returns 0 or 1 */
};

struct callback_contract {
  enum callback_kind kind;
  size_t index;     /* the parameter count if there is no such parameter */
  const char *text; /* the libc function, or the operator of a predicate; otherwise nullptr */
};

/* `siblings` are the parameters or the members among which `callback` is declared. */
struct callback_contract infer_callback(scan_parameter_list siblings,
                                        const struct scan_parameter *callback);

#endif
