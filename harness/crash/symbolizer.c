#include "crash/symbolizer.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "base/text.h"
#include "crash/elf_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef GNAW_VECTOR(struct gnaw_frame) frame_list;

/* `indices` maps the key of an address to its index in `lists`, plus 1. */
static struct {
  struct gnaw_hash_map indices;
  GNAW_VECTOR(frame_list) lists;
} frame_cache;

/* What the addresses of one module share while they are symbolized. */
struct module_context {
  const char *name;
  struct gnaw_elf_file file;
  struct gnaw_source_lines source;
  bool is_executable, uses_addr2line, may_lack_inlined_frames;
};

/* A stack without recorded modules was captured by this process or a fork of it. */
static const struct gnaw_stack *ensure_modules(const struct gnaw_stack *stack,
                                               struct gnaw_stack *copy) {
  if (stack->module_count > 0) return stack;
  *copy = *stack;
  gnaw_record_modules(copy);
  return copy;
}

/* Identifies an address by its module's path and its offset in that module. */
static uint64_t get_address_key(const struct gnaw_stack *stack, uintptr_t address) {
  const struct gnaw_module *module = gnaw_find_module(stack, address);
  if (!module) return gnaw_mix_bits(address);
  const char *path = stack->paths + module->path_offset;
  return gnaw_mix_bits(gnaw_hash_bytes(path, strlen(path)) + (address - module->load_bias));
}

/* Returns whether the lines that it gets include every inlined call. */
static bool query_symbolizers(struct module_context *context, const char *path,
                              const uintptr_t *addresses, size_t count) {
  const char *const programs[] = {getenv("ASAN_SYMBOLIZER_PATH"), "llvm-symbolizer-22",
                                  "llvm-symbolizer"};
  bool prefers_addr2line = programs[0] && strstr(gnaw_get_base_name(programs[0]), "addr2line");
  for (size_t i = 0; !prefers_addr2line && i < GNAW_ARRAY_LENGTH(programs); i++)
    if (programs[i] && strstr(gnaw_get_base_name(programs[i]), "llvm-symbolizer") &&
        gnaw_query_source_lines(programs[i], path, addresses, count, false, &context->source))
      return true;
  context->uses_addr2line = true;
  /* addr2line 2.40 omits inlined calls in clang's DWARF 5, which has this section, unlike GCC's. */
  return gnaw_query_source_lines("addr2line", path, addresses, count, false, &context->source) &&
         !gnaw_has_elf_section(&context->file, ".debug_str_offsets");
}

void gnaw_find_source_lines(const char *path, const uintptr_t *addresses, size_t count,
                            struct gnaw_source_lines *lines) {
  /* The addresses are a program's arguments, whose total size is limited. */
  constexpr size_t MAX_BATCH_SIZE = 1 << 14;
  struct module_context context = {.source = *lines};
  for (size_t first = 0; first < count; first += MAX_BATCH_SIZE)
    query_symbolizers(&context, path, addresses + first, GNAW_MIN(count - first, MAX_BATCH_SIZE));
  *lines = context.source;
}

static bool is_interceptor(const char *symbol) {
  return strstr(symbol, "__interceptor_") != nullptr;
}

/* Classifies a function that has no debug information. The static functions of gnaw and of a
 * statically linked sanitizer have arbitrary names, but lie between that library's global ones. */
static enum gnaw_frame_origin classify_by_symbols(const struct gnaw_elf_symbols *symbols) {
  const char *previous = symbols->previous_global, *next = symbols->next_global;
  if (previous && next && is_interceptor(previous) && is_interceptor(next))
    return GNAW_FRAME_SYSTEM;
  enum gnaw_frame_origin origin =
      symbols->function ? gnaw_classify_symbol(symbols->function) : GNAW_FRAME_USER;
  bool is_within_gnaw = previous && next && gnaw_classify_symbol(previous) == GNAW_FRAME_GNAW &&
                        gnaw_classify_symbol(next) == GNAW_FRAME_GNAW;
  return origin == GNAW_FRAME_USER && is_within_gnaw ? GNAW_FRAME_GNAW : origin;
}

/* Completes `frame`, whose origin is set. `location` may be empty. */
static void name_frame(struct gnaw_frame *frame, const struct module_context *context,
                       const char *symbol, const char *location) {
  frame->function = frame->origin == GNAW_FRAME_USER ? gnaw_normalize_function_name(symbol)
                                                     : gnaw_duplicate_text(symbol);
  frame->has_symbol = true;
  frame->has_line = *location != '\0';
  frame->location = gnaw_duplicate_text(frame->has_line ? location : context->name);
}

