/* Pairs the draws and spans of a trace with the nodes of a case: by name within their group, and
 * in order among equal names. Draws and spans must be matched in the order of the execution. */
#ifndef GNAW_CASE_FORMAT_NODE_MATCHER_H
#define GNAW_CASE_FORMAT_NODE_MATCHER_H

#include "base/hash_map.h"
#include "case_format/parse.h"
#include "trace/trace.h"

constexpr uint32_t GNAW_NO_NODE = UINT32_MAX;

struct gnaw_node_state {
  uint32_t next_same_name; /* the next sibling with this node's name, or 0 */
  uint32_t next_unread;    /* for the first sibling with a name: the next one to read, or 0 */
  uint32_t last_element;   /* for a list: the element that was read last, or 0 */
  bool is_read;
  const struct gnaw_site *first_defaulted; /* for a group: the first draw or span with no node */
};

/* It is empty when zeroed, and can be reset repeatedly. */
struct gnaw_node_matcher {
  const struct gnaw_case *parsed;
  GNAW_VECTOR(struct gnaw_node_state) states;    /* one for each node */
  GNAW_VECTOR(struct gnaw_hash_slot) name_slots; /* from parent and name to the first such node */
  GNAW_VECTOR(uint32_t) span_nodes; /* for each matched span, its node or GNAW_NO_NODE */
};

void gnaw_reset_node_matcher(struct gnaw_node_matcher *matcher, const struct gnaw_case *parsed);
void gnaw_free_node_matcher(struct gnaw_node_matcher *matcher);

/* `span` is the one at index span_nodes.count. Both return the node that was read, whatever its
 * type, or nullptr if the case has none. */
const struct gnaw_node *gnaw_match_next_span(struct gnaw_node_matcher *matcher,
                                             const struct gnaw_span *span);
const struct gnaw_node *gnaw_match_draw(struct gnaw_node_matcher *matcher,
                                        const struct gnaw_draw *draw);

/* Whether `node` has the type that `span` needs and, for a repeat, a length within its bounds. */
bool gnaw_is_span_satisfied(const struct gnaw_span *span, const struct gnaw_node *node);

/* A hash map key for the identifier `name` among the children of node `parent`. */
uint64_t gnaw_hash_child_name(uint32_t parent, const char *name);

#endif
