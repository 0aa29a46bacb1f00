#include "crash/sanitizer_report.h"

/* In a pattern, '*' matches any characters within the line. The first matching pattern applies. */
struct report_pattern {
  const char *pattern, *name;
  enum gnaw_failure_kind kind;
};

/* The descriptions after "...Sanitizer: " that do not start with their error type. */
static const struct report_pattern description_patterns[] = {
    {"detected memory leaks", "leak", GNAW_FAILURE_LEAK},
    {"stack-overflow", "stack-overflow", GNAW_FAILURE_STACK_OVERFLOW},
    {"requested allocation size", "out-of-memory", GNAW_FAILURE_MEMORY},
    {"*out of memory", "out-of-memory", GNAW_FAILURE_MEMORY},
    {"*RSS limit", "out-of-memory", GNAW_FAILURE_MEMORY},
    {"SEGV ", "SIGSEGV", GNAW_FAILURE_SIGNAL},
    {"BUS ", "SIGBUS", GNAW_FAILURE_SIGNAL},
    {"FPE ", "SIGFPE", GNAW_FAILURE_SIGNAL},
    {"ILL ", "SIGILL", GNAW_FAILURE_SIGNAL},
    {"ABRT ", "SIGABRT", GNAW_FAILURE_SIGNAL},
    {"TRAP ", "SIGTRAP", GNAW_FAILURE_SIGNAL},
    {"UNKNOWN SIGNAL", "unknown-signal", GNAW_FAILURE_SIGNAL},
    {"attempting double-free", "double-free", GNAW_FAILURE_SANITIZER},
    {"attempting free", "bad-free", GNAW_FAILURE_SANITIZER},
    {"attempting to call malloc_usable_size", "bad-malloc_usable_size", GNAW_FAILURE_SANITIZER},
    {"attempting to call __sanitizer_get_allocated_size", "bad-__sanitizer_get_allocated_size",
     GNAW_FAILURE_SANITIZER},
    {"calloc parameters", "calloc-overflow", GNAW_FAILURE_SANITIZER},
    {"reallocarray parameters", "reallocarray-overflow", GNAW_FAILURE_SANITIZER},
    {"pvalloc parameters", "pvalloc-overflow", GNAW_FAILURE_SANITIZER},
    {"invalid allocation alignment", "invalid-allocation-alignment", GNAW_FAILURE_SANITIZER},
    {"invalid *in aligned_alloc", "invalid-aligned-alloc-alignment", GNAW_FAILURE_SANITIZER},
    {"invalid *in posix_memalign", "invalid-posix-memalign-alignment", GNAW_FAILURE_SANITIZER},
    {"Joining ", "invalid-thread-join", GNAW_FAILURE_SANITIZER},
    {"data race on vptr", "data-race-on-vptr", GNAW_FAILURE_SANITIZER},
    {"data race", "data-race", GNAW_FAILURE_SANITIZER},
    {"race on external object", "external-race", GNAW_FAILURE_SANITIZER},
    {"thread leak", "thread-leak", GNAW_FAILURE_SANITIZER},
    {"destroy of a locked mutex", "locked-mutex-destroy", GNAW_FAILURE_SANITIZER},
    {"double lock of a mutex", "mutex-double-lock", GNAW_FAILURE_SANITIZER},
    {"use of an invalid mutex", "mutex-invalid-access", GNAW_FAILURE_SANITIZER},
    {"unlock of an unlocked mutex", "mutex-bad-unlock", GNAW_FAILURE_SANITIZER},
    {"read lock of a write locked", "mutex-bad-read-lock", GNAW_FAILURE_SANITIZER},
    {"read unlock of a write locked", "mutex-bad-read-unlock", GNAW_FAILURE_SANITIZER},
    {"mutex held in the wrong context", "mutex-held-in-wrong-context", GNAW_FAILURE_SANITIZER},
    {"signal-unsafe call", "signal-unsafe-call", GNAW_FAILURE_SANITIZER},
    {"signal handler spoils errno", "errno-in-signal-handler", GNAW_FAILURE_SANITIZER},
};

