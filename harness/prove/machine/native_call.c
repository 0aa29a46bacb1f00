#include "prove/machine/native_call.h"

#include "prove/machine/memory_access.h"
#include "prove/symbolic/work.h"
#include "trace/values.h"

#include <dlfcn.h>
#include <stdlib.h>

constexpr size_t MAX_INTEGER_ARGUMENTS = 12;
constexpr size_t MAX_REAL_ARGUMENTS = 8;

/* A copy keeps its address during an execution, since a library may keep a pointer to it. */
struct native_copy {
  object_id object;
  uint8_t *bytes;
  uint64_t *exported_words; /* the content before the call */
  bool is_exported;
};

static GHashTable *copies; /* by object_id */
static GNAW_VECTOR(struct native_copy *) exported_copies;

static void free_copy(void *data) {
  struct native_copy *copy = data;
  free(copy->bytes);
  free(copy->exported_words);
  free(copy);
}

/* Native code calls the function callback_functions.items[i] through trampolines[i]. */
static GNAW_VECTOR(object_id) callback_functions;
static callback_runner *interpret_callback;
static uint64_t handle_callback(size_t index, const uint64_t words[MAX_CALLBACK_ARGUMENTS]);

#define DEFINE_TRAMPOLINE(index)                                                                   \
  static uint64_t trampoline_##index(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e,   \
                                     uint64_t f) {                                                 \
    return handle_callback(index, (uint64_t[]){a, b, c, d, e, f});                                 \
  }
