/* Problems whose shape no span describes: flat matrices, trees, records and ranges. */
#include "problems.h"

#include <string.h>

const struct problem shape_problems[] = {
    {"flat_matrix", "2 2 90 0 0 90", 700},
    {"image", "1 1 '\\c8'", 1200},
    {"triangle", "3 true true true", 200},
    {"parent_array", "5 0 1 2 3", 700},
    {"range_of_a_list", "[1, 0, 0] 0 2", 200},
    {"far_apart", "200 1000", 400},
    {"common_factor", "10 15", 1200},
    {"heavy_tree", "50 [100 [], 100 []]", 800},
    {"leaves_last", "node 0 leaf node 0 leaf node 0 leaf leaf", 400},
    {"whole_blocks", "32 bytes", 300},
    {"two_byte_length", "'\\0\\3\\0\\0\\c8'", 300},
    {"wide_text", "'\\e0\\a0\\80\\f0\\90\\80\\80'", 300},
    {"absorbing_float", "16777216.0", 100},
    {},
};

GNAW_PROPERTY(flat_matrix) {
  int64_t cells[10][10], rows = gnaw_int("rows", 1, 10), columns = gnaw_int("columns", 1, 10);
  for (int64_t row = 0; row < rows; row++)
    for (int64_t column = 0; column < columns; column++)
      cells[row][column] = gnaw_int("cell", 0, 100);
  for (int64_t row = 1; row < rows; row++)
    for (int64_t column = 1; column < columns; column++)
      GNAW_CHECK(cells[row][column] < 90 || cells[row - 1][column - 1] < 90);
}

GNAW_PROPERTY(image) {
  size_t width = gnaw_size("width", 1, 16), size = width * gnaw_size("height", 1, 16);
  GNAW_CHECK(!memchr(gnaw_bytes("pixels", size, size).data, 200, size));
}

GNAW_PROPERTY(triangle) {
  unsigned edges[8] = {}, count = gnaw_uint32("count", 1, 8);
  for (unsigned i = 0; i < count; i++)
    for (unsigned k = 0; k < i; k++) edges[i] |= (unsigned)gnaw_bool("edge") << k;
  for (unsigned i = 0; i < count; i++)
    for (unsigned k = 0; k < i; k++) GNAW_CHECK(!(edges[i] >> k & 1) || !(edges[i] & edges[k]));
}

GNAW_PROPERTY(parent_array) {
  int64_t depths[30] = {}, count = gnaw_int("count", 1, 30);
  for (int64_t i = 1; i < count; i++) depths[i] = depths[gnaw_int("parent", 0, i - 1)] + 1;
  for (int64_t i = 0; i < count; i++) GNAW_CHECK(depths[i] < 4);
}

GNAW_PROPERTY(range_of_a_list) {
  int64_t items[100], count = 0;
  GNAW_REPEAT("items", 1, 100) items[count++] = gnaw_int("item", 0, 100);
  int64_t from = gnaw_int("from", 0, count - 1), to = gnaw_int("to", from, count - 1);
  GNAW_CHECK(to - from < 2 || items[from] <= items[to]);
}

GNAW_PROPERTY(far_apart) {
  int64_t first = gnaw_int("first", 0, 1000);
  GNAW_REPEAT("between", 60, 60) gnaw_int("noise", 0, 1000);
  int64_t last = gnaw_int("last", 0, 1000);
  gnaw_note("%d %d", (int)first, (int)last);
  GNAW_CHECK(first + last < 1200);
}

GNAW_PROPERTY(common_factor) {
  int64_t a = gnaw_int("a", 1, 10000), b = gnaw_int("b", 1, 10000), factor = a;
  for (int64_t rest = b; rest > 0;) {
    int64_t next = factor % rest;
    factor = rest;
    rest = next;
  }
  GNAW_CHECK(factor < 5 || factor == a || factor == b);
}

static int64_t draw_weights(int depth) {
  GNAW_GROUP("node");
  int64_t sum = gnaw_int("weight", 0, 100);
  if (depth == 4) return sum;
  GNAW_REPEAT("children", 0, 4) sum += draw_weights(depth + 1);
  return sum;
}

GNAW_PROPERTY(heavy_tree) { GNAW_CHECK(draw_weights(0) < 250); }

/* The simplest label is the one that recurses. Returns the length of the rightmost path. */
static int draw_nodes(int depth) {
  GNAW_GROUP("tree");
  if (depth == 7 || GNAW_CHOICE("kind", "node", "leaf") == 1) return 0;
  gnaw_int("key", 0, 1000);
  draw_nodes(depth + 1);
  return 1 + draw_nodes(depth + 1);
}

GNAW_PROPERTY(leaves_last) { GNAW_CHECK(draw_nodes(0) < 3); }

GNAW_PROPERTY(whole_blocks) {
  size_t size = gnaw_bytes("data", 0, 1000).size;
  gnaw_note("%zu bytes", size);
  GNAW_CHECK(size == 0 || size % 32 != 0);
}

GNAW_PROPERTY(two_byte_length) {
  gnaw_buffer packet = gnaw_bytes("packet", 2, 600);
  size_t size = (packet.data[0] & 1U) << 8 | packet.data[1];
  GNAW_CHECK(size < 3 || size + 2 > packet.size || packet.data[size + 1] < 200);
}

GNAW_PROPERTY(wide_text) { GNAW_CHECK(strlen(gnaw_text("text", 0, 20)) < 7); }

GNAW_PROPERTY(absorbing_float) {
  volatile float x = gnaw_float("x", 0, 1e10F), next = x + 1;
  GNAW_CHECK(next != x);
}
