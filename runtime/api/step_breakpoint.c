#include "api/step_breakpoint.h"

#include "api/executor.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

uint64_t gnaw_breakpoint_step;

bool gnaw_decode_step_with_breakpoint(uint32_t depth, uint64_t iteration) {
  struct gnaw_decoder *decoder = gnaw_get_drawing_decoder();
  if (!decoder || !gnaw_decode_iteration(decoder, depth, iteration)) return false;
  if (iteration + 1 != gnaw_breakpoint_step) return true;
  const struct gnaw_span *spans = decoder->trace.spans, *loop = &spans[spans[decoder->span].parent];
  for (uint32_t outer = loop->parent; outer > 0; outer = spans[outer].parent)
    if (spans[outer].kind == GNAW_SPAN_REPEAT) return true;
  gnaw_enter_runtime();
  dprintf(STDERR_FILENO, "gnaw: stopped before step %" PRIu64 " of '%s' at %s\n",
          gnaw_breakpoint_step, loop->site->name, loop->site->location);
  gnaw_leave_runtime();
  raise(SIGTRAP);
  return true;
}
