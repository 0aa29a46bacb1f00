#include "commands/import.h"

#include "commands/input_inspector.h"
#include "corpus/listing.h"
#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_TEMPLATE_ATTEMPTS = 1000;
constexpr size_t TEMPLATE_CANDIDATE_SIZE = 512;

struct importer {
  struct gnaw_input_inspector inspector;
  const char *draw_name;
  char *directory;
  /* The input template: the choice bytes before and after the draw. */
  struct gnaw_byte_buffer prefix, suffix;
};

static bool inspect_choices(struct importer *importer, struct gnaw_slice choices,
                            struct gnaw_error *error) {
  return gnaw_inspect_input(
      &importer->inspector,
      &(struct gnaw_encoded_input){.format = GNAW_FORMAT_CHOICES, .bytes = choices}, error);
}

/* Tries the simplest input first and then random ones, since the draw may be inside a loop or a
 * branch, or after an assumption. */
static bool find_input_template(struct importer *importer, struct gnaw_error *error) {
  struct gnaw_random random = {};
  uint8_t candidate[TEMPLATE_CANDIDATE_SIZE] = {};
  for (size_t attempt = 0; attempt < MAX_TEMPLATE_ATTEMPTS; attempt++) {
    for (size_t i = 0; i < GNAW_MIN(attempt, sizeof candidate); i++)
      candidate[i] = (uint8_t)gnaw_get_random_below(&random, attempt % 2 ? 2 : 256);
    if (!inspect_choices(importer, (struct gnaw_slice){.data = candidate, .size = sizeof candidate},
                         error))
      return false;
    const struct gnaw_draw *draw =
        gnaw_find_inspected_string(&importer->inspector, importer->draw_name);
    if (!draw) continue;
    const struct gnaw_trace *trace = gnaw_get_worker_trace(importer->inspector.worker);
    size_t end_offset = draw->offset + gnaw_get_draw_width(draw);
    gnaw_append_bytes(&importer->prefix, trace->choices, draw->offset);
    gnaw_append_bytes(&importer->suffix, trace->choices + end_offset,
                      trace->choices_size - end_offset);
    return true;
  }
  return gnaw_set_error(error, "%s draws no bytes, string or text named '%s'",
                        importer->inspector.property->name, importer->draw_name);
}

static bool inspect_with_content(struct importer *importer, struct gnaw_slice content,
                                 struct gnaw_error *error) {
  struct gnaw_byte_buffer choices = {};
  gnaw_append_bytes(&choices, importer->prefix.data, importer->prefix.size);
  gnaw_store32(gnaw_extend_buffer(&choices, GNAW_SIZE_PREFIX), (uint32_t)content.size);
  gnaw_append_bytes(&choices, content.data, content.size);
  gnaw_append_bytes(&choices, importer->suffix.data, importer->suffix.size);
  bool is_inspected = inspect_choices(importer, gnaw_get_buffer_slice(&choices), error);
  gnaw_free_buffer(&choices);
  return is_inspected;
}

static bool report_mismatch(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                            const char *path, struct gnaw_slice content, struct gnaw_error *error) {
  const struct gnaw_string_operations *operations = gnaw_get_string_operations(trace, draw);
  struct gnaw_byte_buffer reason = {};
  if (operations) {
    gnaw_append_text(&reason, ": ");
    operations->describe_mismatch(gnaw_get_normalizer_data(trace, draw), content, &reason);
  } else {
    gnaw_append_format(&reason, ", which takes %" PRIu64 " to %" PRIu64 " %s", draw->min, draw->max,
                       draw->kind == GNAW_BYTES  ? "bytes"
                       : draw->kind == GNAW_TEXT ? "UTF-8 characters other than NUL"
                                                 : "bytes of its alphabet");
  }
  gnaw_set_error(error, "'%s' (%zu bytes) does not fit '%s' at %s%s", path, content.size,
                 draw->site->name, draw->site->location, reason.data);
  gnaw_free_buffer(&reason);
  return false;
}

static bool import_file(struct importer *importer, const char *path, struct gnaw_error *error) {
  struct gnaw_input_inspector *inspector = &importer->inspector;
  if (!gnaw_read_file(path, &inspector->file.content))
    return gnaw_set_error(error, "cannot read '%s': %s", path, strerror(errno));
  struct gnaw_slice content = gnaw_get_buffer_slice(&inspector->file.content);
  if (content.size > GNAW_MAX_CHOICES_SIZE)
    return gnaw_set_error(error, "'%s' is past the limit of 64 MiB", path);
  if (!inspect_with_content(importer, content, error)) return false;
  const struct gnaw_draw *draw = gnaw_find_inspected_string(inspector, importer->draw_name);
  if (draw && (draw->value != content.size ||
               memcmp(gnaw_get_draw_content(gnaw_get_worker_trace(inspector->worker), draw).data,
                      content.data, content.size) != 0))
    return report_mismatch(gnaw_get_worker_trace(inspector->worker), draw, path, content, error);
  if (!draw || inspector->exit_kind == GNAW_EXIT_KIND_DISCARDED)
    return gnaw_set_error(error, "'%s' is not imported, since the property discards it at %s", path,
                          gnaw_get_worker_result(inspector->worker)->location);
  gnaw_truncate_buffer(&inspector->printed_text, 0);
  gnaw_print_inspected_case(inspector);
  return gnaw_save_inspected_case(inspector, importer->directory, path, error);
}

static bool prepare_importer(struct importer *importer, struct gnaw_error *error) {
  const struct gnaw_command_config *config = importer->inspector.config;
  const struct gnaw_property_ *property = gnaw_get_only_property(&config->properties, error);
  if (!property) return false;
  importer->directory = gnaw_format_corpus_directory(&config->layout, property->name);
  gnaw_set_inspected_property(&importer->inspector, property);
  return find_input_template(importer, error);
}

void gnaw_run_import_command(const struct gnaw_command_config *config, const char *draw_name,
                             const struct gnaw_string_list *input_paths,
                             struct gnaw_string_list *errors) {
  struct importer importer = {.inspector = {.config = config}, .draw_name = draw_name};
  struct gnaw_string_list files = {};
  struct gnaw_error error;
  if (gnaw_list_input_files(input_paths, &files, &error) && prepare_importer(&importer, &error)) {
    for (size_t i = 0; i < files.count && !gnaw_is_interrupted(); i++)
      if (!import_file(&importer, files.items[i], &error))
        gnaw_record_command_error(errors, &error);
  } else {
    gnaw_record_command_error(errors, &error);
  }
  gnaw_free_string_list(&files);
  free(importer.directory);
  gnaw_free_buffer(&importer.prefix);
  gnaw_free_buffer(&importer.suffix);
  gnaw_free_input_inspector(&importer.inspector);
}