#define LIST_TRAMPOLINE(index) trampoline_##index,
#define FOR_EIGHT(action, prefix)                                                                  \
  action(prefix##0) action(prefix##1) action(prefix##2) action(prefix##3) action(prefix##4)        \
      action(prefix##5) action(prefix##6) action(prefix##7)
/* The indices are octal. */
#define FOR_TRAMPOLINES(action)                                                                    \
  FOR_EIGHT(action, 0) FOR_EIGHT(action, 01) FOR_EIGHT(action, 02) FOR_EIGHT(action, 03)
FOR_TRAMPOLINES(DEFINE_TRAMPOLINE)
static typeof(&trampoline_00) const trampolines[] = {FOR_TRAMPOLINES(LIST_TRAMPOLINE)};

/* Native code faults on the fictitious address of a function for which no trampoline is left. */
static uint64_t export_function(object_id function) {
  size_t index = 0;
  while (index < callback_functions.count && callback_functions.items[index] != function) index++;
  if (index == GNAW_ARRAY_LENGTH(trampolines)) return get_object_address(function);
  if (index == callback_functions.count) GNAW_PUSH(&callback_functions, function);
  return (uintptr_t)trampolines[index];
}

void reset_native_calls(callback_runner *run_callback) {
  interpret_callback = run_callback;
  callback_functions.count = 0;
  if (!copies) copies = g_hash_table_new_full(nullptr, nullptr, nullptr, free_copy);
  g_hash_table_remove_all(copies);
  exported_copies.count = 0;
}

/* Returns the bits of `value` for native code, and queues the object that it points to. */
static uint64_t export_value(struct value value) {
  const object_id id = value.object;
  if (!id) return (uint64_t)value.bits;
  const uint64_t offset = (uint64_t)value.bits - get_object_address(id);
  const struct memory_object *object = get_object(id);
  if (object->kind == OBJECT_EXTERNAL)
    return (uintptr_t)dlsym(RTLD_DEFAULT, get_global_name(program.globals.items[id])) + offset;
  if (object->kind == OBJECT_FUNCTION) return export_function(id);
  if (!object->is_live) return (uint64_t)value.bits;
  struct native_copy *copy = g_hash_table_lookup(copies, GUINT_TO_POINTER(id));
  if (!copy) {
    copy = gnaw_allocate(1, sizeof *copy);
    *copy = (struct native_copy){.object = id,
                                 .bytes = gnaw_allocate(object->size / 8 + 1, 8),
                                 .exported_words = gnaw_allocate(object->size / 8 + 1, 8)};
    g_hash_table_insert(copies, GUINT_TO_POINTER(id), copy);
  }
  if (!copy->is_exported) GNAW_PUSH(&exported_copies, copy);
  copy->is_exported = true;
  return (uintptr_t)copy->bytes + offset;
}

static void export_content(struct native_copy *copy) {
  if (!get_object(copy->object)->is_live) return;
  const struct memory_cell *cells = get_object_cells(copy->object);
  const uint64_t size = get_object(copy->object)->size;
  remaining_work -= 5 * (int64_t)size;
  for (uint64_t i = 0; i < size; i++) copy->bytes[i] = cells[i].bits;
  for (uint64_t i = 0; i + 8 <= size; i += 8)
    if (cells[i].object)
      gnaw_store64(copy->bytes + i,
                   export_value((struct value){.bits = gnaw_load64(copy->bytes + i),
                                               .object = cells[i].object}));
  memcpy(copy->exported_words, copy->bytes, size);
}

static struct value import_word(uint64_t bits) {
  for (size_t i = 0; i < callback_functions.count; i++)
    if (bits == (uintptr_t)trampolines[i]) return make_pointer(callback_functions.items[i], 0);
  FOR_EACH(copy, exported_copies) {
    const uint64_t offset = bits - (uintptr_t)(*copy)->bytes;
    if (offset <= get_object((*copy)->object)->size) return make_pointer((*copy)->object, offset);
  }
  return make_value(bits, 64);
}

/* A byte that has not changed keeps its term. */
static void import_content(struct native_copy *copy) {
  if (!get_object(copy->object)->is_live) return;
  struct memory_cell *cells = get_object_cells(copy->object);
  const uint64_t size = get_object(copy->object)->size;
  for (uint64_t offset = 0; offset < size; offset += 8) {
    const uint64_t word = gnaw_load64(copy->bytes + offset);
    if (word == copy->exported_words[offset / 8]) continue;
    const struct value value = import_word(word);
    if (offset + 8 <= size && (value.object || cells[offset].object)) {
      write_cells(cells + offset, value);
      continue;
    }
    for (uint64_t i = offset; i < GNAW_MIN(offset + 8, size); i++)
      if (copy->bytes[i] != cells[i].bits) write_cells(cells + i, make_value(copy->bytes[i], 8));
  }
}

/* The list grows while this follows pointers. */
static void export_objects(void) {
  for (size_t i = 0; i < exported_copies.count; i++) export_content(exported_copies.items[i]);
}

static uint64_t handle_callback(size_t index, const uint64_t words[MAX_CALLBACK_ARGUMENTS]) {
  struct value arguments[MAX_CALLBACK_ARGUMENTS];
  for (size_t i = 0; i < MAX_CALLBACK_ARGUMENTS; i++) arguments[i] = import_word(words[i]);
  FOR_EACH(copy, exported_copies) import_content(*copy);
  const uint64_t result =
      export_value(interpret_callback(callback_functions.items[index], arguments));
  export_objects();
  return result;
}

/* An intrinsic such as llvm.floor.f64 is the function of libm. */
static void (*find_native_function(const char *name))(void) {
  g_auto(GStrv) parts = g_strsplit(name, ".", 0);
  const bool is_intrinsic = g_strv_length(parts) == 3 && *parts[2] == 'f';
  g_autofree char *symbol =
      is_intrinsic ? g_strconcat(parts[1], g_str_equal(parts[2], "f32") ? "f" : "", nullptr)
                   : g_strdup(name);
  return __extension__(void (*)(void)) dlsym(RTLD_DEFAULT, symbol);
}

static bool is_real_type(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMDoubleTypeKind || LLVMGetTypeKind(type) == LLVMFloatTypeKind;
}

/* The System V ABI assigns the integer and the real arguments to their registers independently, and
 * a function ignores the arguments that it does not declare. */
#define CALL_AS(type, function, n, r)                                                              \
  ((type (*)(uint64_t, ...))(function))((n)[0], (n)[1], (n)[2], (n)[3], (n)[4], (n)[5], (n)[6],    \
                                        (n)[7], (n)[8], (n)[9], (n)[10], (n)[11], (r)[0], (r)[1],  \
                                        (r)[2], (r)[3], (r)[4], (r)[5], (r)[6], (r)[7])

void call_native_function(const struct instruction *instruction, const struct builtin_call *call) {
  cancel_any_speculation();
  void (*function)(void) = find_native_function(call->name);
  uint64_t integers[MAX_INTEGER_ARGUMENTS] = {};
  double reals[MAX_REAL_ARGUMENTS] = {};
  size_t integer_count = 0, real_count = 0;
  const size_t outer_copy_count = exported_copies.count;
  bool is_supported = function && instruction->result_count <= 1 && instruction->width <= 64;
  for (uint32_t i = 0; is_supported && i < instruction->list_count; i++) {
    const bool is_real = is_real_type(LLVMTypeOf(LLVMGetOperand(instruction->original, i)));
    is_supported =
        call->arguments[i].width <= 64 &&
        (is_real ? real_count < MAX_REAL_ARGUMENTS : integer_count < MAX_INTEGER_ARGUMENTS);
    if (is_supported && is_real)
      reals[real_count++] = gnaw_bits_to_double((uint64_t)call->arguments[i].bits);
    else if (is_supported)
      integers[integer_count++] = export_value(call->arguments[i]);
  }
  if (!is_supported) end_path(PATH_ABANDONED, "cannot call the function %s", call->name);
  export_objects();
  const uint64_t bits = is_real_type(LLVMTypeOf(instruction->original))
                            ? gnaw_double_to_bits(CALL_AS(double, function, integers, reals))
                            : CALL_AS(uint64_t, function, integers, reals);
  if (instruction->result_count > 0)
    *call->results =
        instruction->width == 64 ? import_word(bits) : make_value(bits, instruction->width);
  FOR_EACH(copy, exported_copies) import_content(*copy);
  while (exported_copies.count > outer_copy_count)
    exported_copies.items[--exported_copies.count]->is_exported = false;
}