static void name_inlined_frame(struct gnaw_frame *frame, const struct module_context *context,
                               const struct gnaw_source_line *line) {
  if (gnaw_is_system_source(line->function, line->location))
    frame->origin = GNAW_FRAME_SYSTEM;
  else if (gnaw_classify_symbol(line->function) == GNAW_FRAME_GNAW)
    frame->origin = GNAW_FRAME_GNAW;
  name_frame(frame, context, line->function, line->location);
}

/* Names the function that contains `address`. The symbol table is more reliable than a symbolizer:
 * addr2line names an address in a stripped function after the nearest exported one. `line` may be
 * nullptr. */
static void name_outermost_frame(struct gnaw_frame *frame, const struct module_context *context,
                                 uintptr_t address, const struct gnaw_elf_symbols *symbols,
                                 const struct gnaw_source_line *line) {
  const char *location = line ? line->location : "";
  const char *symbol = symbols->function ? symbols->function : *location ? line->function : "";
  frame->origin = *location ? gnaw_classify_symbol(symbol) : classify_by_symbols(symbols);
  if (!*symbol) {
    frame->function = gnaw_format_text("%s+0x%" PRIxPTR, context->name, address);
    frame->location = gnaw_duplicate_text(context->name);
    return;
  }
  bool is_system_source = gnaw_is_system_source(symbol, location);
  /* Without its inlined frames, a user's function appears to be in the header that it inlines. */
  bool is_misattributed =
      is_system_source && frame->may_lack_inlined_frames && !strstr(location, "compiler-rt/lib/");
  /* libFuzzer's interceptors are adjacent in the executable, and have libc's names. */
  bool is_fuzzer_interceptor = !*location && context->is_executable &&
                               gnaw_is_libc_function(symbol) && symbols->next_global &&
                               gnaw_is_libc_function(symbols->next_global);
  if ((is_system_source && !is_misattributed) || is_fuzzer_interceptor)
    frame->origin = GNAW_FRAME_SYSTEM;
  else if (frame->origin == GNAW_FRAME_SYSTEM && *location && !is_system_source &&
           gnaw_has_prefix(symbol, "_Z"))
    frame->origin = GNAW_FRAME_USER; /* the user's specialization in std, or operator new */
  name_frame(frame, context, symbol, is_misattributed ? "" : location);
}

static frame_list make_frames(const struct module_context *context, uintptr_t address) {
  const struct gnaw_source_line *lines = context->source.lines.items;
  size_t first = 0, line_count = 0;
  for (size_t i = context->source.lines.count; i-- > 0;) {
    if (lines[i].address != address) continue;
    first = i;
    line_count++;
  }
  const struct gnaw_elf_symbols symbols = gnaw_find_elf_symbols(&context->file, address);
  /* addr2line gives an inlined C++ function with internal linkage the name of its outermost caller.
   */
  bool is_misnamed = context->uses_addr2line && line_count > 1 && symbols.function &&
                     strcmp(lines[first].function, symbols.function) == 0;
  const struct gnaw_frame blank = {.may_lack_inlined_frames =
                                       context->may_lack_inlined_frames || is_misnamed,
                                   .is_in_executable = context->is_executable,
                                   .function_offset = address - symbols.function_address};
  frame_list frames = {};
  for (size_t i = first; i + 1 < first + line_count; i++) {
    if (!*lines[i].function) continue;
    struct gnaw_frame frame = blank;
    name_inlined_frame(&frame, context, &lines[i]);
    GNAW_PUSH(&frames, frame);
  }
  struct gnaw_frame frame = blank;
  name_outermost_frame(&frame, context, address, &symbols,
                       line_count ? &lines[first + line_count - 1] : nullptr);
  GNAW_PUSH(&frames, frame);
  return frames;
}

