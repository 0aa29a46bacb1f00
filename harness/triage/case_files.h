/* The files of a failure under triage: two checkpoints, which survive a kill, and the final case.
 */
#ifndef GNAW_TRIAGE_CASE_FILES_H
#define GNAW_TRIAGE_CASE_FILES_H

#include "triage/case_sequence.h"

struct gnaw_checkpoint {
  char *path;      /* nullptr until it is written */
  bool is_created; /* by this run, which alone may therefore replace or remove it */
};

struct gnaw_case_files {
  const char *directory, *property_name;
  struct gnaw_checkpoint original, best;
  int error_number; /* of the last save, or 0 */
};

/* `kind` is the failure's name, with which each file name starts. */
void gnaw_save_original_case(struct gnaw_case_files *files, const char *kind,
                             const gnaw_case_sequence *original);
void gnaw_save_best_case(struct gnaw_case_files *files, const char *kind,
                         const gnaw_case_sequence *best);

/* Returns the path, to be released with free, or nullptr. */
char *gnaw_save_final_case(struct gnaw_case_files *files, const char *kind,
                           const gnaw_case_sequence *cases);

void gnaw_remove_checkpoints(const struct gnaw_case_files *files);
void gnaw_free_case_files(struct gnaw_case_files *files);

#endif
