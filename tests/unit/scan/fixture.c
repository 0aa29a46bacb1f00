#include "fixture.h"

#include "tool/scan/infer/inference.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

static void fail_test(enum tool_error_kind, const char *message) { fail_msg("%s", message); }

struct scan_library *infer_source(const char *source, const char *annotations) {
  set_error_handler(fail_test);
  const char *source_path = get_temporary_path("library.c"),
             *annotations_path = annotations ? get_temporary_path("corrections") : nullptr;
  write_text_file(
      source_path,
      format_text("#include <assert.h>\n#include <stdlib.h>\n#include <string.h>\n%s\n", source));
  if (annotations) write_text_file(annotations_path, annotations);
  struct c_project project = {};
  add_project_file(&project, source_path);
  return infer_contracts(&project, &(struct scan_filter){}, annotations_path);
}
