#include "tool/scan/infer/annotations.h"

#include "tool/scan/infer/records.h"
#include "tool/scan/infer/rules.h"
#include "tool/support/annotation_reader.h"

static const char *const role_names[] = {
    [ROLE_UNKNOWN] = "",      [ROLE_VALUE] = "value",     [ROLE_STRING] = "string",
    [ROLE_ARRAY] = "array",   [ROLE_OUTPUT] = "output",   [ROLE_LENGTH] = "length",
    [ROLE_END] = "end",       [ROLE_WITHIN] = "within",   [ROLE_CAPACITY] = "capacity",
    [ROLE_OUT] = "out",       [ROLE_NULL] = "null",       [ROLE_HANDLE] = "handle",
    [ROLE_STATUS] = "status", [ROLE_IGNORED] = "ignored", [ROLE_CALLBACK] = "callback",
    [ROLE_STREAM] = "stream", [ROLE_CURSOR] = "cursor",   [ROLE_SETTINGS] = "settings"};

static struct scan_parameter *find_parameter(const struct annotation_line *line,
                                             struct scan_function *function, const char *name) {
  if (g_str_equal(name, "return")) return &function->result;
  FOR_EACH(parameter, function->parameters) {
    if (g_str_equal(parameter->name, name)) return parameter;
  }
  reject_word(line, "the function has no parameter", name);
}

static bool is_valid_role(const struct scan_parameter *parameter, enum scan_role role,
                          bool is_result) {
  const struct c_type *target = parameter->type->target;
  const bool has_elements = target && (is_plain_type(target) || target->kind == TYPE_VOID);
  switch (role) {
  case ROLE_VALUE: return is_plain_type(is_result ? parameter->type : get_element(parameter));
  case ROLE_STRING: return target && is_byte_type(target);
  case ROLE_ARRAY:
    return has_elements || (!is_result && target && target->kind == TYPE_POINTER &&
                            target->target->kind == TYPE_CHAR);
  case ROLE_OUTPUT:
    return !is_result &&
           (has_elements || (target && (target->kind == TYPE_POINTER ||
                                        (target->record && target->record->is_complete))));
  case ROLE_OUT: return target && !is_result && target->kind != TYPE_VOID;
  case ROLE_NULL: return target && !is_result;
  case ROLE_WITHIN: return !is_result && parameter->type->kind == TYPE_INTEGER;
  case ROLE_STATUS:
    return is_result && parameter->type->kind != TYPE_VOID && parameter->type->kind != TYPE_RECORD;
  case ROLE_LENGTH: return is_result && parameter->type->kind == TYPE_INTEGER;
  default: return is_result && role == ROLE_IGNORED;
  }
}

static void apply_size(struct annotation_line *line, struct scan_function *function,
                       struct scan_parameter *parameter, const char *word) {
  if (*word >= '0' && *word <= '9') {
    parameter->element_count = (size_t)parse_annotation_integer(line, word);
    if (parameter->element_count < 1 || parameter->element_count > 4096)
      reject_word(line, "a size is from 1 to 4096, not", word);
    return;
  }
  struct scan_parameter *number = find_parameter(line, function, word);
  const struct c_type *target = number->type->target, *element = get_element(parameter);
  const bool is_end = target && target->kind == element->kind &&
                      target->bit_count == element->bit_count &&
                      (is_byte_type(element) || target->kind != TYPE_INTEGER || target->is_const);
  if (number == parameter || number == &function->result ||
      (!is_end && get_element(number)->kind != TYPE_INTEGER))
    reject_word(line, "no size can be given by", word);
  parameter->paired = number;
  if (!number->paired) number->paired = parameter;
  number->is_annotated = true;
  number->role = is_end ? ROLE_END : parameter->role == ROLE_ARRAY ? ROLE_LENGTH : ROLE_CAPACITY;
  if (number->type->target && !is_end) parameter->written_count = number;
}

static void apply_detail(struct annotation_line *line, struct scan_function *function,
                         struct scan_parameter *parameter, const char *word) {
  const bool is_result = parameter == &function->result;
  if (g_str_equal(word, "without") && parameter->role == ROLE_VALUE &&
      is_integer_like(parameter->type)) {
    parameter->cleared_bits = parse_annotation_integer(line, take_word(line));
  } else if (g_str_equal(word, "from") &&
             (parameter->role == ROLE_VALUE || is_number_array(parameter))) {
    parameter->has_range = true;
    take_range(line, &parameter->min, &parameter->max);
  } else if (g_str_equal(word, "size") && is_buffer(parameter) && !is_result) {
    apply_size(line, function, parameter, take_word(line));
  } else if (g_str_equal(word, "count") && parameter->type->target) {
    parameter->written_count = find_parameter(line, function, take_word(line));
    if (get_element(parameter->written_count)->kind != TYPE_INTEGER)
      reject_word(line, "no count can be given by", parameter->written_count->name);
  } else if (g_str_equal(word, "freed-by") && parameter->type->target &&
             (is_result || parameter->type->target->target)) {
    parameter->free_function = take_word(line);
  } else if (g_str_equal(word, "if") && parameter->role == ROLE_STATUS) {
    const char *comparison = take_word(line);
    if (!matches_any(comparison, "== != < <= > >="))
      reject_word(line, "expected a comparison, not", comparison);
    function->success_condition = format_text(" %s %s", comparison, take_word(line));
  } else if (g_str_equal(word, "terminated") && parameter->type->target) {
    parameter->is_terminated = true;
  } else if (g_str_equal(word, "changed") && parameter->type->target) {
    parameter->is_modified = true;
  } else if (g_str_equal(word, "roomy") && parameter->role == ROLE_STRING) {
    parameter->may_grow = true;
  } else {
    reject_word(line, "this role does not take", word);
  }
}

