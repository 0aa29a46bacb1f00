/* What a search did and did not reach, as plain data. Each struct owns its `char *` members. */
#ifndef GNAW_REPORT_EXPLANATION_H
#define GNAW_REPORT_EXPLANATION_H

#include "base/memory.h"
#include "base/string_list.h"

struct gnaw_histogram_bin {
  char *text;      /* a value, a label or a range, such as "10 to 19" */
  double fraction; /* of the draw's values */
};

/* The distribution of one draw or repeat in the valid cases. */
struct gnaw_draw_report {
  char *name, *location;
  const char *measure; /* "value", "length" or "elements" */
  uint64_t count;
  char *min, *max;                /* the extremes that were drawn; nullptr for labels */
  uint32_t unchosen_option_count; /* of a choice */
  GNAW_VECTOR(struct gnaw_histogram_bin) bins;
};

enum gnaw_advice_kind : uint8_t {
  GNAW_ADVICE_SEED,
  GNAW_ADVICE_BOUND,
  GNAW_ADVICE_ALPHABET,
  GNAW_ADVICE_DICTIONARY,
  GNAW_ADVICE_SOLVER,
  GNAW_ADVICE_HARNESS,
  GNAW_ADVICE_LONGER_RUN,
};

/* The lines on each side of a location that a report shows. */
constexpr int GNAW_CONTEXT_LINE_COUNT = 5;

enum gnaw_line_coverage : uint8_t { GNAW_LINE_UNKNOWN, GNAW_LINE_UNEXECUTED, GNAW_LINE_EXECUTED };

/* A branch that executed, but never in the direction of some uncovered code. */
struct gnaw_branch_report {
  char *location, *function;
  uint64_t case_count;         /* that reached it */
  uint32_t blocked_edge_count; /* without those of branches that rank higher */
  char *operands[2];           /* the closest pair, or nullptr if no comparison was traced */
  struct gnaw_string_list draws, tokens; /* a token has the syntax of a dictionary */
  enum gnaw_advice_kind advice_kind;
  char *advice;
  enum gnaw_line_coverage lines[2 * GNAW_CONTEXT_LINE_COUNT + 1]; /* centered on `location` */
};

/* An instrumented function that no case entered, and that no other function calls directly. */
struct gnaw_function_report {
  char *location, *function;
  uint32_t blocked_edge_count;
};
typedef GNAW_VECTOR(struct gnaw_function_report) gnaw_function_list;

struct gnaw_coverage_point {
  uint64_t execution_count;
  double seconds;
  uint32_t edge_count;
};

struct gnaw_slow_case {
  char *text;
  double cpu_seconds;
};

struct gnaw_explanation {
  uint32_t covered_edge_count, total_edge_count; /* 0 without instrumentation */
  GNAW_VECTOR(struct gnaw_coverage_point) coverage;
  GNAW_VECTOR(struct gnaw_branch_report) branches; /* the most blocked edges first */
  GNAW_VECTOR(struct gnaw_draw_report) draws;
  GNAW_VECTOR(struct gnaw_slow_case) slow_cases;
  struct gnaw_string_list samples, unreached_labels;
  struct gnaw_string_list limitations; /* what is missing from this explanation, and why */
};

void gnaw_free_branch_report(struct gnaw_branch_report *branch);
void gnaw_free_function_list(gnaw_function_list *functions);

/* `explanation` is from gnaw_allocate, or nullptr. */
void gnaw_free_explanation(struct gnaw_explanation *explanation);

#endif
