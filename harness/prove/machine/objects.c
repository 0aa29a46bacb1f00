#include "prove/machine/objects.h"

#include "prove/symbolic/work.h"

#include <stdlib.h>

constexpr uint64_t MAX_LIVE_SIZE = 64 << 20;
constexpr size_t MAX_OBJECTS = 1 << 22;

static GNAW_VECTOR(struct memory_object) objects;
static GNAW_VECTOR(object_id) used_globals;
static uint64_t live_size;

static struct memory_object describe_global(LLVMValueRef global) {
  if (LLVMIsAFunction(global))
    return (struct memory_object){.size = 1, .alignment = 1, .kind = OBJECT_FUNCTION};
  if (LLVMIsDeclaration(global))
    return (struct memory_object){.alignment = 1, .kind = OBJECT_EXTERNAL, .is_live = true};
  return (struct memory_object){
      .size = LLVMABISizeOfType(program.layout, LLVMGlobalGetValueType(global)),
      .alignment = GNAW_MAX(LLVMGetAlignment(global), 1),
      .kind = LLVMIsGlobalConstant(global) ? OBJECT_CONSTANT : OBJECT_GLOBAL,
      .is_live = true,
      .is_user_variable = is_user_variable(global)};
}

void reset_objects(void) {
  if (objects.count == 0) GNAW_PUSH(&objects, (struct memory_object){});
  while (objects.count < program.globals.count) {
    const struct memory_object global = describe_global(program.globals.items[objects.count]);
    GNAW_PUSH(&objects, global);
  }
  while (objects.count > program.globals.count) free(objects.items[--objects.count].cells);
  FOR_EACH(id, used_globals) g_clear_pointer(&objects.items[*id].cells, free);
  used_globals.count = live_size = 0;
}

object_id count_objects(void) { return (object_id)objects.count; }

struct memory_object *get_object(object_id id) { return &objects.items[id]; }

void write_cells(struct memory_cell *cells, struct value value) {
  for (unsigned i = 0; i < value.width / 8U; i++) {
    const uint64_t undefined_mask =
        value.width > 64 ? -(uint64_t)(value.undefined_mask != 0) : value.undefined_mask >> 8 * i;
    cells[i] = (struct memory_cell){.term = value.term,
                                    .object = value.object,
                                    .bits = (uint8_t)(value.bits >> 8 * i),
                                    .defined_mask = (uint8_t)~undefined_mask,
                                    .index = (uint8_t)i};
  }
}

/* `cells` hold zeros. Returns false if a part of `constant` has no known value. */
static bool write_initializer(struct memory_cell *cells, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (LLVMIsNull(constant) || LLVMIsUndef(constant)) return true;
  const bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  if (!is_struct && LLVMGetTypeKind(type) != LLVMArrayTypeKind) {
    struct value value;
    if (!evaluate_constant(constant, &value) || value.width % 8 != 0) return false;
    write_cells(cells, value);
    return true;
  }
  const uint64_t count = is_struct ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength2(type);
  for (unsigned i = 0; i < count; i++) {
    const uint64_t offset = is_struct
                                ? LLVMOffsetOfElement(program.layout, type, i)
                                : i * LLVMABISizeOfType(program.layout, LLVMGetElementType(type));
    if (!write_initializer(cells + offset, LLVMGetAggregateElement(constant, i))) return false;
  }
  return true;
}

static struct memory_cell *allocate_cells(uint64_t size) {
  remaining_work -= 50 + (int64_t)size;
  return gnaw_allocate(size, sizeof(struct memory_cell));
}

struct memory_cell *get_object_cells(object_id id) {
  struct memory_object *object = &objects.items[id];
  if (object->cells) return object->cells;
  LLVMValueRef global = program.globals.items[id];
  if (object->size > MAX_LIVE_SIZE)
    end_path(PATH_ABANDONED, "the variable %s is larger than 64 MiB", get_global_name(global));
  struct memory_cell *cells = allocate_cells(object->size);
  for (uint64_t i = 0; i < object->size; i++) cells[i].defined_mask = UINT8_MAX;
  if (!write_initializer(cells, LLVMGetInitializer(global))) {
    free(cells);
    end_path(PATH_ABANDONED, "no model for the initializer of %s", get_global_name(global));
  }
  if (object->kind == OBJECT_GLOBAL) GNAW_PUSH(&used_globals, id);
  return object->cells = cells;
}

object_id allocate_object(enum object_kind kind, uint64_t size, uint64_t alignment) {
  cancel_any_speculation();
  if (size > MAX_LIVE_SIZE - live_size)
    end_path(PATH_ABANDONED, "a path allocates more than 64 MiB");
  if (objects.count == MAX_OBJECTS)
    end_path(PATH_ABANDONED, "a path creates more than %zu objects", MAX_OBJECTS);
  live_size += size;
  GNAW_PUSH(&objects, (struct memory_object){.cells = allocate_cells(size),
                                             .size = size,
                                             .alignment = (uint32_t)alignment,
                                             .kind = kind,
                                             .is_live = true,
                                             .source = path.source});
  return (object_id)objects.count - 1;
}

void release_object(object_id id) {
  cancel_any_speculation();
  struct memory_object *object = &objects.items[id];
  live_size -= object->size;
  object->is_live = false;
  g_clear_pointer(&object->cells, free);
}

static bool is_leak_candidate(object_id id, object_id first) {
  return id >= first && objects.items[id].kind == OBJECT_HEAP && objects.items[id].is_live;
}

void check_leaks(object_id first) {
  object_id candidate = first;
  while (candidate < objects.count && !is_leak_candidate(candidate, first)) candidate++;
  if (candidate == objects.count) return;
  static typeof(used_globals) pending;
  bool *is_reachable = gnaw_allocate(objects.count, sizeof(bool));
  for (object_id id = 1; id < first; id++)
    if (objects.items[id].kind != OBJECT_CONSTANT) GNAW_PUSH(&pending, id);
  while (pending.count > 0) {
    const struct memory_object *object = &objects.items[pending.items[--pending.count]];
    for (uint64_t i = 0; object->cells && i < object->size; i += 8) {
      const object_id target = object->cells[i].object;
      if (is_reachable[target] || !is_leak_candidate(target, first)) continue;
      is_reachable[target] = true;
      GNAW_PUSH(&pending, target);
    }
  }
  while (candidate < objects.count &&
         (is_reachable[candidate] || !is_leak_candidate(candidate, first)))
    candidate++;
  free(is_reachable);
  if (candidate == objects.count) return;
  path.source = objects.items[candidate].source;
  end_path(PATH_FAILED, "a memory leak");
}
