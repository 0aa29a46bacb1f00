#include "tool/scan/plan/inverses.h"

#include "tool/scan/plan/signatures.h"

static const char *convert_to_snake_case(const char *name) {
  return join_strings(split_words(name), "_");
}

static bool can_invert(const struct scan_function *function, const struct scan_function *inverse) {
  if (!inverse || inverse == function || inverse->skip_reason || inverse->handle ||
      !(function->is_selected || inverse->is_selected) || !inverse->input || !function->input ||
      function->has_stateful_argument || inverse->has_stateful_argument || has_position(function) ||
      has_position(inverse))
    return false;
  const bool needs_size = inverse->input->role != ROLE_STRING && inverse->input->paired;
  const bool is_sized_by_caller = inverse->output && inverse->output->role == ROLE_OUTPUT;
  if (!is_compatible(function->output, inverse->input, needs_size) ||
      !is_compatible(inverse->output, function->input, !is_sized_by_caller))
    return false;
  if (function->input->role == ROLE_ARRAY && !function->input->paired &&
      !function->input->element_count)
    return false;
  const scan_parameter_pointers settings = get_settings(function),
                                inverse_settings = get_settings(inverse);
  bool have_same_settings = settings.count == inverse_settings.count;
  for (size_t i = 0; have_same_settings && i < settings.count; i++)
    have_same_settings =
        settings.items[i]->role == inverse_settings.items[i]->role &&
        g_str_equal(settings.items[i]->type->spelling, inverse_settings.items[i]->type->spelling);
  const struct c_type *data = get_data_type(function->input);
  return have_same_settings && !(function->effects & EFFECT_ROUNDS && data->kind == TYPE_INTEGER);
}

/* For to/from and a_to_b/b_to_a, the names do not indicate which direction is lossless. */
static bool is_lossless_side(const struct scan_function *function,
                             const struct scan_function *inverse) {
  const struct scan_parameter *input = function->input, *output = function->output;
  const struct c_type *from = get_data_type(input), *to = get_data_type(output);
  if (is_sequence(output) && !is_sequence(input)) return true;
  if (is_sequence(output))
    return is_char_sequence(output) &&
           (!is_char_sequence(input) || name_contains(function, "*hex* base* b64 percent url")) &&
           !name_contains(function, "latin* utf* ascii") &&
           !(is_char_sequence(input) && name_contains(inverse, "to"));
  return !is_sequence(input) && from->kind == to->kind && from->bit_count == to->bit_count &&
         is_number_type(from) &&
         (from->kind == TYPE_REAL
              ? !name_contains(function, "db log* srgb gamma")
              : !((function->effects | inverse->effects) & (EFFECT_DIVIDES | EFFECT_UNKNOWN)) &&
                    !name_contains(inverse, "to"));
}

static bool try_pair(GHashTable *index, struct scan_function *function, const char *name,
                     bool is_directed) {
  struct scan_function *inverse = g_hash_table_lookup(index, name);
  if (!can_invert(function, inverse) || (!is_directed && !is_lossless_side(function, inverse)))
    return false;
  /* If each inverts the other, one direction is enough. */
  if (inverse->inverse != function) function->inverse = inverse;
  return true;
}

static bool try_swapped_name(GHashTable *index, struct scan_function *function, const char *name,
                             const char *middle) {
  const char *cursor = strstr(name, middle);
  for (const char *start = name; cursor && start < cursor; start += strcspn(start, "_") + 1)
    if (try_pair(index, function,
                 format_text("%.*s%s%s%.*s", (int)(start - name), name, cursor + strlen(middle),
                             middle, (int)(cursor - start), start),
                 false))
      return true;
  return false;
}

void find_inverse(GHashTable *index, struct scan_function *function) {
  static const char *const antonyms[][2] = {
      {"en", "de"},           {"format", "parse"},    {"fmt", "parse"},
      {"stringify", "parse"}, {"serialize", "parse"}, {"print", "parse"},
      {"to_string", "parse"}, {"to_str", "parse"},    {"tostring", "parse"},
      {"deflate", "inflate"}, {"write", "read"},      {"put", "get"},
      {"store", "load"},      {"dump", "load"},       {"compress", "expand"},
      {"serialise", "parse"}, {"encode", "parse"},    {"to_text", "parse"},
      {"to", "parse"},        {"to", "from"}};
  const char *name = convert_to_snake_case(function->name);
  for (const char *cursor = name; *cursor; cursor++) {
    const int prefix_length = (int)(cursor - name);
    if (try_pair(index, function, format_text("%.*sun%s", prefix_length, name, cursor), true) ||
        try_pair(index, function, format_text("%.*sde%s", prefix_length, name, cursor), true))
      return;
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(antonyms); i++)
      if (g_str_has_prefix(cursor, antonyms[i][0]) &&
          try_pair(index, function,
                   format_text("%.*s%s%s", prefix_length, name, antonyms[i][1],
                               cursor + strlen(antonyms[i][0])),
                   i + 1 < GNAW_ARRAY_LENGTH(antonyms)))
        return;
  }
  if (!try_swapped_name(index, function, name, "_to_") &&
      !try_swapped_name(index, function, name, "2"))
    try_swapped_name(index, function, name, "_from_");
}

GHashTable *create_inverse_index(scan_function_list functions) {
  GHashTable *index = create_string_table();
  FOR_EACH(function, functions)
    g_hash_table_insert(index, (char *)convert_to_snake_case((*function)->name), *function);
  return index;
}
