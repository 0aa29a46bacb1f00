/* The log of calls. */
#include <stdarg.h>

static FILE *scan_log_file; /* NULL selects stdout */
static void (*scan_on_event)(const char *kind, const char *name, double number);
#define SCAN_EVENT(kind, name, number) (scan_on_event ? scan_on_event(kind, name, number) : (void)0)

SCAN_HELPER void scan_log_bytes(FILE *file, const unsigned char *data, size_t size) {
  fputc('"', file);
  for (size_t i = 0; i < size && i < 100; i++) {
    if (data[i] == '"' || data[i] == '\\') fputc('\\', file);
    fprintf(file, data[i] >= ' ' && data[i] <= '~' ? "%c" : "\\%03o", data[i]);
  }
  fprintf(file, size > 100 ? "\"... (%zu bytes)" : "\"", size);
}

/* %s is a string, %b bytes and their count, %d and %u a long long, %f and %g a double, and %t a
 * string to print verbatim. */
SCAN_HELPER void scan_log(const char *format, ...) {
  FILE *file = scan_log_file ? scan_log_file : stdout;
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    const char directive = *format == '%' ? *++format : 0;
    if (directive == 't') {
      fputs(va_arg(arguments, const char *), file);
    } else if (directive == 'd' || directive == 'u') {
      const long long number = va_arg(arguments, long long);
      fprintf(file, directive == 'd' ? "%lld" : "%llu", number);
      SCAN_EVENT("number", "", directive == 'd' ? (double)number : (double)(uint64_t)number);
    } else if (directive == 'f' || directive == 'g') {
      const double number = va_arg(arguments, double);
      fprintf(file, "%.*g", directive == 'f' ? 8 : 16, number);
      SCAN_EVENT("number", "", number);
    } else if (directive) {
      const unsigned char *data = va_arg(arguments, const unsigned char *);
      scan_log_bytes(file, data,
                     directive == 's' ? strlen((const char *)data) : va_arg(arguments, size_t));
    } else {
      fputc(*format, file);
    }
  }
  va_end(arguments);
  fflush(file);
}

#define scan_begin_call(name) (SCAN_EVENT("call", name, 0), scan_log("%t(", name))
#define scan_end_call() SCAN_EVENT("return", "", 0)

/* Names the run of GNAW_SAME_ANSWER that makes the next call. */
#define scan_log_variation() scan_log(*repro_block.description ? "%t:\n" : "", repro_block.description)
