/* Tells case text from raw input, and splits a file into the inputs of single executions. */
#ifndef GNAW_CORPUS_INPUT_FORMAT_H
#define GNAW_CORPUS_INPUT_FORMAT_H

#include "base/memory.h"

enum gnaw_input_format {
  GNAW_FORMAT_CHOICES,
  GNAW_FORMAT_RAW,
  GNAW_FORMAT_CASE,        /* a syntax error or a mismatched value ends the execution as stale */
  GNAW_FORMAT_LENIENT_CASE /* runs despite those, since a fuzzer may have mutated the text */
};

/* The input of one execution. */
struct gnaw_encoded_input {
  enum gnaw_input_format format;
  struct gnaw_slice bytes;
  uint32_t line;      /* on which a case starts in its file */
  bool has_successor; /* it only sets up state for a later case, so a discard is not stale */
};

/* Has the members of GNAW_VECTOR(struct gnaw_encoded_input). */
struct gnaw_input_list {
  struct gnaw_encoded_input *items;
  size_t count, capacity;
};

/* Whether `path`, which may be nullptr, ends in ".case". */
bool gnaw_is_case_path(const char *path);

/* Whether the name ends in the SHA-1 digest by which libFuzzer names corpus files and artifacts. */
bool gnaw_has_digest_name(const char *path);

/* `path` is nullptr for an input that a fuzzer passes in memory. A file that holds a case in UTF-16
 * or inside other text is GNAW_FORMAT_CASE, so that the parser rejects it with the cause. */
enum gnaw_input_format gnaw_detect_input_format(const char *path, struct gnaw_slice content);

/* Whether the input must match its property: it is case text that no fuzzer has written. */
bool gnaw_requires_strict_replay(const char *path, enum gnaw_input_format format);

/* Replaces `inputs` by slices of `content`: one, or one for each case of a multi-case file. */
void gnaw_split_file(enum gnaw_input_format format, struct gnaw_slice content,
                     struct gnaw_input_list *inputs);

#endif
