/* Reduced ordered binary decision diagrams (Bryant, 1986). A formula is an index, and equivalent
 * formulas have the same index. */
#ifndef GNAW_GENERATORS_REGEX_BDD_H
#define GNAW_GENERATORS_REGEX_BDD_H

#include "base/hash_map.h"
#include "base/memory.h"
#include "base/random.h"

constexpr uint32_t GNAW_BDD_FALSE = 0;
constexpr uint32_t GNAW_BDD_TRUE = 1;

struct gnaw_bdd_node {
  uint32_t variable, if_false, if_true;
};

/* A zeroed table is empty. Once `is_full` is set, every result is meaningless. */
struct gnaw_bdd_table {
  GNAW_VECTOR(struct gnaw_bdd_node) nodes; /* formula n is at n - 2 */
  struct gnaw_hash_map unique_nodes, results;
  unsigned depth;
  bool is_full;
};

/* A collision-free key of a hash map, for numbers below 2^21. */
static inline uint64_t gnaw_hash_triple(uint64_t a, uint64_t b, uint64_t c) {
  return gnaw_mix_bits(a << 42 | b << 21 | c);
}

/* `variable` is below 2^21. */
uint32_t gnaw_make_bdd_variable(struct gnaw_bdd_table *table, uint32_t variable);

/* If-then-else, in which every other operation is written. */
uint32_t gnaw_select_bdd(struct gnaw_bdd_table *table, uint32_t condition, uint32_t if_true,
                         uint32_t if_false);

/* Replaces each variable of `formula` with the formula that `substitute` returns for it. */
typedef uint32_t gnaw_bdd_substitution(void *context, uint32_t variable);
uint32_t gnaw_compose_bdd(struct gnaw_bdd_table *table, uint32_t formula,
                          gnaw_bdd_substitution *substitute, void *context);

void gnaw_free_bdd_table(struct gnaw_bdd_table *table);

#endif
