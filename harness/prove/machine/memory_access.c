#include "prove/machine/memory_access.h"

#include "prove/symbolic/work.h"

#include <dlfcn.h>

/* A load from one of more offsets than this splits the path. */
constexpr uint64_t MAX_SELECTED_OFFSETS = 1024;
constexpr uint64_t NULL_PAGE_SIZE = 1 << 16;

struct value recover_object(struct value address) {
  const uint64_t id = ((uint64_t)address.bits - FIRST_OBJECT_ADDRESS) >> OBJECT_ADDRESS_SHIFT;
  if (!address.object && path.mode != MODE_PROOF && id < count_objects())
    address.object = (object_id)id;
  return address;
}

/* Returns the memory of this process that `address` refers to, such as a FILE, or nullptr. */
static uint8_t *find_native_memory(struct value address) {
  if (address.object && get_object(address.object)->kind == OBJECT_EXTERNAL) {
    const char *name = get_global_name(program.globals.items[address.object]);
    uint8_t *variable = path.mode == MODE_PROOF ? nullptr : dlsym(RTLD_DEFAULT, name);
    if (!variable) end_path(PATH_ABANDONED, "no definition of the variable %s", name);
    return variable + (concretize_value(address) - get_object_address(address.object));
  }
  if (address.object || path.mode == MODE_PROOF || address.bits < NULL_PAGE_SIZE) return nullptr;
  cancel_any_speculation();
  return (uint8_t *)(uintptr_t)concretize_value(address);
}

/* Returns the offset of `address` in its object. */
static struct value check_access(struct value address, uint64_t size, bool is_write) {
  require_defined(address);
  if (!address.object) end_path(PATH_FAILED, "an access through a null or invalid pointer");
  const struct memory_object *object = get_object(address.object);
  if (!object->is_live) end_path(PATH_FAILED, "an access outside the lifetime of an object");
  if (is_write && object->kind == OBJECT_CONSTANT) end_path(PATH_FAILED, "a write to a constant");
  const struct value offset =
      combine_with_constant(OP_SUB, address, get_object_address(address.object));
  if (offset.term || size > object->size || offset.bits > object->size - size)
    check_condition(size > object->size ? make_value(0, 1)
                                        : test_at_most(offset, object->size - size),
                    "an out-of-bounds access");
  return offset;
}

static void note_lasting_write(object_id id) {
  if (get_object(id)->is_user_variable)
    path.changed_global = get_global_name(program.globals.items[id]);
  else if (get_object(id)->kind >= OBJECT_HEAP)
    path.changed_global = "the memory that .setup allocates";
}

static struct memory_cell *access_cells(struct value address, uint64_t size, bool is_write) {
  if (is_write) cancel_any_speculation();
  const uint64_t offset = concretize_value(check_access(address, size, is_write));
  if (is_write && address.object < path.first_case_object) note_lasting_write(address.object);
  return get_object_cells(address.object) + offset;
}

static bool is_one_stored_value(const struct memory_cell *cells, unsigned size) {
  for (unsigned i = 0; i < size; i++)
    if (cells[i].term != cells->term || cells[i].object != cells->object || cells[i].index != i)
      return false;
  return (!cells->term || terms[cells->term].width == 8 * size) && (!cells->object || size == 8);
}

static term_id join_cell_terms(const struct memory_cell *cells, unsigned size) {
  const unsigned width = 8 * size;
  term_id joined = make_constant_term(0, width);
  for (unsigned i = 0; i < size; i++) {
    term_id byte = cells[i].term;
    byte = byte ? make_binary_term(OP_LSHR, byte,
                                   make_constant_term(8U * cells[i].index, terms[byte].width))
                : make_constant_term(cells[i].bits, 8);
    byte = resize_term(OP_ZERO_EXTEND, resize_term(OP_TRUNCATE, byte, 8), width);
    byte = make_binary_term(OP_SHL, byte, make_constant_term(8 * i, width));
    joined = make_binary_term(OP_OR, joined, byte);
  }
  return joined;
}

static struct value read_cells(const struct memory_cell *cells, unsigned size) {
  struct value value = {.width = (uint8_t)(8 * size)};
  bool has_term = false, has_address = false;
  for (unsigned i = 0; i < size; i++) {
    value.bits |= (bit_vector)cells[i].bits << 8 * i;
    value.undefined_mask |= (uint64_t)(uint8_t)~cells[i].defined_mask << 8 * (i % 8);
    has_term |= cells[i].term != 0;
    has_address |= cells[i].object != 0;
  }
  if ((has_term || has_address) && is_one_stored_value(cells, size)) {
    value.term = cells->term;
    value.object = cells->object;
    return value;
  }
  /* The bytes of an address differ between runs. */
  if (has_address) value.undefined_mask = (uint64_t)get_width_mask(value.width);
  if (has_term) value.term = make_symbolic_value(value.bits, join_cell_terms(cells, size)).term;
  if (size > 8 && value.undefined_mask) value.undefined_mask = UINT64_MAX;
  return value;
}

struct selected_load {
  const struct memory_cell *cells;
  struct value offset;
  uint64_t min, max; /* of the valid offsets */
  unsigned size, stride_bits;
};

