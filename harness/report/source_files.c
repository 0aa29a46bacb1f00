#include "report/source_files.h"

#include "base/text.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

constexpr size_t MAX_SOURCE_LINE_SIZE = 240;

unsigned long gnaw_split_location(const char *location, size_t *file_size) {
  unsigned long line = 0;
  *file_size = strlen(location);
  for (int field = 0; field < 2; field++) {
    const char *colon = memrchr(location, ':', *file_size);
    char *end = nullptr;
    unsigned long number = colon ? strtoul(colon + 1, &end, 10) : 0;
    if (!colon || end == colon + 1 || end != location + *file_size) break;
    line = number;
    *file_size = (size_t)(colon - location);
  }
  return line;
}

/* Returns the real path of `file` below the nearest ancestor of `path` that has it, or nullptr. */
static char *find_below_ancestor(const char *path, const char *file) {
  char *found = nullptr;
  for (size_t length = strlen(path); length > 0 && !found; length--) {
    if (path[length - 1] != '/') continue;
    char *candidate = gnaw_format_text("%.*s%s", (int)length, path, file);
    found = realpath(candidate, nullptr);
    free(candidate);
  }
  return found;
}

char *gnaw_resolve_source_file(const char *file, const char *property_source) {
  char *path = *file == '/' ? nullptr : find_below_ancestor(property_source, file);
  if (!path) path = realpath(file, nullptr);
  char *program = path ? nullptr : realpath("/proc/self/exe", nullptr);
  if (program) path = find_below_ancestor(program, file);
  free(program);
  return path ? path : gnaw_duplicate_text(file);
}

static struct gnaw_source_file read_source_file(const char *name) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct gnaw_source_file file = {};
  char *path = gnaw_resolve_source_file(name, "");
  struct stat status;
  /* A program that was compiled from a pipe names /dev/stdin or the like. */
  bool is_read = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                 !gnaw_has_prefix(name, "/dev/") && gnaw_read_file(path, &file.text);
  free(path);
  const char *text = gnaw_get_buffer_text(&file.text);
  size_t offset = gnaw_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
  while (is_read && offset < file.text.size) {
    GNAW_PUSH(&file.line_offsets, offset);
    const char *newline = memchr(text + offset, '\n', file.text.size - offset);
    offset = newline ? (size_t)(newline + 1 - text) : file.text.size;
  }
  return file;
}

bool gnaw_get_source_line(struct gnaw_source_cache *cache, const char *location, int distance,
                          struct gnaw_slice *line) {
  size_t name_size;
  unsigned long center = gnaw_split_location(location, &name_size);
  if (center == 0) return false;
  uint64_t key = gnaw_hash_bytes(location, name_size);
  if (!gnaw_get_map_value(&cache->numbers, key)) {
    char *name = gnaw_format_text("%.*s", (int)name_size, location);
    GNAW_PUSH(&cache->files, read_source_file(name));
    gnaw_set_map_value(&cache->numbers, key, cache->files.count);
    free(name);
  }
  const struct gnaw_source_file *file =
      &cache->files.items[gnaw_get_map_value(&cache->numbers, key) - 1];
  size_t index = center - 1 + (size_t)distance, count = file->line_offsets.count;
  if (center > count || index >= count) return false;
  size_t start = file->line_offsets.items[index];
  size_t end = index + 1 < count ? file->line_offsets.items[index + 1] : file->text.size;
  while (end > start && (file->text.data[end - 1] == '\n' || file->text.data[end - 1] == '\r'))
    end--;
  *line = (struct gnaw_slice){(const uint8_t *)file->text.data + start,
                              GNAW_MIN(end - start, MAX_SOURCE_LINE_SIZE)};
  return true;
}

void gnaw_free_source_cache(struct gnaw_source_cache *cache) {
  for (size_t i = 0; i < cache->files.count; i++) {
    gnaw_free_buffer(&cache->files.items[i].text);
    free(cache->files.items[i].line_offsets.items);
  }
  free(cache->files.items);
  gnaw_free_hash_map(&cache->numbers);
}
