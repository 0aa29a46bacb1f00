/* The record of one execution: the conditions on the input that it met, and how it ended. */
#ifndef GNAW_PROVE_MACHINE_PATH_H
#define GNAW_PROVE_MACHINE_PATH_H

#include "prove/bitcode/program.h"

#include <setjmp.h>

enum execution_mode {
  /* Abandons the path at anything that the model does not cover exactly. */
  MODE_PROOF,
  /* Uses concrete values there, and calls native code. */
  MODE_CONCOLIC,
  /* As MODE_CONCOLIC, but no value is symbolic and the edges are recorded. */
  MODE_COVERAGE,
};

enum constraint_kind {
  CONSTRAINT_BRANCH,     /* other paths start with its negation */
  CONSTRAINT_VALUE,      /* `subject` == `value`; other paths start with each other value */
  CONSTRAINT_ASSUMPTION, /* no path of interest violates it */
  CONSTRAINT_CHECK,      /* its negation is a failure; it does not restrict the path */
};

struct path_constraint {
  enum constraint_kind kind;
  term_id condition; /* true on this path */
  term_id subject;
  uint32_t other_edge; /* that the negation of a branch takes, or 0 */
  uint64_t value;
  LLVMValueRef source;
};
typedef GNAW_VECTOR(struct path_constraint) constraint_list;

enum path_status { PATH_PASSED, PATH_DISCARDED, PATH_FAILED, PATH_ABANDONED, PATH_SKIPPED };

struct execution_path {
  enum execution_mode mode;
  constraint_list constraints;
  enum path_status status;
  char reason[512];
  LLVMValueRef source; /* the last instruction of the user's code */
  string_list assumptions;
  object_id first_case_object; /* 0 until the case starts */
  const char *changed_global;  /* names something that the case writes to and that outlives it */
  jmp_buf exit;
};

extern struct execution_path path;

void start_path(enum execution_mode mode);

/* Jumps to path.exit, or cancels the speculation. */
[[noreturn, gnu::format(printf, 2, 3)]] void end_path(enum path_status status, const char *format,
                                                      ...);

/* Abandons a proof's path, because `what` has no exact model. Returns in the other modes. */
void reject_in_proof(const char *what);

/* Adds `text`, which must stay valid, to what a proof must state. */
void note_assumption(const char *text);

/* Each takes a value of one bit. */
bool decide_branch(struct value condition, uint32_t other_edge);
void assume_condition(struct value condition);
void check_condition(struct value condition, const char *failure);

/* Rejects a value that is indeterminate. */
void require_defined(struct value value);

/* Restricts the path to the current bits of `value`, of which there are at most 64. */
uint64_t concretize_value(struct value value);

/* While code runs speculatively, it may change only registers. Anything else jumps to `cancel`. */
struct speculation {
  struct value guard; /* whether the code really runs */
  jmp_buf *cancel;    /* nullptr unless speculating */
};
extern struct speculation speculation;

static inline void cancel_any_speculation(void) {
  if (speculation.cancel) _longjmp(*speculation.cancel, 1);
}

/* Ends the speculation. Its checks are applied if `is_committed`, and otherwise dropped. */
void finish_speculation(bool is_committed);

#endif
