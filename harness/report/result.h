/* What a run found, as plain data. Text, JSON, JUnit and annotations are all written from it. Each
 * struct owns its `char *` members and its buffers. */
#ifndef GNAW_REPORT_RESULT_H
#define GNAW_REPORT_RESULT_H

#include "base/buffer.h"
#include "base/string_list.h"
#include "report/explanation.h"

/* In order of precedence after the first. */
enum gnaw_status {
  GNAW_STATUS_PASSED,
  GNAW_STATUS_FAILED,
  GNAW_STATUS_ERROR,
  GNAW_STATUS_GAVE_UP,
  GNAW_STATUS_SKIPPED,
};

/* More text for the page, from a command such as `gnaw scan`. It owns neither string. */
struct gnaw_report_section {
  const char *title, *text;
};
typedef GNAW_VECTOR(struct gnaw_report_section) gnaw_section_list;

struct gnaw_report_frame {
  char *function, *location;
};

/* One failure, symbolized. A member that does not apply is empty. */
struct gnaw_failure_report {
  char *id;       /* the bug's identity, as known-bugs.txt has it */
  char *kind;     /* one word, such as "check" or "heap-buffer-overflow" */
  char *summary;  /* such as "check failed at props.c:12" */
  char *location; /* "file:line" */
  char *condition, *detail;
  GNAW_VECTOR(struct gnaw_report_frame) stack;
};

enum gnaw_finding_state {
  GNAW_FINDING_NEW,
  GNAW_FINDING_DROPPED, /* a duplicate of another finding, or no bug */
  GNAW_FINDING_KNOWN,
  GNAW_FINDING_FLAKY,
  GNAW_FINDING_UNCONFIRMED, /* the run was interrupted */
  GNAW_FINDING_CONFIRMED,
};

struct gnaw_shrink_report {
  uint64_t steps, executions;
  double seconds;
  bool has_run, is_cut_short;
};

/* A distinct bug of one property. */
struct gnaw_finding_report {
  enum gnaw_finding_state state;
  bool is_expected;        /* a witness, or a failure of a property that expects one */
  bool suggests_sanitizer; /* an unstable crash, in a program without ASan */
  struct gnaw_failure_report failure;
  struct gnaw_shrink_report shrinking;
  size_t case_count; /* above 1 if earlier cases must run first */
  struct gnaw_byte_buffer case_text, original_case_text, output;
  struct gnaw_string_list notes;
  /* These may be nullptr. */
  char *flakiness;   /* why the failure is flaky */
  char *source_path; /* the file that held the original case */
  char *saved_path, *replay_command, *save_error;
  gnaw_section_list sections;
};

/* Whether the finding is reported in full. */
static inline bool gnaw_needs_full_report(const struct gnaw_finding_report *finding) {
  return finding->state > GNAW_FINDING_KNOWN;
}

enum gnaw_count_kind { GNAW_COUNT_OF_LABEL, GNAW_COUNT_OF_DISCARD, GNAW_COUNT_OF_ACTION };

/* The cases that had a label, were discarded at a line, or ran an action. */
struct gnaw_case_count {
  enum gnaw_count_kind kind;
  char *text, *location;
  uint64_t cases;
  double required_percent;     /* 0 if no share of the cases is required */
  const char *missing_message; /* if set, why a long search with no such case is inconclusive */
};

/* Both strings are literals of the program. */
struct gnaw_check_report {
  const char *location, *condition;
};
typedef GNAW_VECTOR(struct gnaw_check_report) gnaw_check_list;

/* What `gnaw prove` decided. The result's `message` has the details. */
struct gnaw_proof_report {
  const char *verdict; /* PROVED, FAIL, UNDECIDED or VACUOUS; a literal */
  uint64_t path_count;
  struct gnaw_string_list bounds, assumptions;
};

struct gnaw_property_result {
  const char *name, *location;
  char *corpus_directory;
  enum gnaw_status status;
  const struct gnaw_proof_report *proof; /* not owned; nullptr except in `gnaw prove` */
  struct gnaw_byte_buffer message;       /* the cause of the status, unless the findings give it */
  uint64_t replayed;
  /* Of the search. A case that neither passed nor was discarded failed. */
  uint64_t executed, passed, discarded;
  GNAW_VECTOR(struct gnaw_case_count) counts;
  bool has_dropped_counts;
  uint32_t edge_count, corpus_size; /* 0 without coverage guidance */
  uint64_t last_new_edge_case; /* how many cases, less discards, had run when `edge_count` grew */
  double seconds;
  GNAW_VECTOR(struct gnaw_finding_report *) findings;
  gnaw_check_list unexecuted_checks;    /* in the body of a property that passed its search */
  struct gnaw_explanation *explanation; /* nullptr unless one was requested */
  gnaw_section_list sections;
};

/* Whether a search that passed covered a new edge in the last quarter of its cases. */
static inline bool gnaw_is_coverage_rising(const struct gnaw_property_result *result) {
  return result->status == GNAW_STATUS_PASSED && result->findings.count == 0 &&
         4 * result->last_new_edge_case > 3 * (result->executed - result->discarded);
}

struct gnaw_run_result {
  const char *program;
  uint64_t seed;
  GNAW_VECTOR(struct gnaw_property_result) properties;
  gnaw_check_list unexecuted_checks; /* in other functions, if every property passed its search */
  struct gnaw_string_list unreached_labels; /* likewise, if explanations were requested */
  gnaw_function_list uncalled_functions;
  gnaw_section_list sections;
};

/* Returns the status of a run that has both. */
enum gnaw_status gnaw_combine_status(enum gnaw_status a, enum gnaw_status b);

/* Sets the status and its message, unless a status of higher or equal precedence is set. */
[[gnu::format(printf, 3, 4)]] void gnaw_set_status(struct gnaw_property_result *result,
                                                   enum gnaw_status status, const char *format,
                                                   ...);

void gnaw_free_failure_report(struct gnaw_failure_report *failure);
void gnaw_free_run_result(struct gnaw_run_result *run);

#endif
