#include "tool/scan/infer/ranges.h"

static void narrow_range(struct scan_parameter *parameter, long long min, long long max) {
  if (parameter->has_range) {
    min = GNAW_MAX(min, parameter->min);
    max = GNAW_MIN(max, parameter->max);
  }
  if (min > max) return;
  parameter->has_range = true;
  parameter->min = min;
  parameter->max = max;
}

static bool narrow_by_comparison(struct scan_parameter *parameter, const char *comparison,
                                 long long bound) {
  const bool is_strict = !comparison[1];
  if (*comparison == '>' && bound < LLONG_MAX)
    narrow_range(parameter, bound + is_strict, LLONG_MAX);
  if (*comparison == '<' && bound > LLONG_MIN)
    narrow_range(parameter, LLONG_MIN, bound - is_strict);
  if (*comparison == '!' && bound == 0) narrow_range(parameter, 1, LLONG_MAX);
  return parameter->has_range;
}

/* Reads the conjuncts `parameter` and `parameter > 0`, with any comparison and constant. */
static void read_asserted_range(struct scan_parameter *parameter, size_t index,
                                const struct c_node *condition) {
  const struct c_node *left = get_child(condition, 0), *right = get_child(condition, 1);
  if (is_binary(condition, "&&")) {
    read_asserted_range(parameter, index, left);
    read_asserted_range(parameter, index, right);
  } else if (condition->variable && condition->variable->index == index) {
    narrow_by_comparison(parameter, "!=", 0);
  } else if (is_binary(condition, "< <= > >= !=") && left->variable &&
             left->variable->index == index && right->kind == NODE_CONSTANT) {
    narrow_by_comparison(parameter, condition->text, right->value);
  }
}

static void read_assertions(const struct c_body *body, size_t index,
                            struct scan_parameter *parameter) {
  FOR_EACH_NODE(node, body->root) {
    if (get_assertion_failure(node)) read_asserted_range(parameter, index, node->condition);
  }
}

/* Returns the text after the first occurrence of `word`, or nullptr. */
static const char *find_word(const char *text, const char *word) {
  const size_t size = strlen(word);
  for (const char *cursor = text; (cursor = strstr(cursor, word)); cursor++) {
    const bool is_article = g_str_equal(word, "a") && cursor[1] == ' ' &&
                            g_ascii_isalpha(cursor[2]) && !g_str_has_prefix(cursor + 2, "must");
    if ((cursor == text || !g_ascii_isalnum(cursor[-1])) && !g_ascii_isalnum(cursor[size]) &&
        cursor[size] != '_' && !is_article)
      return cursor + size;
  }
  return nullptr;
}

/* Reads forms such as 1..12, 1 to 12, 1-12, [1, 12], between 1 and 12, > 0 and positive. */
static bool read_range(struct scan_parameter *parameter, const char *text) {
  static const char *const separators[] = {"..", " .. ", " to ", " and ",
                                           ", ", ",",    "-",    " through "};
  for (const char *cursor = text; *cursor; cursor++) {
    char *end;
    const size_t size = strspn(cursor, "<>!=");
    const long long first = strtoll(cursor + size, &end, 0);
    if (end == cursor + size || (!size && cursor > text && g_ascii_isalnum(cursor[-1]))) continue;
    if (size) return narrow_by_comparison(parameter, copy_text(cursor, size), first);
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(separators); i++) {
      if (!g_str_has_prefix(end, separators[i]) || !g_ascii_isdigit(end[strlen(separators[i])]))
        continue;
      narrow_range(parameter, first, strtoll(end + strlen(separators[i]), nullptr, 0));
      return parameter->has_range;
    }
  }
  if (contains_word(text, "non not never") && contains_word(text, "negative"))
    narrow_range(parameter, 0, LLONG_MAX);
  if (contains_word(text, "positive nonzero") || strstr(text, "at least 1") ||
      strstr(text, "at least one") ||
      (contains_word(text, "non not never greater") && contains_word(text, "zero 0 empty")))
    narrow_range(parameter, 1, LLONG_MAX);
  return parameter->has_range;
}