/* Selects among the offsets that equal `first` in all but their `bit_count` low bits. */
static bool select_loaded_value(const struct selected_load *load, uint64_t first,
                                unsigned bit_count, struct value *result) {
  if (bit_count <= load->stride_bits) {
    *result = read_cells(load->cells + first, load->size);
    return true;
  }
  const unsigned bit = bit_count - 1;
  const uint64_t middle = first + (UINT64_C(1) << bit);
  if (middle > load->max) return select_loaded_value(load, first, bit, result);
  if (middle <= load->min) return select_loaded_value(load, middle, bit, result);
  struct value low, high;
  return select_loaded_value(load, first, bit, &low) &&
         select_loaded_value(load, middle, bit, &high) &&
         merge_values(
             resize_value(OP_TRUNCATE, combine_with_constant(OP_LSHR, load->offset, bit), 1), high,
             low, result);
}

static struct value load_bytes(struct value address, unsigned size) {
  const struct value offset = check_access(address, size, false);
  const struct memory_cell *cells = get_object_cells(address.object);
  if (offset.term) {
    const struct term *term = &terms[offset.term];
    const struct selected_load load = {
        .cells = cells,
        .offset = offset,
        .min = (uint64_t)term->min,
        .max = (uint64_t)GNAW_MIN(term->max, get_object(address.object)->size - size),
        .size = size,
        .stride_bits = term->trailing_zero_count};
    const uint64_t count = (load.max - load.min) >> load.stride_bits;
    struct value value;
    remaining_work -= 100 * (int64_t)GNAW_MIN(count, MAX_SELECTED_OFFSETS);
    if (count < MAX_SELECTED_OFFSETS &&
        select_loaded_value(&load, 0, get_bit_length(load.max), &value))
      return value;
  }
  return read_cells(cells + concretize_value(offset), size);
}

struct value load_value(struct value address, unsigned width) {
  const unsigned size = (width + 7) / 8;
  address = recover_object(address);
  const uint8_t *native_memory = find_native_memory(address);
  if (native_memory) {
    bit_vector bits = 0;
    memcpy(&bits, native_memory, size);
    return make_value(bits, width);
  }
  const struct value bytes = load_bytes(address, size);
  if (bytes.width == width) return bytes;
  struct value value = resize_value(OP_TRUNCATE, bytes, width);
  value.undefined_mask = bytes.object ? UINT64_MAX : bytes.undefined_mask;
  value.undefined_mask &= (uint64_t)get_width_mask(width);
  return value;
}

void store_value(struct value address, struct value value) {
  const unsigned size = (value.width + 7U) / 8;
  if (value.width % 8 != 0) {
    const uint64_t undefined_mask = value.undefined_mask;
    value = resize_value(OP_ZERO_EXTEND, value, 8 * size);
    value.undefined_mask = undefined_mask;
  }
  address = recover_object(address);
  uint8_t *native_memory = find_native_memory(address);
  if (native_memory)
    memcpy(native_memory, &(bit_vector){value.bits}, size);
  else
    write_cells(access_cells(address, size, true), value);
}

void check_readable(struct value address, uint64_t size) {
  address = recover_object(address);
  if (!find_native_memory(address)) check_access(address, size, false);
}

void move_memory(struct value destination, struct value source, uint64_t size) {
  if (size == 0) return;
  destination = recover_object(destination);
  source = recover_object(source);
  if (find_native_memory(destination) || find_native_memory(source)) {
    for (uint64_t i = 0; i < size; i++)
      store_value(offset_pointer(destination, i), load_value(offset_pointer(source, i), 8));
    return;
  }
  const struct memory_cell *cells = access_cells(source, size, false);
  memmove(access_cells(destination, size, true), cells, size * sizeof *cells);
  remaining_work -= (int64_t)size;
}

void fill_memory(struct value destination, struct value byte, uint64_t size) {
  if (size == 0) return;
  destination = recover_object(destination);
  uint8_t *native_memory = find_native_memory(destination);
  if (native_memory) {
    memset(native_memory, (uint8_t)byte.bits, size);
    return;
  }
  struct memory_cell *cells = access_cells(destination, size, true);
  write_cells(cells, byte);
  for (uint64_t i = 1; i < size; i++) cells[i] = *cells;
  remaining_work -= (int64_t)size;
}

const char *read_string(struct value address) {
  /* Most strings are names of draws, which are read in every execution. */
  static GHashTable *literals;
  if (!literals) literals = g_hash_table_new(nullptr, nullptr);
  void *key = (void *)(uintptr_t)concretize_value(address);
  if (!key) return nullptr;
  const bool is_literal = get_object(address.object)->kind == OBJECT_CONSTANT;
  const char *interned = is_literal ? g_hash_table_lookup(literals, key) : nullptr;
  if (interned) return interned;
  static GNAW_VECTOR(char) text;
  text.count = 0;
  do {
    const char byte = (char)concretize_value(load_value(offset_pointer(address, text.count), 8));
    GNAW_PUSH(&text, byte);
  } while (text.items[text.count - 1]);
  interned = g_intern_string(text.items);
  if (is_literal) g_hash_table_insert(literals, key, (char *)interned);
  return interned;
}
