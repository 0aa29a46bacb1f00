/* A plain libFuzzer harness with several parsers, of which the variable TARGET selects one. */
#include <ctype.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
  if (!(condition)) return 0
#define UNINSTRUMENTED __attribute__((noinline, no_sanitize("coverage"))) static

typedef int parser(const uint8_t *data, size_t size);
parser LLVMFuzzerTestOneInput, parse_plugin_input;
int LLVMFuzzerInitialize(int *argc, char ***argv);

static int report_bug(void) {
  fputs("planted bug\n", stderr);
  abort();
}

UNINSTRUMENTED uint32_t read_big_endian(const uint8_t *data) {
  return (uint32_t)data[0] << 24 | (uint32_t)data[1] << 16 | (uint32_t)data[2] << 8 | data[3];
}

#ifdef PLUGIN
int parse_plugin_input(const uint8_t *data, size_t size) {
  REQUIRE(size >= 12 && read_big_endian(data) == 0x89504c47);
  REQUIRE(read_big_endian(data + 4) == 0x0badf00d);
  REQUIRE(read_big_endian(data + 8) == 0x7e57ab1e);
  return report_bug();
}
#else
static int parse_linear(const uint8_t *data, size_t size) {
  uint32_t value;
  REQUIRE(size >= 8);
  memcpy(&value, data, sizeof value);
  REQUIRE(value * 7 + 12345 == 0x5eadbeef);
  return report_bug();
}

UNINSTRUMENTED uint32_t compute_checksum(const uint8_t *data, size_t size) {
  uint32_t sum = 2166136261;
  for (size_t i = 0; i < size; i++) sum = (sum ^ data[i]) * 16777619;
  return sum;
}

static int parse_checksummed(const uint8_t *data, size_t size) {
  REQUIRE(size >= 16 && read_big_endian(data) == compute_checksum(data + 4, size - 4));
  REQUIRE(read_big_endian(data + 4) == 0x43484b31);
  REQUIRE(read_big_endian(data + 8) == 0x00c0ffee);
  REQUIRE(read_big_endian(data + 12) == 0x12345678);
  return report_bug();
}

static int parse_folded_text(const uint8_t *data, size_t size) {
  char text[64] = {0};
  for (size_t i = 0; i < size && i < 63; i++) text[i] = (char)toupper(data[i]);
  REQUIRE(strncmp(text, "CONTENT-LENGTH:", 15) == 0);
  REQUIRE(strtoul(text + 15, NULL, 10) == 73519024);
  return report_bug();
}

UNINSTRUMENTED int has_keyword(const uint8_t *data, size_t size, const char *keyword) {
  for (size_t start = 0; start < size; start++) {
    size_t length = 0;
    while (start + length < size && keyword[length] && data[start + length] == keyword[length])
      length++;
    if (!keyword[length]) return 1;
  }
  return 0;
}

/* No hook reports this comparison, so the keyword must come from the program's data. */
static int parse_keyword(const uint8_t *data, size_t size) {
  const char *volatile keyword = "rendezvous";
  REQUIRE(has_keyword(data, size, keyword));
  return report_bug();
}

/* The hit counters wrap at 256, so only the stack depth shows progress. */
static size_t measure_nesting(const uint8_t *data, size_t size, size_t depth) {
  volatile char frame[512];
  frame[0] = 0;
  return depth < size && data[depth] == "([{<"[depth % 4]
             ? measure_nesting(data, size, depth + 1) + (size_t)frame[0]
             : depth;
}

UNINSTRUMENTED int is_deep(size_t depth) { return depth > 3500; }

static int parse_nested(const uint8_t *data, size_t size) {
  REQUIRE(is_deep(measure_nesting(data, size, 0)));
  return report_bug();
}

/* Keeps coverage growing with the size and with the high bit of the bytes. */
static int count_bytes(const uint8_t *data, size_t size) {
  static volatile size_t counts[2];
  for (size_t i = 0; i < size; i++) {
    if (data[i] > 127)
      counts[0]++;
    else
      counts[1]++;
  }
  return 0;
}

static int check_limits(const uint8_t *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (i >= 24 || data[i] > 127) report_bug();
  return count_bytes(data, size);
}

static int reject_x(const uint8_t *data, size_t size) {
  count_bytes(data, size);
  return size > 0 && data[0] == 'x' ? -1 : 0;
}

static parser *selected_parser;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc;
  (void)argv;
  static const struct {
    const char *name;
    parser *parse;
  } parsers[] = {{"linear", parse_linear},      {"checksum", parse_checksummed},
                 {"folded", parse_folded_text}, {"keyword", parse_keyword},
                 {"count", count_bytes},        {"limits", check_limits},
                 {"reject", reject_x},          {"nested", parse_nested}};
  for (size_t i = 0; i < sizeof parsers / sizeof *parsers; i++)
    if (strcmp(parsers[i].name, getenv("TARGET")) == 0) selected_parser = parsers[i].parse;
  if (!selected_parser)
    selected_parser = (parser *)dlsym(dlopen(getenv("TARGET"), RTLD_NOW), "parse_plugin_input");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return selected_parser(data, size); }

#ifdef OWN_MUTATOR
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  size = 1 + seed % 20;
  memset(data, 'm', size);
  return size;
}
#endif
#endif