/* Reads a sentence such as "Each entry must be in the range `0` to `255`". */
static bool read_element_range(struct scan_function *function, const char *sentence) {
  if (!contains_word(sentence, "entry entries element* item* values") ||
      !contains_word(sentence, "must have has should") ||
      contains_word(sentence, "number count many least most result output returned"))
    return false;
  struct scan_parameter *array = nullptr;
  FOR_EACH(parameter, function->parameters) {
    if (is_number_array(parameter) && (!array || find_word(sentence, parameter->name)))
      array = parameter;
  }
  return array && !array->is_annotated &&
         read_range(array, join_strings(split_text(sentence, "`"), ""));
}

static void read_sentence(struct scan_function *function, const char *sentence) {
  if (read_element_range(function, sentence)) return;
  /* "The result must be..." is a postcondition. */
  const char *must = strstr(sentence, "must");
  const bool is_postcondition =
      must &&
      (contains_word(copy_text(sentence, (size_t)(must - sentence)),
                     "result output returned answer twice") ||
       contains_word(must, "return* give* yield* produce* depend* crash leak idempotent same "
                           "undo* round* preserve keep handle accept reject"));
  const bool is_precondition =
      !is_postcondition &&
      contains_word(sentence, "must undefined require* assume* precondition* pre expects");
  const bool describes_other_inputs =
      contains_word(function->comment, "if otherwise invalid outside else any when unless");
  if (contains_word(sentence, "utf*") && (is_precondition || contains_word(sentence, "valid")) &&
      !contains_word(function->name, "valid* check* is sanit* repair fix"))
    function->needs_utf8 = true;
  if (is_precondition && function->object && !function->is_constructor && !function->is_requested &&
      contains_word(sentence, "empty nonempty full") && !describes_other_inputs &&
      !contains_word(sentence, "key name string text")) {
    function->needs_element = function->handle->size_function && !contains_word(sentence, "full");
    if (!function->needs_element)
      skip_function(function, "its comment says that it may not be called in every state");
  }
  FOR_EACH(parameter, function->parameters) {
    const char *rest = find_word(sentence, parameter->name);
    if (!rest || parameter->is_annotated) continue;
    const bool is_number = is_number_type(parameter->type),
               is_input = parameter->role == ROLE_STRING || parameter->role == ROLE_ARRAY;
    if (is_number &&
        (is_precondition || (!describes_other_inputs && parameter->role == ROLE_VALUE &&
                             !(parameter->usage.flags & USAGE_BOUNDED))) &&
        read_range(parameter, rest))
      continue;
    if (parameter->role == ROLE_ARRAY && parameter->is_modified && strstr(sentence, "at least"))
      function->has_unparsed_precondition = true;
    /* The required size is not the value of the paired parameter. */
    if (is_precondition && is_buffer(parameter) && parameter->paired && strstr(rest, "at least") &&
        !find_word(rest, parameter->paired->name))
      function->has_unparsed_precondition = true;
    if (is_precondition && (parameter->role == ROLE_VALUE || is_input) &&
        !contains_word(sentence, "null nul *terminat* free* utf* hold room point* bytes"))
      function->has_unparsed_precondition = true;
  }
}

static void read_comment(struct scan_function *function) {
  for (const char *cursor = function->comment; *cursor;) {
    size_t size = 1;
    while (cursor[size] && !strchr(";@\\", cursor[size]) &&
           !(cursor[size] == '.' && cursor[size - 1] != '.' && g_ascii_isspace(cursor[size + 1])))
      size++;
    read_sentence(function, copy_text(cursor, size));
    cursor += size;
  }
}

static bool has_assertion(const struct c_body *body) {
  FOR_EACH_NODE(node, body->root) {
    if (get_assertion_failure(node)) return true;
  }
  return false;
}

static bool sets_size(const struct scan_function *function) {
  const char *name = join_strings(split_words(function->name), "");
  return matches_any(name, "*setlen *setlength *setsize *setalloc *inclen *incrlen *commit");
}

