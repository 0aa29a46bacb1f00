#include "tool/scan/plan/domains.h"

#include "tool/scan/infer/records.h"
#include "tool/scan/plan/signatures.h"

static constexpr size_t MAX_MAIN_INPUT_LENGTH = 300;
static constexpr size_t MAX_PARSED_LENGTH = 1000;
static constexpr size_t MAX_INPUT_LENGTH = 80;
static constexpr size_t MAX_ELEMENT_COUNT = 40;
static constexpr size_t MAX_NESTED_STRING_LENGTH = 40;
static constexpr size_t MAX_FILLED_BUFFER_SIZE = 4096;

/* Only RULE_CRASH draws huge and tiny reals: the other rules would report overflow and underflow.
 */
static struct value_constraints *constrain_real(enum scan_rule rule,
                                                const struct scan_parameter *parameter,
                                                const struct c_type *type) {
  const bool is_float = type->bit_count == 32;
  const char *limit = rule == RULE_ROUND_TRIP ? "100000"
                      : rule == RULE_CRASH    ? (is_float ? "FLT_MAX" : "DBL_MAX")
                                              : (is_float ? "1e6" : "1e9");
  struct value_constraints *constraints = create_constraints(VALUE_NUMBER);
  constraints->min = parameter->has_range && parameter->min > LLONG_MIN
                         ? format_text("%lld", parameter->min)
                         : format_text("-%s", limit);
  constraints->max = parameter->has_range && parameter->max < LLONG_MAX
                         ? format_text("%lld", parameter->max)
                         : limit;
  constraints->is_integral = rule == RULE_ROUND_TRIP;
  if (rule != RULE_CRASH && rule != RULE_ROUND_TRIP)
    constraints->filter_function = "scan_flush_to_zero";
  return constraints;
}

/* Returns nullptr unless `name` is that of a date or time component. */
static struct value_constraints *constrain_calendar_field(enum scan_rule rule, const char *name,
                                                          const struct c_type *type,
                                                          bool is_member) {
  static const struct {
    const char *name, *member_names, *initial;
    int min, max;
  } fields[] = {{"year", "yr", "y", 1970, 2099},
                {"month", "mon", "m", 1, 12},
                {"day", "mday", "d", 1, 28},
                {"hour", "hours hh", "h", 0, 23},
                {"minute", "min minutes sec second seconds mm ss", "", 0, 59}};
  const char *stem = copy_text(name, strcspn(name, "0123456789"));
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(fields); i++)
    if (g_str_equal(stem, fields[i].name) ||
        (rule == RULE_TIME_ZONE && matches_any(stem, fields[i].initial)) ||
        (is_member && type->bit_count <= 32 && matches_any(name, fields[i].member_names)))
      return constrain_integer(type, fields[i].min, fields[i].max);
  return nullptr;
}

static struct value_constraints *constrain_number(enum scan_rule rule,
                                                  const struct scan_parameter *parameter,
                                                  const struct c_type *type, bool is_member) {
  if (type->kind == TYPE_BOOL || type->kind == TYPE_ENUM) {
    struct value_constraints *constraints = create_constraints(VALUE_NUMBER);
    if (type->kind == TYPE_ENUM) constraints->constants = infer_record(type)->enumerators;
    return constraints;
  }
  if (type->kind == TYPE_REAL) return constrain_real(rule, parameter, type);
  if (parameter->has_range) return constrain_integer(type, parameter->min, parameter->max);
  if (rule == RULE_CRASH) return constrain_integer(type, LLONG_MIN, LLONG_MAX);
  if (type->kind == TYPE_CHAR) return constrain_integer(type, ' ', '~');
  const char *name = parameter->name + strspn(parameter->name, "_");
  struct value_constraints *calendar_field = constrain_calendar_field(rule, name, type, is_member);
  if (calendar_field) return calendar_field;
  /* The range of a member is unknown, and few formats represent every int. */
  if (is_member && rule == RULE_ROUND_TRIP && type->is_signed && type->bit_count > 16)
    return constrain_integer(
        type, contains_word(name, "x y z dx dy lat* lon* delta offset value temp*") ? -100 : 0,
        100);
  if (rule == RULE_UTF8) return constrain_integer(type, 0, 127);
  if (rule == RULE_SIGN) return constrain_integer(type, 0, 6);
  if (has_usage(parameter, USAGE_SQRT_ITERATION_COUNT))
    return constrain_integer(type, -1000000, 1000000);
  if (rule == RULE_TIME_ZONE) return constrain_integer(type, 0, INT32_MAX);
  return constrain_integer(type, LLONG_MIN, LLONG_MAX);
}

static struct value_constraints *constrain_string(size_t max_length, bool is_utf8) {
  struct value_constraints *constraints = constrain_length(VALUE_STRING, 0, max_length);
  constraints->is_utf8 = is_utf8;
  return constraints;
}

static struct value_constraints *constrain_record(enum scan_rule rule, const struct c_type *type);

static struct value_constraints *
constrain_array(enum scan_rule rule, const struct scan_parameter *array, size_t min, size_t max) {
  const struct c_type *element = get_element(array);
  const struct scan_parameter item = {
      .name = "item", .has_range = array->has_range, .min = array->min, .max = array->max};
  struct value_constraints *constraints = constrain_length(VALUE_ARRAY, min, max);
  constraints->element = element->kind == TYPE_RECORD ? constrain_record(rule, element)
                         : element->target
                             ? constrain_string(MAX_NESTED_STRING_LENGTH, rule != RULE_CRASH)
                             : constrain_number(rule, &item, element, false);
  return constraints;
}

