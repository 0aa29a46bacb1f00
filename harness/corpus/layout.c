#include "corpus/layout.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *format_child_path(const char *root, const char *name) {
  return gnaw_format_text("%s%s%s", root, gnaw_has_suffix(root, "/") ? "" : "/", name);
}

char *gnaw_format_corpus_directory(const struct gnaw_corpus_layout *layout,
                                   const char *property_name) {
  return layout->is_flat ? gnaw_duplicate_text(layout->root)
                         : format_child_path(layout->root, property_name);
}

const char *gnaw_get_work_root(const struct gnaw_corpus_layout *layout) {
  return layout->work_root ? layout->work_root : ".gnaw";
}

char *gnaw_format_work_directory(const struct gnaw_corpus_layout *layout,
                                 const char *property_name) {
  return format_child_path(gnaw_get_work_root(layout), property_name);
}

char *gnaw_format_known_bugs_path(const struct gnaw_corpus_layout *layout) {
  return layout->known_bugs_path ? gnaw_duplicate_text(layout->known_bugs_path)
                                 : format_child_path(layout->root, GNAW_KNOWN_BUGS_NAME);
}

bool gnaw_is_physically_below(const char *root, const char *path) {
  char *prefix = gnaw_duplicate_text(path);
  bool is_below = gnaw_has_prefix(path, root);
  for (char *end = prefix + strlen(prefix); is_below && end && end > prefix + strlen(root);
       end = strrchr(prefix, '/')) {
    struct stat status;
    *end = '\0';
    is_below = lstat(prefix, &status) == 0 && !S_ISLNK(status.st_mode);
  }
  free(prefix);
  return is_below;
}