static void annotate_parameter(struct annotation_line *line, struct scan_function *function,
                               struct scan_parameter *parameter) {
  const char *word = take_word(line);
  enum scan_role role = ROLE_VALUE;
  while (role < ROLE_IGNORED && !g_str_equal(word, role_names[role])) role++;
  if (!g_str_equal(word, role_names[role])) reject_word(line, "there is no role", word);
  if (!is_valid_role(parameter, role, parameter == &function->result))
    reject_word(line, format_text("the type %s cannot have the role", parameter->type->spelling),
                word);
  parameter->role = role;
  parameter->is_annotated = true;
  parameter->is_terminated = role == ROLE_STRING;
  if (role == ROLE_WITHIN) parameter->paired = find_parameter(line, function, take_word(line));
  if (role == ROLE_WITHIN &&
      (!parameter->paired->type->target || parameter->paired == &function->result))
    reject_word(line, "expected a string or an array, not", parameter->paired->name);
  while (has_more_words(line)) apply_detail(line, function, parameter, take_word(line));
  if (role == ROLE_ARRAY && parameter == &function->result && !parameter->written_count)
    reject_word(line, "a returned array needs", "count");
}

static void annotate_function(struct annotation_line *line, struct scan_function *function) {
  const char *word = take_word(line);
  if (g_str_equal(word, "skip"))
    exclude_function(function, "the corrections say so");
  else if (g_str_equal(word, "scan"))
    function->is_requested = true;
  else if (!g_str_equal(word, "allow"))
    reject_word(line, "expected skip, scan or allow, not", word);
  while (g_str_equal(word, "allow") && (line->next_index == 2 || has_more_words(line))) {
    const char *name = take_word(line);
    if (find_rule(name) == RULE_COUNT) reject_word(line, "there is no rule", name);
    function->allowed_rules |= 1U << find_rule(name);
  }
  if (has_more_words(line)) reject_word(line, "nothing may follow", word);
}

void apply_annotations(struct scan_library *library, const char *path) {
  const annotation_lines lines = read_annotation_lines(path);
  FOR_EACH(line, lines) {
    struct scan_function *function = find_function(library, line->subject);
    if (!function) reject_word(line, "the headers declare no function", line->subject);
    if (line->member)
      annotate_parameter(line, function, find_parameter(line, function, line->member));
    else
      annotate_function(line, function);
  }
}

static const char *format_parameter_contract(const struct scan_function *function,
                                             const struct scan_parameter *parameter) {
  GString *text = g_string_new("");
  const bool is_correctable = (parameter->role < ROLE_HANDLE || parameter->role > ROLE_SETTINGS) &&
                              !parameter->is_element_index;
  g_string_append_printf(text, "%s%s.%s: %s", is_correctable ? "" : "# ", function->name,
                         parameter->name, role_names[parameter->role]);
  if (parameter->role == ROLE_WITHIN) g_string_append_printf(text, " %s", parameter->paired->name);
  static const char *const access_names[] = {"", ", a member of the main object",
                                             ", which it may keep or free", ", which it gives"};
  g_string_append(text, access_names[parameter->access]);
  if (parameter->is_element_index)
    return format_text("%s below %s", text->str, function->handle->size_function->name);
  if (parameter->cleared_bits)
    g_string_append_printf(text, " without %lld", parameter->cleared_bits);
  if ((parameter->role == ROLE_VALUE || parameter->role == ROLE_ARRAY) && parameter->has_range)
    g_string_append_printf(text, " from %lld to %lld",
                           get_element(parameter)->is_signed ? parameter->min
                                                             : GNAW_MAX(parameter->min, 0),
                           parameter->max);
  if (is_buffer(parameter) && parameter->paired)
    g_string_append_printf(text, " size %s", parameter->paired->name);
  if (parameter->element_count) g_string_append_printf(text, " size %zu", parameter->element_count);
  if (parameter->written_count && parameter->written_count != parameter->paired)
    g_string_append_printf(text, " count %s", parameter->written_count->name);
  if (parameter->is_terminated && parameter->role != ROLE_STRING)
    g_string_append(text, " terminated");
  if (parameter->is_modified) g_string_append(text, " changed");
  if (parameter->may_grow) g_string_append(text, " roomy");
  if (parameter->free_function)
    g_string_append_printf(text, " freed-by %s", parameter->free_function);
  if (parameter->role == ROLE_STATUS && function->success_condition)
    g_string_append_printf(text, " if%s",
                           *function->success_condition ? function->success_condition : " != 0");
  return finish_text(text);
}

string_list format_contract(const struct scan_function *function) {
  string_list lines = {};
  FOR_EACH(parameter, function->parameters) {
    if (parameter->role != ROLE_LENGTH && parameter->role != ROLE_CAPACITY &&
        parameter->role != ROLE_END)
      GNAW_PUSH(&lines, format_parameter_contract(function, parameter));
  }
  if (function->result.type->kind != TYPE_VOID)
    GNAW_PUSH(&lines, format_parameter_contract(function, &function->result));
  return lines;
}
