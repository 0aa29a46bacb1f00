/* GNAW_SAME_ANSWER: records the answers of a block's first run, and compares those of later runs.
 */
#include "api/extension.h"
#include "base/value_syntax.h"
#include "checks/environment.h"
#include "checks/failure.h"

#include <float.h>
#include <string.h>

enum answer_kind { ANSWER_BYTES, ANSWER_NUMBER, ANSWER_TEXT, ANSWER_WRITTEN };

struct recorded_answer {
  struct recorded_answer *next;
  enum answer_kind kind;
  bool is_null;
  size_t size;
  uint8_t data[];
};

struct answer_block {
  const char *location; /* nullptr outside a block */
  enum gnaw_surroundings variation;
  size_t run_count; /* including the current run */
  struct recorded_answer *first, **next;
  struct gnaw_setting_override time_zone, locale;
  bool has_cleanup;
};

/* The first two runs of every variation have the same zone and locale, so that nondeterminism is
 * not attributed to either. */
static const struct {
  size_t run_count;
  const char *condition;
} answer_variations[] = {
    [GNAW_EVERY_TIME] = {2, "the same call gives the same answer"},
    [GNAW_EVERY_ZONE] = {GNAW_RULE_ZONE_COUNT + 1, "the answer is the same in every time zone"},
    [GNAW_EVERY_LOCALE] = {3, "the answer is the same in every locale"},
};

/* The x87 format has 10 significant bytes, and then padding. */
constexpr size_t LONG_DOUBLE_VALUE_SIZE = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double);

/* Returns nullptr except on the case's thread. */
static struct answer_block *get_answer_block(void) {
  return gnaw_get_case_state(answer_variations, sizeof(struct answer_block));
}

static void end_answer_block(struct answer_block *block) {
  gnaw_restore_time_zone(&block->time_zone);
  gnaw_restore_locale(&block->locale);
  block->location = nullptr;
}

bool gnaw_begin_answers_(const char *location, enum gnaw_surroundings variation) {
  struct answer_block *block = get_answer_block();
  if (!block || (size_t)variation >= GNAW_ARRAY_LENGTH(answer_variations))
    gnaw_raise_usage_error(location, nullptr,
                           "GNAW_SAME_ANSWER needs a property's thread and a GNAW_EVERY_ value");
  end_answer_block(block);
  if (!block->has_cleanup) GNAW_DEFER(end_answer_block, block);
  *block = (struct answer_block){
      .location = location, .variation = variation, .next = &block->first, .has_cleanup = true};
  return true;
}

void gnaw_end_answers_(const bool *) {
  struct answer_block *block = get_answer_block();
  if (block) end_answer_block(block);
}

static const struct gnaw_rule_zone *get_run_zone(size_t run_index) {
  return &gnaw_rule_zones[run_index ? run_index - 1 : 0];
}

static const char *describe_run(enum gnaw_surroundings variation, size_t run_index) {
  switch (variation) {
  case GNAW_EVERY_TIME: return run_index ? "the second time" : "the first time";
  case GNAW_EVERY_ZONE: return get_run_zone(run_index)->name;
  default: return run_index == 2 ? "with a decimal comma" : "with a decimal point";
  }
}

static void print_answer(struct gnaw_byte_buffer *out, enum answer_kind kind, const uint8_t *data,
                         size_t size) {
  if (!data) {
    gnaw_append_text(out, "nothing");
  } else if (kind == ANSWER_NUMBER) {
    long double number = 0;
    memcpy(&number, data, size);
    if (number == (double)number || __builtin_isnan(number))
      gnaw_print_double(out, (double)number, false);
    else
      gnaw_append_format(out, "%.21Lg", number);
  } else {
    gnaw_print_quoted(out, (struct gnaw_slice){data, GNAW_MIN(size, GNAW_MAX_PRINTED_SIZE)}, true);
  }
}

[[noreturn]] static void assert_same_answer_failed(const struct answer_block *block,
                                                   enum answer_kind kind, const void *data,
                                                   size_t size) {
  size_t run_index = block->run_count - 1;
  enum gnaw_surroundings variation = run_index == 1 ? GNAW_EVERY_TIME : block->variation;
  const struct recorded_answer *expected = *block->next;
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  gnaw_append_format(detail, "%s: ", describe_run(variation, 0));
  if (expected && !expected->is_null)
    print_answer(detail, expected->kind, expected->data, expected->size);
  else
    print_answer(detail, kind, nullptr, 0);
  gnaw_append_format(detail, "\n%s: ", describe_run(variation, run_index));
  print_answer(detail, kind, data, size);
  gnaw_end_case(GNAW_FAILED, block->location, answer_variations[variation].condition, detail->data);
}

