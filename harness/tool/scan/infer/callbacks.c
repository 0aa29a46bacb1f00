#include "tool/scan/infer/callbacks.h"

#include "tool/scan/infer/evidence.h"

static bool is_callback_named(const struct scan_parameter *callback, const char *patterns) {
  const char *type_name = callback->type->typedef_name;
  return is_named(callback, patterns) || (type_name && contains_word(type_name, patterns));
}

static bool is_void_pointer(const struct c_type *type) {
  return type->kind == TYPE_POINTER && type->target->kind == TYPE_VOID;
}

static bool is_definable(const struct c_signature *signature) {
  if (!signature || !is_declarable_type(signature->result)) return false;
  FOR_EACH(type, signature->parameters) {
    if (!is_declarable_type(*type) || strstr((*type)->spelling, "__va_list")) return false;
  }
  return true;
}

static const char *find_allocator(const struct scan_parameter *callback) {
  const struct c_signature *signature = callback->type->signature;
  if (!signature || !signature->parameters.count || !is_void_pointer(signature->result) ||
      !is_callback_named(callback, "*alloc*") ||
      !is_size_type(signature->parameters.items[signature->parameters.count - 1]))
    return nullptr;
  const struct c_type *first = signature->parameters.items[0];
  if (signature->parameters.count == 1) return "malloc";
  if (signature->parameters.count > 2) return nullptr;
  if (is_size_type(first)) return is_callback_named(callback, "*calloc*") ? "calloc" : nullptr;
  return is_void_pointer(first) && is_callback_named(callback, "*realloc*") ? "realloc" : nullptr;
}

/* Without an allocator beside it, or after another, such a callback releases the user's data
 * instead. */
static bool is_deallocator(scan_parameter_list siblings, const struct scan_parameter *callback) {
  const struct scan_parameter *first = nullptr;
  bool has_allocator = false;
  FOR_EACH(other, siblings) {
    const struct c_signature *signature = other->type->signature;
    has_allocator |= find_allocator(other) != nullptr;
    if (!first && signature && is_callback_named(other, "*free* dealloc* release") &&
        signature->result->kind == TYPE_VOID && signature->parameters.count == 1 &&
        is_void_pointer(signature->parameters.items[0]))
      first = other;
  }
  return has_allocator && first && g_str_equal(first->name, callback->name);
}

static bool has_key(const struct c_type *type) {
  return type->kind == TYPE_POINTER || is_number_type(type);
}

static bool is_operand_pair(const struct c_type *first, const struct c_type *second) {
  return has_key(first) && g_str_equal(first->spelling, second->spelling);
}

static bool is_counted_buffer(const struct c_type *buffer, const struct c_type *length) {
  return buffer->kind == TYPE_POINTER && is_byte_type(buffer->target) &&
         length->kind == TYPE_INTEGER && length->bit_count > 8;
}

/* Returns the index of the first two adjacent parameters that match, or the parameter count. */
static size_t find_pair(const struct c_signature *signature,
                        bool (*matches)(const struct c_type *, const struct c_type *)) {
  for (size_t i = 1; i < signature->parameters.count; i++)
    if (matches(signature->parameters.items[i - 1], signature->parameters.items[i])) return i - 1;
  return signature->parameters.count;
}

static struct callback_contract infer_data_callback(const struct scan_parameter *callback) {
  const struct c_signature *signature = callback->type->signature;
  const size_t count = signature->parameters.count, index = find_pair(signature, is_counted_buffer);
  const struct c_type *const *types = signature->parameters.items, *result = signature->result;
  const bool has_buffer = index < count;
  /* The size of a buffer may be a product, as for fread. */
  const bool has_second_size = index + 2 < count && is_size_type(types[index + 2]);
  if (result->kind == TYPE_INTEGER &&
      is_callback_named(callback, "*read reader *getc getchar getbyte fill refill input source")) {
    if (has_buffer && !has_second_size && !types[index]->target->is_const)
      return (struct callback_contract){.kind = CALLBACK_READER, .index = index};
    return (struct callback_contract){
        .kind = count <= 1 && result->is_signed ? CALLBACK_BYTE_READER : CALLBACK_UNSUPPORTED};
  }
  const bool is_writer = is_callback_named(callback, "*write writer put* output sink emit dump*");
  if (!has_buffer || has_second_size || !types[index]->target->is_const ||
      !(is_writer || (is_size_type(types[index + 1]) && !is_void_pointer(types[index]))))
    return (struct callback_contract){.kind = CALLBACK_VISITOR, .index = count};
  return (struct callback_contract){.kind = is_writer && is_size_type(result) ? CALLBACK_WRITER
                                                                              : CALLBACK_VISITOR,
                                    .index = index};
}

struct callback_contract infer_callback(scan_parameter_list siblings,
                                        const struct scan_parameter *callback) {
  const struct c_signature *signature = callback->type->signature;
  if (!is_definable(signature)) return (struct callback_contract){};
  const char *libc = is_deallocator(siblings, callback) ? "free" : find_allocator(callback);
  if (libc) return (struct callback_contract){.kind = CALLBACK_LIBC, .text = libc};
  const size_t count = signature->parameters.count;
  const struct c_type *const *types = signature->parameters.items, *result = signature->result;
  if (result->kind == TYPE_POINTER && count && types[0]->kind == TYPE_POINTER &&
      is_callback_named(callback, "copy *dup clone"))
    return (struct callback_contract){.kind = CALLBACK_COPY};
  if (result->kind > TYPE_REAL) return (struct callback_contract){};

  const size_t pair = find_pair(signature, is_operand_pair);
  const bool is_like_qsort =
      count == 2 && pair == 0 && is_void_pointer(types[0]) && types[0]->target->is_const;
  if (is_integer_like(result) && pair < count &&
      (is_like_qsort || is_callback_named(callback, "*cmp comp compar* less* eq *equal* order"))) {
    const bool is_equality = is_callback_named(callback, "eq *equal* match* same");
    const char *predicate = is_callback_named(callback, "less*")       ? "<"
                            : is_equality || result->kind == TYPE_BOOL ? "=="
                                                                       : nullptr;
    return (struct callback_contract){CALLBACK_COMPARISON, pair, predicate};
  }
  if (is_integer_like(result) && count && is_callback_named(callback, "*hash*"))
    return (struct callback_contract){.kind =
                                          has_key(types[0]) ? CALLBACK_HASH : CALLBACK_UNSUPPORTED};
  return infer_data_callback(callback);
}