/* UBSan's messages, and the names that __ubsan_get_current_report_data gives them. */
static const struct {
  const char *pattern, *name;
} undefined_behavior_patterns[] = {
    {"signed integer overflow", "signed-integer-overflow"},
    {"unsigned integer overflow", "unsigned-integer-overflow"},
    {"negation of *; cast to an unsigned", "signed-integer-overflow"},
    {"negation of ", "unsigned-integer-overflow"},
    {"division of ", "signed-integer-overflow"},
    {"division by zero", "integer-divide-by-zero"},
    {"shift exponent ", "invalid-shift-exponent"},
    {"left shift of ", "invalid-shift-base"},
    {"index ", "out-of-bounds-index"},
    {"access out of bounds", "local-out-of-bounds"},
    {"execution reached an unreachable", "unreachable-call"},
    {"execution reached the end", "missing-return"},
    {"variable length array bound", "non-positive-vla-index"},
    {"load of value *for type 'bool'", "invalid-bool-load"},
    {"load of value *for type '_Bool'", "invalid-bool-load"},
    {"load of value ", "invalid-enum-load"},
    {"passing zero to ", "invalid-builtin-use"},
    {"assumption is violated", "invalid-builtin-use"},
    {"assumption of ", "alignment-assumption"},
    {"null pointer returned", "invalid-null-return"},
    {"null pointer passed", "invalid-null-argument"},
    {"applying zero offset", "nullptr-with-offset"},
    {"applying non-zero offset to non-null", "nullptr-after-nonzero-offset"},
    {"applying non-zero offset", "nullptr-with-nonzero-offset"},
    {"call to function ", "function-type-mismatch"},
    {"control flow integrity", "cfi-bad-type"},
    {"* overflowed to ", "pointer-overflow"},
    {"* null pointer of type", "null-pointer-use"},
    {"* misaligned address", "misaligned-pointer-use"},
    {"* with insufficient space", "insufficient-object-size"},
    {"* which does not point to an object", "dynamic-type-mismatch"},
    {"* is outside the range", "float-cast-overflow"},
    {"", "undefined-behavior"},
};

/* Returns the end of the shortest prefix of `text` that matches `pattern`, or nullptr. */
static const char *match_pattern(const char *text, const char *pattern) {
  for (; *pattern && *pattern != '*'; pattern++, text++)
    if (*text != *pattern) return nullptr;
  if (!*pattern) return text;
  for (; *text && *text != '\n'; text++) {
    const char *end = match_pattern(text, pattern + 1);
    if (end) return end;
  }
  return nullptr;
}

static const char *find_line_end(const char *text) {
  while (*text && *text != '\n') text++;
  return text;
}

static const char *find_next_line(const char *text) {
  text = find_line_end(text);
  return *text ? text + 1 : text;
}

/* Parses the lowercase digits in `base` that start `text`. */
static uint64_t parse_number(const char *text, unsigned base) {
  uint64_t number = 0;
  for (;; text++) {
    unsigned digit = *text <= '9'   ? (unsigned)(*text - '0')
                     : *text >= 'a' ? (unsigned)(*text - 'a' + 10)
                                    : base;
    if (digit >= base) return number;
    number = number * base + digit;
  }
}

static struct gnaw_slice make_slice(const char *start, const char *end) {
  return (struct gnaw_slice){(const uint8_t *)start, (size_t)(end - start)};
}

/* Stores `prefix` and the first word of `text` as the report's name. */
static void set_report_name(struct gnaw_sanitizer_report *report, const char *prefix,
                            const char *text) {
  size_t size = 0;
  while (*prefix && size + 1 < sizeof report->name) report->name[size++] = *prefix++;
  while (*text > ' ' && *text != ':' && size + 1 < sizeof report->name)
    report->name[size++] = *text++;
  report->name[size] = '\0';
}