static void narrow_by_usage(struct scan_function *function, struct scan_parameter *parameter) {
  const unsigned flags = parameter->usage.flags;
  const bool has_unknown_callee = function->effects & EFFECT_UNKNOWN,
             is_checked = flags & USAGE_CHECKED;
  const bool is_amount =
      contains_word(parameter->name,
                    "*len *length *size n count cap capacity width height times") ||
      (parameter->type->typedef_name && g_str_equal(parameter->type->typedef_name, "size_t"));
  FOR_EACH(buffer, function->parameters) {
    const bool has_default_size =
        buffer->role == ROLE_STRING
            ? buffer->may_grow
            : is_buffer(buffer) && !buffer->paired && !buffer->element_count;
    const bool is_limit =
        parameter->usage.limited_pointers >> (buffer - function->parameters.items) & 1;
    if (has_default_size &&
        ((is_limit &&
          (is_amount || flags & (USAGE_ELEMENT_COUNT | USAGE_SUBSCRIPT | USAGE_MULTIPLIED))) ||
         (is_amount && (has_unknown_callee || !is_checked))))
      narrow_range(parameter, flags & USAGE_MULTIPLIED ? 1 : 0, 16);
  }
  if (parameter->type->typedef_name && g_str_equal(parameter->type->typedef_name, "time_t"))
    narrow_range(parameter, 0, 4102444800);
  if (!is_checked && contains_word(parameter->name, "base radix") && !parameter->has_range)
    narrow_range(parameter, 2, 16);
  if (matches_any(parameter->name, "c ch") && flags & USAGE_SUBSCRIPT && !is_checked)
    narrow_range(parameter, 0, 127);
  if (function->is_constructor && (is_amount || flags & (USAGE_ALLOCATES | USAGE_ELEMENT_COUNT)))
    narrow_range(parameter,
                 is_checked && !contains_word(parameter->name, "elsize elem* item*") ? 0 : 1, 64);
  if (flags & USAGE_ALLOCATES || (has_unknown_callee && is_amount)) narrow_range(parameter, 0, 256);
  if (flags & USAGE_SQRT_ITERATION_COUNT && parameter->type->bit_count > 32)
    narrow_range(parameter, -(1LL << 32), 1LL << 32);
  if (flags & USAGE_ITERATION_COUNT || (flags & USAGE_ELEMENT_COUNT && !(flags & USAGE_BOUNDED)))
    narrow_range(parameter, is_amount && !is_checked ? 0 : -1000, 1000);

  if (function->handle && !function->is_requested && !(flags & USAGE_ALLOCATES) &&
      sets_size(function) &&
      (!function->body || !(flags & USAGE_BOUNDED) || has_assertion(function->body)))
    skip_function(function, format_text("it trusts %s to be the size of what the caller wrote",
                                        parameter->name));
  const bool documents_check =
      contains_word(function->comment, "range bounds") && !function->has_unparsed_precondition;
  parameter->is_element_index =
      function->object && !function->is_constructor && !documents_check &&
      !function->is_requested &&
      (function->body ? flags & USAGE_SUBSCRIPT && !is_checked && !(flags & USAGE_ALLOCATES) &&
                            !(function->effects & EFFECT_DIVIDES)
                      : contains_word(parameter->name, "index idx i pos"));
  if (parameter->is_element_index && !function->handle->size_function)
    skip_function(function,
                  format_text("%s is an unchecked index, whose bound only the caller knows",
                              parameter->name));
}

void infer_ranges(struct scan_function *function) {
  read_comment(function);
  for (size_t i = 0; i < function->parameters.count; i++) {
    struct scan_parameter *parameter = &function->parameters.items[i];
    if (parameter->is_annotated || !is_number_type(parameter->type)) continue;
    if (function->body) read_assertions(function->body, i, parameter);
    if (parameter->role == ROLE_VALUE && parameter->type->kind == TYPE_INTEGER)
      narrow_by_usage(function, parameter);
  }
}
