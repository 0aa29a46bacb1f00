#include "tool/scan/plan/applicability.h"

#include "tool/scan/infer/records.h"
#include "tool/scan/plan/signatures.h"

static bool comment_contains(const struct scan_function *function, const char *words) {
  return contains_word(function->comment, words);
}

static bool contains_kind(const struct c_type *type, enum c_type_kind kind) {
  if (type->target) return contains_kind(type->target, kind);
  if (type->kind == TYPE_RECORD && is_plain_type(type))
    FOR_EACH(field, infer_record(type)->members) {
      if (contains_kind(field->type, kind)) return true;
    }
  return type->kind == kind;
}

static bool is_normalizer(const struct scan_function *function) {
  return comment_contains(function, "idempotent") ||
         name_contains(
             function,
             "lower upper minify normali* *trim trim* saniti* slug* clean* canon* dedup* squish "
             "squeeze collapse* "
             "simplify tidy uniq unique clamp* tolower toupper lowercase uppercase casefold") ||
         (name_contains(function, "strip") &&
          (name_contains(function, "space* whitespace ws blanks") ||
           matches_any(function->name, "*strip")));
}

static bool should_be_idempotent(const struct scan_function *function) {
  return is_normalizer(function) &&
         !name_contains(
             function, "prefix suffix quote* ext extension one first last is count len length n") &&
         !has_position(function) && is_compatible(function->output, function->input, true) &&
         (is_sequence(function->input) || !get_settings(function).count ||
          name_contains(function, "clamp*")) &&
         !(name_contains(function, "normali*") && function->input->type->kind == TYPE_INTEGER &&
           function->effects & EFFECT_DIVIDES && get_settings(function).count);
}

static bool varies_by_design(const struct scan_function *function) {
  static const char words[] =
      "rand* *rand rng prng uuid* guid now today unique nonce salt shuffle* dice roll jitter "
      "counter sequence seq serial ticket tick* uptime elapsed strtok*";
  if (function->effects & (EFFECT_RANDOM | EFFECT_CLOCK | EFFECT_SHARED_STATE)) return true;
  return function->effects & (EFFECT_STATIC_STATE | EFFECT_UNKNOWN) &&
         (!function->input || name_contains(function, words) ||
          name_contains(function, "next id seed tok token intern register") ||
          comment_contains(function,
                           "rand* *random counter successive subsequent unique running far"));
}

static bool has_observable_result(const struct scan_function *function) {
  return function->output || function->result.role == ROLE_STATUS;
}

static bool should_never_return_nan(const struct scan_function *function) {
  bool takes_real = false, takes_bytes = false,
       returns_real = contains_kind(function->result.type, TYPE_REAL);
  FOR_EACH(parameter, function->parameters) {
    const bool is_input = parameter->role == ROLE_VALUE || parameter->role == ROLE_STRING ||
                          parameter->role == ROLE_ARRAY;
    takes_real |= is_input && contains_kind(parameter->type, TYPE_REAL);
    takes_bytes |= is_input && parameter->type->target && is_byte_type(parameter->type->target);
    returns_real |=
        (!is_input || parameter->is_modified) && contains_kind(parameter->type, TYPE_REAL);
  }
  const bool is_documented =
      comment_contains(function, "nan na") && !comment_contains(function, "never no not");
  const bool may_read_nan =
      takes_bytes &&
      (function->effects & (EFFECT_LOCALE | EFFECT_UNKNOWN) ||
       name_contains(function, "parse* *decode read* *pack get load eval* *serialize from"));
  const bool has_domain =
      name_contains(function, "nan bits half sqrt log log2 log10 ln pow acos asin fmod") &&
      !name_contains(function, "safe checked");
  if (may_read_nan || is_documented || has_domain || function->effects & EFFECT_CREATES_NAN ||
      !(function->input || function->handle))
    return false;
  return takes_real ? returns_real || (is_sized_text(function->output) &&
                                       function->output->is_terminated && !takes_bytes)
                    : returns_real && function->effects & EFFECT_DIVIDES;
}

static bool should_keep_utf8(const struct scan_function *function) {
  const struct scan_parameter *input = function->input, *output = function->output;
  const bool is_about_utf8 = name_contains(function, "utf8 utf u8");
  if (!input || !output || !is_compatible(output, input, true) || !is_sequence(input) ||
      !is_byte_type(get_element(input)) || has_position(function))
    return false;
  if (name_contains(
          function,
          "*decode* dec *unescape* unquote *hex* base64 b64 *pack *compress inflate deflate "
          "*crypt* xor cipher rle from bin byte bytes raw ascii latin* cp* iso* "
          "utf16* utf32* mem* hash digest") ||
      (comment_contains(function, "ascii binary latin*") && !comment_contains(function, "utf*")))
    return false;
  return is_about_utf8 || (is_char_sequence(input) && is_sized_text(output) &&
                           (input->role == ROLE_STRING || output->is_terminated ||
                            comment_contains(function, "utf*")));
}

static bool should_ignore_time_zone(const struct scan_function *function) {
  const bool may_depend = function->effects & EFFECT_TIME_ZONE ||
                          (function->effects & EFFECT_UNKNOWN &&
                           name_contains(function, "*date* *time* day* year hour iso*"));
  return may_depend && !name_contains(function, "local* tz zone timezone dst") &&
         !(comment_contains(function, "local localtime tz") &&
           !comment_contains(function, "utc gmt regardless independent not"));
}

static bool should_ignore_locale(const struct scan_function *function) {
  return function->effects & (EFFECT_LOCALE | EFFECT_UNKNOWN) &&
         !(function->effects & EFFECT_COLLATES) && !name_contains(function, "local* l10n i18n") &&
         !(comment_contains(function, "locale* localized localised") &&
           !comment_contains(function, "regardless independent* whatever any every not never c"));
}

static bool should_keep_sign(const struct scan_function *function) {
  const struct scan_parameter *input = function->input;
  if (!input || !is_sized_text(function->output) || !function->output->is_terminated ||
      input->type->target || (input->has_range && input->min >= 0) ||
      name_contains(function, "abs* magnitude"))
    return false;
  return input->type->kind == TYPE_REAL ||
         (input->type->kind == TYPE_INTEGER && input->type->is_signed &&
          input->type->bit_count >= 32 && !input->has_range && function->effects & EFFECT_DIVIDES);
}

bool is_rule_applicable(enum scan_rule rule, const struct scan_function *function) {
  const bool is_deterministic = !(function->effects & (EFFECT_RANDOM | EFFECT_CLOCK));
  const bool has_result = has_observable_result(function);
  if (rule == RULE_ALLOCATION) return function->effects & EFFECT_ALLOCATES;
  if (function->has_stateful_argument) return rule == RULE_CRASH;
  switch (rule) {
  case RULE_CRASH: return true;
  case RULE_IDEMPOTENT: return is_deterministic && should_be_idempotent(function);
  case RULE_REPEATABLE: return has_result && !varies_by_design(function);
  case RULE_NAN: return should_never_return_nan(function);
  case RULE_UTF8: return is_deterministic && should_keep_utf8(function);
  case RULE_TIME_ZONE: return is_deterministic && has_result && should_ignore_time_zone(function);
  case RULE_LOCALE: return is_deterministic && has_result && should_ignore_locale(function);
  case RULE_SIGN: return should_keep_sign(function);
  default: return false;
  }
}
