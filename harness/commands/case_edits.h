/* Computes the smallest edits of a stale case's text that make it match its property. All other
 * text stays as it is, including comments and values that the execution did not reach. */
#ifndef GNAW_COMMANDS_CASE_EDITS_H
#define GNAW_COMMANDS_CASE_EDITS_H

#include "api/executor.h"
#include "case_format/parse.h"
#include "system/error.h"

enum gnaw_edit_status {
  GNAW_EDIT_NONE,       /* no name or value needs an edit */
  GNAW_EDIT_RENAMED,    /* one name was replaced; execute the case again to find further edits */
  GNAW_EDIT_CLAMPED,    /* all values were moved within their bounds */
  GNAW_EDIT_IMPOSSIBLE, /* an edit would be a guess; `text` is unchanged */
};

/* Edits `text`, one well-formed case, whose lenient execution gave `trace` and `status`. `original`
 * is the parsed case before the first rename. For GNAW_EDIT_IMPOSSIBLE, `error` gets the cause. */
[[nodiscard]] enum gnaw_edit_status gnaw_edit_stale_case(struct gnaw_byte_buffer *text,
                                                         const struct gnaw_case *original,
                                                         const struct gnaw_trace *trace,
                                                         enum gnaw_execution_status status,
                                                         struct gnaw_error *error);

#endif