static void parse_description(const char *description, struct gnaw_sanitizer_report *report) {
  const char *function = match_pattern(description, "bad parameters to ");
  report->kind = GNAW_FAILURE_SANITIZER;
  report->is_wild_pointer = match_pattern(description, "unknown-crash") != nullptr;
  set_report_name(report, function ? "bad-" : "", function ? function : description);
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(description_patterns); i++) {
    if (!match_pattern(description, description_patterns[i].pattern)) continue;
    report->kind = description_patterns[i].kind;
    set_report_name(report, "", description_patterns[i].name);
    return;
  }
}

/* Skips the escape sequences that a sanitizer prints to a terminal. */
static const char *skip_colors(const char *text) {
  for (const char *end; (end = match_pattern(text, "\033[*m"));) text = end;
  return text;
}

/* Parses the next "(32-bit, signed)" of a message, and returns the text after it. */
static const char *parse_integer_type(const char *text, unsigned *bit_count, bool *is_signed) {
  const char *digit = match_pattern(text, "* value * (");
  if (!digit) return text;
  *bit_count = (unsigned)parse_number(digit, 10);
  const char *signedness = match_pattern(digit, "*, ");
  *is_signed = signedness && *signedness == 's';
  return digit;
}

static const char *get_undefined_behavior_name(const char *message) {
  if (match_pattern(message, "implicit conversion ")) {
    unsigned source_bits = 0, target_bits = 0;
    bool is_source_signed = false, is_target_signed = false;
    parse_integer_type(parse_integer_type(message, &source_bits, &is_source_signed), &target_bits,
                       &is_target_signed);
    if (target_bits >= source_bits) return "implicit-integer-sign-change";
    if (is_source_signed) return "implicit-signed-integer-truncation";
    return is_target_signed ? "implicit-signed-integer-truncation-or-sign-change"
                            : "implicit-unsigned-integer-truncation";
  }
  size_t index = 0;
  while (!match_pattern(message, undefined_behavior_patterns[index].pattern)) index++;
  return undefined_behavior_patterns[index].name;
}

static bool parse_undefined_behavior(const char *line, struct gnaw_sanitizer_report *report) {
  const char *location = skip_colors(line);
  for (const char *colon = location; *colon && *colon != '\n'; colon++) {
    const char *message =
        *colon == ':' ? match_pattern(skip_colors(colon + 1), " runtime error: ") : nullptr;
    if (!message) continue;
    const char *end = message = skip_colors(message);
    while (*end && *end != '\n' && *end != '\033') end++;
    report->kind = GNAW_FAILURE_UNDEFINED;
    report->location = make_slice(location, colon);
    report->message = make_slice(message, end);
    set_report_name(report, "", get_undefined_behavior_name(message));
    return true;
  }
  return false;
}

static bool parse_report_line(const char *line, struct gnaw_sanitizer_report *report) {
  *report = (struct gnaw_sanitizer_report){.first_line = make_slice(line, find_line_end(line))};
  const char *description = match_pattern(line, "*ERROR: ");
  if (description) description = match_pattern(description, "*Sanitizer: ");
  /* These two also print warnings that are not reports, such as about the memory layout. */
  if (!description && match_pattern(line, "*WARNING: MemorySanitizer: use-of-"))
    description = match_pattern(line, "*WARNING: MemorySanitizer: ");
  if (!description && (description = match_pattern(line, "*WARNING: ThreadSanitizer: ")) &&
      !match_pattern(description, "* (pid="))
    return false;
  if (!description) return parse_undefined_behavior(line, report);
  parse_description(description, report);
  return true;
}

bool gnaw_parse_sanitizer_report(const char *text, struct gnaw_sanitizer_report *report) {
  for (; *text; text = find_next_line(text))
    if (parse_report_line(text, report)) return true;
  return false;
}

