#include "corpus/input_file.h"

#include "api/registry.h"
#include "case_format/parse.h"
#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool gnaw_load_input_file(const char *path, struct gnaw_input_file *file,
                          struct gnaw_error *error) {
  file->path = path;
  file->inputs.count = 0;
  if (!gnaw_read_file(path, &file->content))
    return gnaw_set_error(error, "cannot read '%s': %s", path, strerror(errno));
  struct gnaw_slice content = gnaw_get_buffer_slice(&file->content);
  file->format = gnaw_detect_input_format(path, content);
  gnaw_split_file(file->format, content, &file->inputs);
  return true;
}

void gnaw_free_input_file(struct gnaw_input_file *file) {
  gnaw_free_buffer(&file->content);
  free(file->inputs.items);
  *file = (struct gnaw_input_file){};
}

static void append_property_choices(struct gnaw_error *error) {
  for (const struct gnaw_property_ *property = gnaw_get_properties(); error && property;
       property = property->next)
    gnaw_set_error(error, "%s\n  --property=%s", error->message, property->name);
}

const struct gnaw_property_ *gnaw_get_only_property(const gnaw_property_list *selected,
                                                    struct gnaw_error *error) {
  if (selected->count == 1) return selected->items[0];
  gnaw_set_error(error,
                 "this program has several properties, and bytes do not say which. Choose one:");
  append_property_choices(error);
  return nullptr;
}

static const struct gnaw_property_ *find_selected_property(const char *path,
                                                           const struct gnaw_case *header,
                                                           const gnaw_property_list *selected,
                                                           struct gnaw_error *error) {
  const struct gnaw_property_ *property = gnaw_find_property(header->property);
  for (size_t i = 0; i < selected->count; i++)
    if (selected->items[i] == property) return property;
  if (property) {
    gnaw_set_error(error, "%s:%u: this is a case of '%s', not of '%s'", path, header->line,
                   header->property, selected->items[0]->name);
  } else {
    gnaw_set_error(error, "%s:%u: unknown property '%s'. This program has:", path, header->line,
                   header->property);
    append_property_choices(error);
  }
  return nullptr;
}

const struct gnaw_property_ *gnaw_resolve_input_property(const struct gnaw_input_file *file,
                                                         const gnaw_property_list *selected,
                                                         struct gnaw_error *error) {
  if (file->format == GNAW_FORMAT_RAW) return gnaw_get_only_property(selected, error);
  struct gnaw_case header = {};
  struct gnaw_case_reader reader = gnaw_make_case_reader(gnaw_get_buffer_slice(&file->content));
  const struct gnaw_property_ *property = nullptr;
  if (gnaw_parse_header(&reader, &header))
    property = find_selected_property(file->path, &header, selected, error);
  else if (file->format == GNAW_FORMAT_CASE)
    gnaw_set_error(error, "%s:%u: stale case: %s", file->path, header.error_line, header.error);
  else
    property = gnaw_get_only_property(selected, error);
  gnaw_free_case(&header);
  return property;
}

const struct gnaw_property_ *gnaw_find_case_property(struct gnaw_slice text) {
  struct gnaw_case header = {};
  struct gnaw_case_reader reader = gnaw_make_case_reader(text);
  const struct gnaw_property_ *property =
      gnaw_parse_header(&reader, &header) ? gnaw_find_property(header.property) : nullptr;
  gnaw_free_case(&header);
  return property;
}
