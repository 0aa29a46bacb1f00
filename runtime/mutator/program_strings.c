#include "mutator/program_strings.h"

#include "mutator/text_syntax.h"

#include <link.h>
#include <stdlib.h>

constexpr size_t MAX_STRING_SIZE = 512;
/* A long string gets one entry for each part of this size, and so is selected more often. */
constexpr size_t STRING_PART_SIZE = 48;
constexpr size_t MAX_STRING_COUNT = 1 << 17;
constexpr size_t MAX_SCANNED_SIZE = 32 << 20;

struct module_scan {
  struct gnaw_program_strings *strings;
  uintptr_t address, code_start, code_end;
  struct gnaw_slice data;
  uint8_t
      *loaded_by[2]; /* a bit for each byte of `data`: by other code, and by instrumented code */
};

/* The scans read the redzones between instrumented globals. */
#define READS_REDZONES __attribute__((no_sanitize_address))

READS_REDZONES static size_t measure_text(struct gnaw_slice data, size_t start, size_t max_size) {
  size_t end = start, limit = start + GNAW_MIN(data.size - start, max_size);
  while (end < limit && ((uint8_t)(data.data[end] - ' ') < 95 || data.data[end] == '\n')) end++;
  return end - start;
}

/* Position-independent x86-64 code loads an address with `lea offset(%rip), register`. */
READS_REDZONES static void scan_code(struct module_scan *scan, struct gnaw_slice code) {
#ifndef __x86_64__
  code.size = 0;
#endif
  for (const uint8_t *next = code.data; next + 6 <= code.data + code.size; next++) {
    if (next[0] != 0x8d || (next[1] & 0xc7) != 0x05) continue;
    uintptr_t pc = (uintptr_t)next;
    uintptr_t offset =
        pc + 6 + (uintptr_t)(int32_t)gnaw_load32(next + 2) - (uintptr_t)scan->data.data;
    if (offset >= scan->data.size) continue;
    bool is_instrumented = pc >= scan->code_start && pc < scan->code_end;
    scan->loaded_by[is_instrumented][offset / 8] |= (uint8_t)(1 << offset % 8);
    size_t size = is_instrumented ? measure_text(scan->data, offset, MAX_STRING_SIZE) : 0;
    if (size >= 2)
      GNAW_PUSH(&scan->strings->references,
                (struct gnaw_string_reference){pc, {scan->data.data + offset, size}});
  }
}

READS_REDZONES static void scan_data(struct module_scan *scan) {
  struct gnaw_slice data = scan->data;
  for (size_t start = 0, size; start < data.size && scan->strings->strings.count < MAX_STRING_COUNT;
       start += size + 1) {
    size = measure_text(data, start, SIZE_MAX);
    if (size < 2) continue;
    /* A short run next to binary data is most likely binary data too. */
    bool is_delimited = (start == 0 || data.data[start - 1] == 0) && start + size < data.size &&
                        data.data[start + size] == 0;
    bool is_foreign = scan->loaded_by[false][start / 8] >> start % 8 &
                      ~scan->loaded_by[true][start / 8] >> start % 8 & 1;
    for (size_t part = 0; (is_delimited || size >= 16) && !is_foreign &&
                          part < GNAW_MIN(size, 16 * STRING_PART_SIZE);
         part += STRING_PART_SIZE)
      GNAW_PUSH(
          &scan->strings->strings,
          (struct gnaw_slice){data.data + start + part, GNAW_MIN(size - part, MAX_STRING_SIZE)});
  }
}

static struct gnaw_slice get_segment_bytes(const struct dl_phdr_info *module,
                                           const ElfW(Phdr) * segment) {
  return (struct gnaw_slice){(const uint8_t *)(module->dlpi_addr + segment->p_vaddr),
                             GNAW_MIN(segment->p_filesz, MAX_SCANNED_SIZE)};
}

static int scan_module(struct dl_phdr_info *module, size_t, void *context) {
  struct module_scan *scan = context;
  const ElfW(Phdr) *code = nullptr, *data = nullptr;
  bool has_address = false;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr;
       segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD) continue;
    has_address |= scan->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    /* The last read-only segment holds .rodata; an earlier one has only symbols. */
    if (segment->p_flags == PF_R) data = segment;
    if (segment->p_flags == (PF_R | PF_X)) code = segment;
  }
  if (!has_address || !code) return has_address;
  scan->data = get_segment_bytes(module, data ? data : code);
  for (size_t i = 0; i < 2; i++) scan->loaded_by[i] = gnaw_allocate(scan->data.size / 8 + 1, 1);
  if (scan->code_start < scan->code_end) scan_code(scan, get_segment_bytes(module, code));
  scan_data(scan);
  for (size_t i = 0; i < 2; i++) free(scan->loaded_by[i]);
  return 1;
}

static int compare_references(const void *a, const void *b) {
  const struct gnaw_string_reference *x = a, *y = b;
  return (x->pc > y->pc) - (x->pc < y->pc);
}

void gnaw_collect_program_strings(struct gnaw_program_strings *strings, const void *address,
                                  uintptr_t code_start, uintptr_t code_end) {
  size_t old_count = strings->references.count;
  dl_iterate_phdr(scan_module, &(struct module_scan){.strings = strings,
                                                     .address = (uintptr_t)address,
                                                     .code_start = code_start,
                                                     .code_end = code_end});
  if (old_count > 0)
    qsort(strings->references.items, strings->references.count, sizeof *strings->references.items,
          compare_references);
}

void gnaw_free_program_strings(struct gnaw_program_strings *strings) {
  free(strings->strings.items);
  free(strings->successful.items);
  free(strings->references.items);
}

struct gnaw_slice gnaw_select_program_string(const struct gnaw_program_strings *strings,
                                             struct gnaw_random *random, uint32_t *index) {
  size_t count = strings->strings.count;
  if (count == 0) return (struct gnaw_slice){};
  uint64_t bits = gnaw_get_random_bits(random), position = gnaw_reduce_to_range(bits, count);
  if (strings->successful.count > 0 && bits & 1) {
    uint64_t distance = gnaw_get_random_magnitude(random, 64) - 1;
    position = strings->successful.items[gnaw_reduce_to_range(bits, strings->successful.count)];
    position = (bits & 2 ? position + distance : position + 64 * count - distance) % count;
  }
  *index = (uint32_t)position;
  struct gnaw_slice string = strings->strings.items[position];
  if ((string.size <= 24 && bits & 12) || (bits & 0x70) == 0) return string;
  size_t offset = (size_t)gnaw_get_random_below(random, GNAW_MIN(string.size, STRING_PART_SIZE));
  struct gnaw_byte_range words = gnaw_find_word(string, offset);
  /* A very long word may be a table of keywords with no separators. */
  if (words.size > 32)
    words = (struct gnaw_byte_range){offset, GNAW_MIN(string.size - offset, 3 + (bits >> 16) % 7)};
  else
    for (bits >>= 8; (bits & 3) == 0 && words.offset + words.size < string.size;
         bits = bits >> 2 | 1 << 12) {
      struct gnaw_byte_range next = gnaw_find_word(string, words.offset + words.size);
      words.size = next.offset + next.size - words.offset;
    }
  return words.size > 0 ? gnaw_get_range_bytes(string, words) : string;
}

size_t gnaw_find_string_reference(const struct gnaw_program_strings *strings, uintptr_t pc) {
  size_t low = 0;
  for (size_t high = strings->references.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (strings->references.items[middle].pc < pc)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