/* Appends `text` to the NUL-terminated string in `out`, as far as `capacity` allows. */
static void append_truncated(char *out, size_t capacity, struct gnaw_slice text) {
  /* volatile keeps the compiler from replacing the loops by calls of strlen and memcpy. */
  volatile char *cursor = out;
  while (*cursor) cursor++;
  for (size_t i = 0; i < text.size && cursor + 1 < out + capacity; i++)
    *cursor++ = (char)text.data[i];
  *cursor = '\0';
}

void gnaw_set_failure_from_report(struct gnaw_failure *failure,
                                  const struct gnaw_sanitizer_report *report) {
  static const char label[] = "runtime error: ";
  struct gnaw_execution_result *text = &failure->text;
  bool is_undefined = report->kind == GNAW_FAILURE_UNDEFINED;
  failure->kind = report->kind;
  failure->is_wild_pointer = report->is_wild_pointer;
  failure->name[0] = text->location[0] = text->detail[0] = '\0';
  append_truncated(failure->name, sizeof failure->name,
                   make_slice(report->name, find_line_end(report->name)));
  append_truncated(text->location, sizeof text->location, report->location);
  append_truncated(text->detail, sizeof text->detail,
                   is_undefined ? make_slice(label, label + sizeof label - 1) : report->first_line);
  append_truncated(text->detail, sizeof text->detail, report->message);
}

/* Parses "0x... is located 2 bytes after 8-byte region [0x...,0x...)". */
static void parse_region(const char *line, struct gnaw_sanitizer_details *details) {
  static const char marker[] = "*-byte region [0x";
  const char *address = match_pattern(line, marker);
  if (!address || details->region_address) return;
  const char *size = address - (sizeof marker - 2);
  while (size > line && size[-1] != ' ') size--;
  details->region_address = parse_number(address, 16);
  details->region_size = parse_number(size, 10);
  details->is_before_region =
      match_pattern(line, "* bytes before ") || match_pattern(line, "* to the left of ");
}

struct gnaw_sanitizer_details gnaw_parse_sanitizer_details(const char *text) {
  struct gnaw_sanitizer_details details = {};
  for (; *text; text = find_next_line(text)) {
    const char *line = skip_colors(text), *summary = match_pattern(line, "SUMMARY: *Sanitizer: ");
    if (summary) {
      details.leaked_size = match_pattern(summary, "* leaked in ") ? parse_number(summary, 10) : 0;
      break;
    }
    const char *read_size = match_pattern(line, "READ of size "),
               *write_size = match_pattern(line, "WRITE of size ");
    if (read_size || write_size) {
      details.access = read_size ? GNAW_ACCESS_READ : GNAW_ACCESS_WRITE;
      details.access_size = parse_number(read_size ? read_size : write_size, 10);
    }
    parse_region(line, &details);
    details.is_null_call |= match_pattern(line, "*pc points to the zero page") != nullptr;
  }
  return details;
}

bool gnaw_has_sanitizer_stack(const char *text) {
  while (*text && !match_pattern(text, "*    #0 ")) text = find_next_line(text);
  return *text != '\0';
}

bool gnaw_parse_sanitizer_stack(const char *text, struct gnaw_stack *stack) {
  for (; *text; text = find_next_line(text)) {
    const char *number = match_pattern(text, "*    #");
    const char *digit = number ? match_pattern(number, "* 0x") : nullptr;
    if (!digit) continue;
    if (stack->count == GNAW_MAX_FRAMES || (*number == '0' && stack->count > 0)) return false;
    uintptr_t address = (uintptr_t)parse_number(digit, 16);
    /* Inlined frames repeat their address. */
    if (stack->count == 0 || stack->addresses[stack->count - 1] != address)
      stack->addresses[stack->count++] = address;
  }
  return true;
}