/* Adds the frames of the stack's addresses in `module` to the cache. */
static void symbolize_module(const struct gnaw_stack *stack, const struct gnaw_module *module) {
  const char *module_path = stack->paths + module->path_offset;
  if (gnaw_is_system_library(module_path)) return;
  uintptr_t offsets[GNAW_MAX_FRAMES];
  size_t count = 0;
  for (size_t i = 0; i < stack->count; i++) {
    uint64_t key = get_address_key(stack, stack->addresses[i]);
    if (gnaw_find_module(stack, stack->addresses[i]) != module ||
        gnaw_get_map_value(&frame_cache.indices, key))
      continue;
    offsets[count++] = stack->addresses[i] - module->load_bias;
    gnaw_set_map_value(&frame_cache.indices, key, frame_cache.lists.count + count);
  }
  if (count == 0) return;
  struct module_context context = {.is_executable = !*module_path};
  context.name =
      context.is_executable ? program_invocation_short_name : gnaw_get_base_name(module_path);
  char *path = context.is_executable ? gnaw_format_text("/proc/%d/exe", getpid())
                                     : gnaw_duplicate_text(module_path);
  context.file = gnaw_open_elf_file(path);
  context.may_lack_inlined_frames = !query_symbolizers(&context, path, offsets, count) &&
                                    gnaw_has_elf_section(&context.file, ".debug_info");
  for (size_t i = 0; i < count; i++)
    GNAW_PUSH(&frame_cache.lists, make_frames(&context, offsets[i]));
  gnaw_free_source_lines(&context.source);
  gnaw_close_elf_file(&context.file);
  free(path);
}

/* The frames outside the one that calls a property or its setup function are the harness's. */
static bool is_harness_entry(const struct gnaw_frame *frame) {
  return gnaw_has_prefix(frame->function, "gnaw_assert_case") ||
         strcmp(frame->function, "gnaw_init_executor") == 0;
}

/* Whether `caller` is an entry point of a sanitizer that does not call back into the user's code,
 * and `frames` are only the sanitizer's own functions, which a stripped executable does not name.
 */
static bool are_sanitizer_internals(const struct gnaw_frames *frames,
                                    const struct gnaw_frame *caller) {
  for (size_t i = 0; i < frames->count; i++)
    if (frames->items[i]->has_symbol || !frames->items[i]->is_in_executable) return false;
  const char *function = caller->function;
  return caller->origin == GNAW_FRAME_SYSTEM &&
         (strstr(function, "san_") || strstr(function, "__sanitizer_") ||
          is_interceptor(function)) &&
         !strstr(function, "qsort") && !strstr(function, "bsearch") &&
         !strstr(function, "pthread_once");
}

void gnaw_get_user_frames(const struct gnaw_stack *stack, struct gnaw_frames *frames) {
  frames->count = 0;
  frames->starts_in_gnaw = false;
  if (!gnaw_is_valid_stack(stack)) return;
  struct gnaw_stack copy;
  stack = ensure_modules(stack, &copy);
  for (size_t i = 0; i < stack->module_count; i++) symbolize_module(stack, &stack->modules[i]);
  for (size_t i = 0; i < stack->count; i++) {
    uint64_t number =
        gnaw_get_map_value(&frame_cache.indices, get_address_key(stack, stack->addresses[i]));
    const frame_list list = number ? frame_cache.lists.items[number - 1] : (frame_list){};
    for (size_t k = 0; k < list.count; k++) {
      const struct gnaw_frame *frame = &list.items[k];
      if (is_harness_entry(frame)) return;
      if (are_sanitizer_internals(frames, frame)) frames->count = 0;
      frames->starts_in_gnaw |= frames->count == 0 && frame->origin == GNAW_FRAME_GNAW;
      if (frame->origin == GNAW_FRAME_USER && frames->count < GNAW_ARRAY_LENGTH(frames->items))
        frames->items[frames->count++] = frame;
    }
  }
}

bool gnaw_are_stacks_equal(const struct gnaw_stack *a, const struct gnaw_stack *b) {
  if (a->count != b->count || !gnaw_is_valid_stack(a) || !gnaw_is_valid_stack(b)) return false;
  for (size_t i = 0; i < a->count; i++)
    if (get_address_key(a, a->addresses[i]) != get_address_key(b, b->addresses[i])) return false;
  return true;
}

void gnaw_print_code_address(struct gnaw_byte_buffer *out, uintptr_t address) {
  struct gnaw_frames frames;
  gnaw_get_user_frames(&(struct gnaw_stack){.count = 1, .addresses = {address}}, &frames);
  if (frames.count > 0)
    gnaw_append_format(out, "%s %s", frames.items[0]->function, frames.items[0]->location);
  else
    gnaw_append_text(out, "a library function");
}