static bool has_fill_pattern(const struct answer_block *block) {
  return block && block->location && block->variation == GNAW_EVERY_TIME && block->run_count == 2;
}

/* A byte of an output buffer that was zero in the first run and holds the fill pattern in the
 * second was never written. */
static bool is_same_answer(const struct answer_block *block, const struct recorded_answer *expected,
                           const uint8_t *data, size_t size) {
  if (expected->is_null != !data) return false;
  if (!data || (expected->size == size && memcmp(expected->data, data, size) == 0)) return true;
  bool was_empty_text = expected->kind == ANSWER_TEXT && expected->size == 0;
  bool may_be_unwritten =
      was_empty_text || (expected->kind == ANSWER_WRITTEN && expected->size == size);
  if (!may_be_unwritten || !has_fill_pattern(block)) return false;
  for (size_t i = 0; i < size; i++) {
    uint8_t old_byte = was_empty_text ? 0 : expected->data[i];
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot read bytes */
    if (data[i] != old_byte && !(data[i] == GNAW_FILL_BYTE && old_byte == 0)) return false;
  }
  return true;
}

static void assert_same_answer(enum answer_kind kind, const void *data, size_t size) {
  struct answer_block *block = get_answer_block();
  if (!block || !block->location)
    gnaw_raise_usage_error("gnaw_answer", nullptr,
                           "an answer needs a GNAW_SAME_ANSWER block on the same thread");
  if (!data) size = 0;
  if (block->run_count == 1) {
    struct recorded_answer *answer = gnaw_alloc(sizeof *answer + size);
    *answer = (struct recorded_answer){.kind = kind, .is_null = !data, .size = size};
    if (data) memcpy(answer->data, data, size);
    *block->next = answer;
  }
  struct recorded_answer *expected = *block->next;
  if (!expected || !is_same_answer(block, expected, data, size))
    assert_same_answer_failed(block, kind, data, size);
  block->next = &expected->next;
}

void gnaw_answer(const void *data, size_t size) { assert_same_answer(ANSWER_BYTES, data, size); }

void gnaw_answer_text(const char *text) {
  assert_same_answer(ANSWER_TEXT, text, text ? strlen(text) : 0);
}

void gnaw_answer_written(const void *output, size_t size) {
  assert_same_answer(ANSWER_WRITTEN, output, size);
}

void gnaw_answer_number(long double number) {
  if (__builtin_isnan(number)) number = __builtin_nanl("");
  gnaw_mark_initialized(&number, sizeof number);
  assert_same_answer(ANSWER_NUMBER, &number, LONG_DOUBLE_VALUE_SIZE);
}

void *gnaw_output(size_t size) {
  void *output = gnaw_alloc(size);
  if (size && has_fill_pattern(get_answer_block()))
    memset(output, GNAW_FILL_BYTE, GNAW_MIN(size - 1, (size_t)GNAW_MAX_FILL_SIZE));
  return output;
}

/* Sets the content of the uninitialized local variables of the next call. */
[[gnu::noinline, gnu::no_sanitize_address]] static void fill_unused_stack(uint8_t byte) {
  volatile uint64_t stack[256];
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(stack); i++)
    stack[i] = byte * UINT64_C(0x0101010101010101);
}

bool gnaw_assert_next_run_(void) {
  struct answer_block *block = get_answer_block();
  if (!block || !block->location)
    gnaw_raise_usage_error("GNAW_SAME_ANSWER", nullptr, "these blocks cannot be nested");
  if (*block->next) assert_same_answer_failed(block, ANSWER_BYTES, nullptr, 0);
  size_t run_index = block->run_count++;
  if (run_index == answer_variations[block->variation].run_count) return false;
  block->next = &block->first;
  if (block->variation == GNAW_EVERY_ZONE)
    gnaw_override_time_zone(&block->time_zone, get_run_zone(run_index)->rule);
  if (block->variation == GNAW_EVERY_LOCALE &&
      !gnaw_override_locale(&block->locale, run_index == 2))
    gnaw_raise_usage_error(block->location, nullptr,
                           "GNAW_EVERY_LOCALE needs glibc and a writable temporary directory");
  fill_unused_stack(has_fill_pattern(block) ? GNAW_FILL_BYTE : 0);
  return true;
}
