#include "commands/convert.h"

#include "base/value_syntax.h"
#include "commands/input_inspector.h"
#include "commands/reproducer/c_literals.h"
#include "corpus/listing.h"
#include "system/generated_file.h"

#include <errno.h>
#include <string.h>

/* Processes the file that `inspector` has inspected. `argument` is the value of the command. */
typedef bool inspected_file_handler(const struct gnaw_input_inspector *inspector,
                                    const char *argument, struct gnaw_error *error);

static void process_file(struct gnaw_input_inspector *inspector, const char *path,
                         inspected_file_handler *handle, const char *argument,
                         struct gnaw_string_list *errors) {
  struct gnaw_error error;
  if (!gnaw_inspect_file(inspector, path, &error) || !handle(inspector, argument, &error))
    gnaw_record_command_error(errors, &error);
}

static void process_one_file(const struct gnaw_command_config *config, const char *path,
                             inspected_file_handler *handle, const char *argument,
                             struct gnaw_string_list *errors) {
  struct gnaw_input_inspector inspector = {.config = config};
  process_file(&inspector, path, handle, argument, errors);
  gnaw_free_input_inspector(&inspector);
}

static void process_trees(const struct gnaw_command_config *config,
                          const struct gnaw_string_list *paths, inspected_file_handler *handle,
                          const char *argument, struct gnaw_string_list *errors) {
  struct gnaw_input_inspector inspector = {.config = config};
  struct gnaw_string_list files = {};
  struct gnaw_error error;
  if (gnaw_list_input_files(paths, &files, &error))
    for (size_t i = 0; i < files.count && !gnaw_is_interrupted(); i++)
      process_file(&inspector, files.items[i], handle, argument, errors);
  else
    gnaw_record_command_error(errors, &error);
  gnaw_free_string_list(&files);
  gnaw_free_input_inspector(&inspector);
}

static bool write_output(const struct gnaw_input_inspector *inspector, struct gnaw_slice bytes,
                         struct gnaw_error *error) {
  return fwrite(bytes.data, 1, bytes.size, inspector->config->output) == bytes.size ||
         gnaw_set_error(error, "cannot write the output: %s", strerror(errno));
}

/* A file that was found below the directory `named_path` is preceded by its path, as a comment. */
static bool show_file(const struct gnaw_input_inspector *inspector, const char *named_path,
                      struct gnaw_error *error) {
  const char *path = inspector->file.path;
  if (strcmp(path, named_path) != 0) {
    struct gnaw_byte_buffer escaped_path = {};
    gnaw_print_line(&escaped_path,
                    (struct gnaw_slice){.data = (const uint8_t *)path, .size = strlen(path)});
    fprintf(inspector->config->output, "# file: %s\n", escaped_path.data);
    gnaw_free_buffer(&escaped_path);
  }
  return write_output(inspector, gnaw_get_buffer_slice(&inspector->printed_text), error);
}

void gnaw_run_show_command(const struct gnaw_command_config *config, const char *path,
                           struct gnaw_string_list *errors) {
  struct gnaw_string_list paths = {};
  gnaw_push_string(&paths, path);
  process_trees(config, &paths, show_file, path, errors);
  gnaw_free_string_list(&paths);
}

static bool export_draw(const struct gnaw_input_inspector *inspector, const char *draw_name,
                        struct gnaw_error *error) {
  const struct gnaw_draw *draw = gnaw_find_inspected_string(inspector, draw_name);
  if (!draw)
    return gnaw_set_error(error, "'%s' has no bytes, string or text named '%s'; see --show",
                          inspector->file.path, draw_name);
  return write_output(inspector,
                      gnaw_get_draw_content(gnaw_get_worker_trace(inspector->worker), draw), error);
}

void gnaw_run_export_command(const struct gnaw_command_config *config, const char *draw_name,
                             const char *input_path, struct gnaw_string_list *errors) {
  process_one_file(config, input_path, export_draw, draw_name, errors);
}

static bool convert_file(const struct gnaw_input_inspector *inspector, const char *output_directory,
                         struct gnaw_error *error) {
  const char *path = inspector->file.path;
  if (inspector->exit_kind != GNAW_EXIT_KIND_DISCARDED)
    return gnaw_save_inspected_case(inspector, output_directory, path, error);
  fprintf(inspector->config->output, "note: %s is left out, since the property discards it\n",
          path);
  return true;
}

void gnaw_run_convert_command(const struct gnaw_command_config *config,
                              const char *output_directory,
                              const struct gnaw_string_list *input_paths,
                              struct gnaw_string_list *errors) {
  process_trees(config, input_paths, convert_file, output_directory, errors);
}

static bool write_regression_test(const struct gnaw_input_inspector *inspector,
                                  const char *output_path, struct gnaw_error *error) {
  if (inspector->exit_kind == GNAW_EXIT_KIND_DISCARDED)
    return gnaw_set_error(error, "'%s' tests nothing, since the property discards it",
                          inspector->file.path);
  struct gnaw_byte_buffer source = {};
  gnaw_append_format(
      &source,
      "/* A regression test of %s. Link it into the program that has that property. */\n"
      "#include <gnaw.h>\n\nGNAW_CASE(\n    ",
      inspector->property->name);
  gnaw_print_c_string(&source, gnaw_get_buffer_slice(gnaw_get_inspected_text(inspector)), 4);
  gnaw_append_text(&source, ")\n");
  bool is_written = gnaw_write_generated_file(output_path, gnaw_get_buffer_slice(&source), error);
  gnaw_free_buffer(&source);
  return is_written;
}

void gnaw_run_regression_command(const struct gnaw_command_config *config, const char *output_path,
                                 const char *input_path, struct gnaw_string_list *errors) {
  process_one_file(config, input_path, write_regression_test, output_path, errors);
}
