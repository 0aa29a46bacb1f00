#include "tool/scan/run/line_coverage.h"

#include "system/subprocess.h"
#include "tool/emit/emitter.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

/* From the relocation of a call to its return address, on x86 and on AArch64. */
static constexpr uint64_t RETURN_ADDRESS_OFFSET = 4;

static const char recorder_source[] = {
#embed "embedded/block_recorder.inc" suffix(, 0)
};

/* At one address, a function begins before its first block, and a block before its first line. */
enum marker_kind { MARKER_FUNCTION_END, MARKER_FUNCTION, MARKER_BLOCK, MARKER_LINE };

struct code_marker {
  uint64_t address;
  enum marker_kind kind;
  const char *text; /* the name of a MARKER_FUNCTION, or the location of a MARKER_LINE */
};

struct code_map {
  GNAW_VECTOR(struct code_marker) markers;
  uint64_t start_address; /* of the executable */
};

static const char *get_blocks_path(void) { return get_temporary_path("blocks"); }

string_list create_block_recorder(void) {
  const char *source = get_temporary_path("block_recorder.c"), *blocks = get_blocks_path();
  write_text_file(blocks, "");
  write_text_file(source,
                  format_text("#define SCAN_BLOCKS_PATH %s\n%s",
                              quote_string_literal(blocks, strlen(blocks)), recorder_source));
  string_list arguments = split_text("-O2 -Wl,--emit-relocs", " ");
  GNAW_PUSH(&arguments, source);
  return arguments;
}

static uint64_t parse_hex(const char *text) { return g_ascii_strtoull(text, nullptr, 16); }

/* Reads one line of readelf's symbols, relocations or line table. */
static void read_marker(struct code_map *map, const struct scan_library *library, char *line) {
  const char *fields[8] = {};
  size_t count = 0;
  for (char *field; count < GNAW_ARRAY_LENGTH(fields) && (field = strsep(&line, " "));)
    if (*field) fields[count++] = field;
  if (count == 8 && g_str_equal(fields[7], "__executable_start")) {
    map->start_address = parse_hex(fields[1]);
  } else if (count == 8 && g_str_equal(fields[3], "FUNC") &&
             g_hash_table_contains(library->program.bodies_by_name, fields[7]) &&
             !g_str_equal(fields[7], "main")) {
    const uint64_t start = parse_hex(fields[1]), size = g_ascii_strtoull(fields[2], nullptr, 0);
    GNAW_PUSH(&map->markers, (struct code_marker){start, MARKER_FUNCTION, g_strdup(fields[7])});
    GNAW_PUSH(&map->markers,
              (struct code_marker){.address = start + size, .kind = MARKER_FUNCTION_END});
  } else if (count >= 5 && g_str_has_prefix(fields[2], "R_") &&
             g_str_equal(fields[4], "__sanitizer_cov_trace_pc")) {
    /* On x86, the opcode precedes the relocation. */
    GNAW_PUSH(&map->markers,
              (struct code_marker){.address = parse_hex(fields[0]) - 1, .kind = MARKER_BLOCK});
  } else if (count >= 3 && g_str_has_prefix(fields[2], "0x") && fields[1][0] >= '1' &&
             fields[1][0] <= '9') {
    GNAW_PUSH(&map->markers, (struct code_marker){parse_hex(fields[2]), MARKER_LINE,
                                                  format_text("%s:%s", fields[0], fields[1])});
  }
}

static int compare_markers(const void *left, const void *right) {
  const struct code_marker *a = left, *b = right;
  return a->address != b->address ? (a->address > b->address ? 1 : -1)
                                  : (int)a->kind - (int)b->kind;
}

static struct code_map read_code_map(const struct scan_state *scan) {
  const char *const arguments[] = {"readelf",
                                   "--wide",
                                   "--syms",
                                   "--relocs",
                                   "--debug-dump=decodedline",
                                   scan->properties_program,
                                   nullptr};
  struct gnaw_byte_buffer output = {};
  struct gnaw_error error;
  const int status = gnaw_run_subprocess(arguments, &output, false, &error);
  if (status)
    raise_error("cannot measure line coverage: %s", status < 0 ? error.message : "readelf failed");
  struct code_map map = {};
  for (char *rest = output.data, *line; (line = strsep(&rest, "\n"));)
    read_marker(&map, scan->library, line);
  gnaw_free_buffer(&output);
  if (map.markers.count)
    qsort(map.markers.items, map.markers.count, sizeof *map.markers.items, compare_markers);
  return map;
}

/* Without optimization, the code from one call of the coverage hook to the next is one block. */
void measure_line_coverage(struct scan_state *scan) {
  g_autofree char *marks = nullptr;
  size_t mark_count = 0;
  if (!scan->specs.count || !g_file_get_contents(get_blocks_path(), &marks, &mark_count, nullptr))
    return;
  const struct code_map map = read_code_map(scan);
  g_autoptr(GHashTable) lines = create_string_table();
  g_autoptr(GHashTable) reached_lines = create_string_table();
  g_autoptr(GHashTable) instrumented_names = create_string_table();
  g_autoptr(GHashTable) called_names = create_string_table();
  const char *function_name = nullptr;
  bool is_in_block = false, is_reached = false;
  FOR_EACH(marker, map.markers) {
    const uint64_t offset = marker->address + 1 + RETURN_ADDRESS_OFFSET - map.start_address;
    if (marker->kind == MARKER_LINE) {
      if (is_in_block) add_to_set(lines, marker->text);
      if (is_in_block && is_reached) add_to_set(reached_lines, marker->text);
    } else if (marker->kind == MARKER_BLOCK) {
      is_in_block = function_name;
      is_reached = offset < mark_count && marks[offset];
      if (function_name) add_to_set(instrumented_names, function_name);
      if (function_name && is_reached) add_to_set(called_names, function_name);
    } else {
      function_name = marker->text;
      is_in_block = false;
    }
  }
  FOR_EACH(function, scan->library->functions) {
    const char *name = (*function)->name;
    if (!(*function)->is_scanned || !g_hash_table_contains(instrumented_names, name) ||
        g_hash_table_contains(called_names, name))
      continue;
    (*function)->is_scanned = false;
    skip_function(*function, "no case had the objects that it takes");
  }
  scan->line_count = g_hash_table_size(lines);
  scan->reached_line_count = g_hash_table_size(reached_lines);
}
