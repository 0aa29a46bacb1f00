#include "prove/machine/path.h"

#include "base/hash_map.h"
#include "base/random.h"

#include <stdarg.h>
#include <stdio.h>

constexpr size_t MAX_CONSTRAINTS = 20'000;

struct execution_path path;
struct speculation speculation;

/* Maps each recorded condition or subject to 1, or to 2 if it is only a check. */
static struct gnaw_hash_map recorded_conditions;

struct deferred_check {
  struct value condition;
  const char *failure;
  LLVMValueRef source;
};
static GNAW_VECTOR(struct deferred_check) deferred_checks;

void start_path(enum execution_mode mode) {
  path.mode = mode;
  path.constraints.count = path.assumptions.count = 0;
  path.status = PATH_PASSED;
  path.source = nullptr;
  path.first_case_object = 0;
  path.changed_global = nullptr;
  gnaw_clear_hash_map(&recorded_conditions);
}

void end_path(enum path_status status, const char *format, ...) {
  cancel_any_speculation();
  path.status = status;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path.reason, sizeof path.reason, format, arguments);
  va_end(arguments);
  _longjmp(path.exit, 1);
}

void reject_in_proof(const char *what) {
  cancel_any_speculation();
  if (path.mode == MODE_PROOF) end_path(PATH_ABANDONED, "%s", what);
}

void note_assumption(const char *text) {
  if (!contains_string(path.assumptions, text)) GNAW_PUSH(&path.assumptions, text);
}

/* Records that `condition` has its current value. */
static void add_constraint(struct value condition, struct path_constraint constraint) {
  if (!condition.term) return;
  cancel_any_speculation();
  constraint.condition = condition.bits ? condition.term : negate_term(condition.term);
  constraint.source = path.source;
  /* Whether a constraint is recorded must not depend on the value that its subject has. */
  const uint64_t key =
      gnaw_mix_bits(constraint.subject ? (uint64_t)constraint.subject << 32 : constraint.condition);
  const uint64_t mark = constraint.kind == CONSTRAINT_CHECK ? 2 : 1;
  const uint64_t earlier_mark = gnaw_get_map_value(&recorded_conditions, key);
  if (earlier_mark == 1 || earlier_mark == mark) return;
  gnaw_set_map_value(&recorded_conditions, key, mark);
  if (path.constraints.count == MAX_CONSTRAINTS)
    end_path(PATH_ABANDONED, "a path has more than %zu conditions", MAX_CONSTRAINTS);
  GNAW_PUSH(&path.constraints, constraint);
}

void require_defined(struct value value) {
  if (value.undefined_mask) reject_in_proof("use of an uninitialized or unspecified value");
}

bool decide_branch(struct value condition, uint32_t other_edge) {
  require_defined(condition);
  add_constraint(condition,
                 (struct path_constraint){.kind = CONSTRAINT_BRANCH, .other_edge = other_edge});
  return condition.bits;
}

void assume_condition(struct value condition) {
  if (!condition.bits) end_path(PATH_ABANDONED, "internal error: a draw violates its bounds");
  add_constraint(condition, (struct path_constraint){.kind = CONSTRAINT_ASSUMPTION});
}

void check_condition(struct value condition, const char *failure) {
  require_defined(condition);
  if (condition.term && speculation.cancel) {
    const struct value guarded = combine_values(OP_OR, negate_value(speculation.guard), condition);
    GNAW_PUSH(&deferred_checks, (struct deferred_check){guarded, failure, path.source});
  } else if (condition.bits) {
    add_constraint(condition, (struct path_constraint){.kind = CONSTRAINT_CHECK});
  } else {
    decide_branch(condition, 0);
    end_path(PATH_FAILED, "%s", failure);
  }
}

uint64_t concretize_value(struct value value) {
  require_defined(value);
  if (value.term)
    add_constraint(combine_with_constant(OP_EQUAL, value, value.bits),
                   (struct path_constraint){.kind = CONSTRAINT_VALUE,
                                            .subject = value.term,
                                            .value = (uint64_t)value.bits});
  return (uint64_t)value.bits;
}

void finish_speculation(bool is_committed) {
  const size_t count = is_committed ? deferred_checks.count : 0;
  deferred_checks.count = 0;
  speculation.cancel = nullptr;
  for (size_t i = 0; i < count; i++) {
    path.source = deferred_checks.items[i].source;
    check_condition(deferred_checks.items[i].condition, deferred_checks.items[i].failure);
  }
}
