/* Converts the addresses of a stack to frames. Each address is symbolized once in a process. */
#ifndef GNAW_CRASH_SYMBOLIZER_H
#define GNAW_CRASH_SYMBOLIZER_H

#include "base/buffer.h"
#include "crash/frame_names.h"
#include "crash/source_lines.h"
#include "crash/stack.h"

/* Valid until the process ends. An address has one frame, and one more for each inlined call. */
struct gnaw_frame {
  const char *function;      /* "MODULE+0xOFFSET" unless `has_symbol` */
  const char *location;      /* "file:line" if `has_line`, and otherwise the module's base name */
  uintptr_t function_offset; /* of the address, if `has_symbol` */
  enum gnaw_frame_origin origin;
  bool has_symbol, has_line;
  /* The module has debug information, but no installed symbolizer reads its inlined calls. */
  bool may_lack_inlined_frames;
  bool is_in_executable;
};

struct gnaw_frames {
  size_t count;
  const struct gnaw_frame *items[2 * GNAW_MAX_FRAMES];
  bool starts_in_gnaw; /* as the allocation stack of a drawn buffer does */
};

/* Gets the frames of the user's code, innermost first. Equal addresses give equal pointers. */
void gnaw_get_user_frames(const struct gnaw_stack *stack, struct gnaw_frames *frames);

/* Appends the lines of `addresses`, which are in the file `path`, from the best installed
 * symbolizer. Nothing is cached. */
void gnaw_find_source_lines(const char *path, const uintptr_t *addresses, size_t count,
                            struct gnaw_source_lines *lines);

/* Compares offsets within modules, so the two processes may have loaded them differently. */
bool gnaw_are_stacks_equal(const struct gnaw_stack *a, const struct gnaw_stack *b);

/* A gnaw_address_printer, for an address in a module of this process. */
void gnaw_print_code_address(struct gnaw_byte_buffer *out, uintptr_t address);

#endif
