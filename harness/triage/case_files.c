#include "triage/case_files.h"

#include "corpus/saving.h"
#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static struct gnaw_checkpoint save_cases(struct gnaw_case_files *files, const char *kind,
                                         const char *suffix, const gnaw_case_sequence *cases) {
  struct gnaw_byte_buffer text = {};
  gnaw_format_cases(&text, files->property_name, cases);
  char *stem = gnaw_format_text("%s-%08" PRIx32 "%s", kind, gnaw_hash_cases(cases), suffix);
  struct gnaw_checkpoint file = {};
  file.path = gnaw_save_new_file(files->directory, stem, ".case", gnaw_get_buffer_slice(&text),
                                 &file.is_created);
  files->error_number = file.path ? 0 : errno;
  free(stem);
  gnaw_free_buffer(&text);
  return file;
}

void gnaw_save_original_case(struct gnaw_case_files *files, const char *kind,
                             const gnaw_case_sequence *original) {
  files->original = save_cases(files, kind, "-original", original);
}

void gnaw_save_best_case(struct gnaw_case_files *files, const char *kind,
                         const gnaw_case_sequence *best) {
  if (!files->best.is_created) {
    free(files->best.path);
    files->best = save_cases(files, kind, "-best", best);
    return;
  }
  struct gnaw_byte_buffer text = {};
  gnaw_format_cases(&text, files->property_name, best);
  gnaw_write_file(files->best.path, gnaw_get_buffer_slice(&text));
  gnaw_free_buffer(&text);
}

char *gnaw_save_final_case(struct gnaw_case_files *files, const char *kind,
                           const gnaw_case_sequence *cases) {
  return save_cases(files, kind, "", cases).path;
}

void gnaw_remove_checkpoints(const struct gnaw_case_files *files) {
  if (files->original.is_created) unlink(files->original.path);
  if (files->best.is_created) unlink(files->best.path);
}

void gnaw_free_case_files(struct gnaw_case_files *files) {
  free(files->original.path);
  free(files->best.path);
}
