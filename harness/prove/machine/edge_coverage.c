#include "prove/machine/edge_coverage.h"

static GNAW_VECTOR(bool) covered_flags;
static size_t covered_count;

uint32_t get_edge(const struct instruction *jump, uint32_t target_index) {
  uint32_t first_index = 0;
  while (jump->targets[first_index] != jump->targets[target_index]) first_index++;
  return jump->first_edge ? jump->first_edge + first_index : 0;
}

void cover_edge(uint32_t edge) {
  if (!is_edge_blocked(edge)) return;
  while (covered_flags.count <= edge) GNAW_PUSH(&covered_flags, false);
  covered_flags.items[edge] = true;
  covered_count++;
}

size_t count_covered_edges(void) { return covered_count; }

bool is_edge_blocked(uint32_t edge) {
  return edge != 0 && (edge >= covered_flags.count || !covered_flags.items[edge]);
}
