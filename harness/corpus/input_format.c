#include "corpus/input_format.h"

#include "base/text.h"
#include "case_format/parse.h"
#include "decoder/case_header.h"
#include "decoder/raw_input.h"

#include <string.h>

bool gnaw_is_case_path(const char *path) { return path && gnaw_has_suffix(path, ".case"); }

bool gnaw_has_digest_name(const char *path) {
  constexpr size_t digest_length = 40;
  size_t length = strlen(path);
  return length >= digest_length &&
         strspn(path + length - digest_length, "0123456789abcdef") == digest_length;
}

/* Recognizes the file names of libFuzzer, Centipede, AFL++, ClusterFuzz and honggfuzz. */
static bool is_fuzzer_output(const char *path) {
  if (!path) return true;
  const char *name = gnaw_get_base_name(path);
  return gnaw_has_digest_name(name) || gnaw_has_prefix(name, "id:") ||
         gnaw_has_prefix(name, "clusterfuzz-testcase") || gnaw_has_suffix(name, ".fuzz") ||
         gnaw_has_suffix(name, ".honggfuzz.cov");
}

static bool contains_case_header(struct gnaw_slice content) {
  /* Matches both byte orders. */
  static const char utf16_header[] = "g\0n\0a\0w\0 \0c\0a\0s\0e\0 \0v";
  struct gnaw_slice file, later_choices;
  if (content.size == 0 || gnaw_split_raw_input(content, &file, &later_choices)) return false;
  if (!memchr(content.data, '\0', content.size)) return gnaw_find_case_header(content) != SIZE_MAX;
  return memmem(content.data, content.size, utf16_header, sizeof utf16_header - 1) != nullptr;
}

enum gnaw_input_format gnaw_detect_input_format(const char *path, struct gnaw_slice content) {
  if (gnaw_is_case_path(path)) return GNAW_FORMAT_CASE;
  if (gnaw_is_case_text(content)) return GNAW_FORMAT_LENIENT_CASE;
  return !is_fuzzer_output(path) && contains_case_header(content) ? GNAW_FORMAT_CASE
                                                                  : GNAW_FORMAT_RAW;
}

bool gnaw_requires_strict_replay(const char *path, enum gnaw_input_format format) {
  return format == GNAW_FORMAT_CASE ||
         (format == GNAW_FORMAT_LENIENT_CASE && !is_fuzzer_output(path));
}

/* Spares most files, which hold one case, a second parse. */
static bool may_have_several_headers(struct gnaw_slice content) {
  const uint8_t *first = memmem(content.data, content.size, "gnaw", 4);
  return first && memmem(first + 1, content.size - (size_t)(first + 1 - content.data), "gnaw", 4);
}

void gnaw_split_file(enum gnaw_input_format format, struct gnaw_slice content,
                     struct gnaw_input_list *inputs) {
  inputs->count = 0;
  if (format == GNAW_FORMAT_RAW || !may_have_several_headers(content)) {
    GNAW_PUSH(inputs, (struct gnaw_encoded_input){.format = format, .bytes = content, .line = 1});
    return;
  }
  struct gnaw_case parsed = {};
  for (struct gnaw_case_reader reader = gnaw_make_case_reader(content);
       gnaw_has_more_cases(&reader);) {
    struct gnaw_case_reader start = reader;
    gnaw_parse_case(&reader, &parsed);
    struct gnaw_slice text = {.data = content.data + start.offset,
                              .size = reader.offset - start.offset};
    GNAW_PUSH(inputs, (struct gnaw_encoded_input){.format = format,
                                                  .bytes = text,
                                                  .line = start.line,
                                                  .has_successor = gnaw_has_more_cases(&reader)});
  }
  gnaw_free_case(&parsed);
}