static struct value_constraints *constrain_member(enum scan_rule rule,
                                                  const struct scan_parameter *member) {
  const struct c_type *type = member->type, *element = type->target;
  if (type->kind == TYPE_RECORD) return constrain_record(rule, type);
  if (!element) return constrain_number(rule, member, type, true);
  const bool is_pointer = type->kind == TYPE_POINTER, is_text = element->kind == TYPE_CHAR;
  if (is_pointer && !member->paired) return constrain_string(MAX_NESTED_STRING_LENGTH, true);
  const size_t max = is_pointer ? MAX_INPUT_LENGTH : type->element_count - is_text;
  if (is_text && (!is_pointer || rule != RULE_CRASH)) return constrain_string(max, is_pointer);
  if (member->paired && is_byte_type(element)) return constrain_length(VALUE_BYTES, 0, max);
  return constrain_array(rule, member, member->paired ? 0 : max, max);
}

static struct value_constraints *constrain_record(enum scan_rule rule, const struct c_type *type) {
  struct value_constraints *constraints = create_constraints(VALUE_RECORD);
  const struct scan_record *record = infer_record(type);
  FOR_EACH(member, record->members) {
    if (member->role == ROLE_LENGTH) continue;
    const struct scan_parameter *length = member->paired;
    GNAW_PUSH(&constraints->members,
              (struct member_constraints){.name = member->name,
                                          .path = member->name,
                                          .type = member->type,
                                          .value = constrain_member(rule, member),
                                          .length_path = length ? length->name : nullptr,
                                          .length_type = length ? length->type : nullptr});
  }
  return constraints;
}

struct value_constraints *constrain_value(enum scan_rule rule,
                                          const struct scan_parameter *parameter) {
  const struct c_type *type = get_element(parameter);
  return type->kind == TYPE_RECORD ? constrain_record(rule, type)
                                   : constrain_number(rule, parameter, type, false);
}

struct value_constraints *constrain_setting(scan_parameter_list members,
                                            const struct scan_parameter *member) {
  const struct c_type *type = member->type;
  if (type->kind == TYPE_POINTER && type->target->kind == TYPE_CHAR && type->target->is_const &&
      !member->paired)
    return constrain_string(MAX_NESTED_STRING_LENGTH, true);
  if (!is_number_type(type) || member->paired ||
      (member > members.items && member[-1].type->kind == TYPE_POINTER &&
       contains_word(member->name, "*len *length *size n num count")))
    return nullptr;
  if (type->kind == TYPE_BOOL || type->kind == TYPE_ENUM)
    return constrain_number(RULE_CRASH, member, type, true);
  const struct scan_parameter small = {
      .name = member->name, .has_range = true, .min = 1, .max = 64};
  return constrain_number(RULE_CRASH, &small, type, true);
}

static bool needs_utf8(const struct test_spec *spec, const struct scan_function *function,
                       const struct scan_parameter *parameter) {
  const struct scan_parameter *decoded = spec->inverse ? spec->inverse->output : nullptr;
  if (parameter->element_count) return false;
  if (spec->rule == RULE_UTF8) return true;
  if (parameter == function->input &&
      (function->needs_utf8 || (decoded && decoded->is_terminated && !decoded->written_count)))
    return true;
  return spec->rule != RULE_CRASH &&
         (parameter->is_terminated || get_element(parameter)->kind == TYPE_CHAR);
}

static size_t get_max_length(const struct test_spec *spec, const struct scan_function *function,
                             const struct scan_parameter *parameter,
                             const struct scan_parameter *length) {
  if (parameter->element_count) return parameter->element_count;
  const bool has_bytes = is_byte_type(get_element(parameter));
  const bool is_main_input =
      (spec->rule == RULE_CRASH || spec->rule == RULE_ROUND_TRIP) && parameter == function->input;
  size_t max = !has_bytes      ? MAX_ELEMENT_COUNT
               : is_main_input ? MAX_MAIN_INPUT_LENGTH
                               : MAX_INPUT_LENGTH;
  if (has_bytes && is_main_input && function->is_constructor && has_parser_name(function))
    max = MAX_PARSED_LENGTH;
  /* Long enough to overflow the function's own buffers. */
  const size_t buffer_length =
      spec->rule == RULE_CRASH && function->body ? function->body->max_buffer_length : 0;
  if (buffer_length <= (has_bytes ? MAX_FILLED_BUFFER_SIZE : MAX_MAIN_INPUT_LENGTH))
    max = GNAW_MAX(max, buffer_length + buffer_length / 8 + 2);
  if (!length) return max;
  const size_t max_bytes_per_character = needs_utf8(spec, function, parameter) ? 4 : 1;
  max = GNAW_MIN(max, get_integer_max(get_element(length)) / max_bytes_per_character);
  return length->has_range && length->max >= 0 ? GNAW_MIN(max, (size_t)length->max) : max;
}

struct value_constraints *constrain_buffer(const struct test_spec *spec,
                                           const struct scan_function *function,
                                           const struct scan_parameter *parameter,
                                           const char *shared_length) {
  const struct scan_parameter *length =
      parameter->paired && parameter->paired->role == ROLE_LENGTH ? parameter->paired : nullptr;
  const size_t max = get_max_length(spec, function, parameter, length);
  size_t min = parameter->element_count;
  if (!min && length && length->has_range) min = GNAW_MIN((size_t)GNAW_MAX(length->min, 0), max);
  const bool is_utf8 = !shared_length && needs_utf8(spec, function, parameter);
  struct value_constraints *constraints =
      is_byte_type(get_element(parameter))
          ? constrain_length(is_utf8 || parameter->is_terminated ? VALUE_STRING : VALUE_BYTES, min,
                             max)
          : constrain_array(spec->rule, parameter, min, max);
  constraints->is_utf8 = is_utf8;
  if (shared_length) constraints->min = constraints->max = shared_length;
  return constraints;
}
