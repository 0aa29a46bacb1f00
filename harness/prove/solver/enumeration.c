#include "prove/solver/enumeration.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "prove/symbolic/work.h"
#include "tool/support/text.h"

/* Each operation is applied to this many assignments at once, which amortizes its dispatch. */
constexpr size_t LANE_COUNT = 16;
constexpr int64_t WORK_PER_EVALUATION = 3;
constexpr int64_t WORK_PER_PREPARED_TERM = 100;

/* One operation. Its indices are into the array of values. */
struct evaluation_step {
  bit_vector mask;
  uint32_t result, operands[3];
  enum operation operation;
  uint8_t operand_width;
  bool is_condition;
};

/* A variable, which counts up from `start` and wraps around within its bounds. */
struct enumerated_variable {
  term_id term;
  uint32_t index;
  uint64_t first, span, start, position;
};

struct lane_values {
  bit_vector lanes[LANE_COUNT];
};

static GNAW_VECTOR(struct lane_values) values;
static GNAW_VECTOR(struct evaluation_step) steps;
static GNAW_VECTOR(struct enumerated_variable) variables;

double estimate_enumeration_work(const struct solver_query *query) {
  double work = (double)query->subterms.count * WORK_PER_EVALUATION;
  FOR_EACH(id, query->subterms) {
    if (terms[*id].operation == OP_VARIABLE) work *= (double)get_value_span(&terms[*id]) + 1;
  }
  return work;
}

/* A signed range starts at 0, so that a partial enumeration tries small values. */
static void add_variable(term_id id, uint32_t index) {
  const struct term *term = &terms[id];
  const uint64_t first = get_first_value(term), span = get_value_span(term);
  const uint64_t zero_position = (uint64_t)(-(bit_vector)first & get_width_mask(term->width));
  const uint64_t start = zero_position <= span ? zero_position : 0;
  GNAW_PUSH(&variables, (struct enumerated_variable){id, index, first, span, start, start});
}

static void prepare_evaluation(const struct solver_query *query) {
  static struct gnaw_hash_map indices;
  gnaw_free_hash_map(&indices);
  steps.count = variables.count = values.count = 0;
  GNAW_PUSH(&values, (struct lane_values){});
  size_t condition_count = 0;
  FOR_EACH(id, query->subterms) {
    const struct term *term = &terms[*id];
    const uint32_t index = (uint32_t)values.count;
    gnaw_set_map_value(&indices, gnaw_mix_bits(*id), index);
    GNAW_PUSH(&values, (struct lane_values){});
    for (size_t i = 0; i < LANE_COUNT; i++) values.items[index].lanes[i] = term->min;
    struct evaluation_step step = {.mask = get_width_mask(term->width),
                                   .result = index,
                                   .operation = term->operation,
                                   .operand_width = terms[term->operands[0]].width};
    for (size_t i = 0; i < 3; i++)
      step.operands[i] = (uint32_t)gnaw_get_map_value(&indices, gnaw_mix_bits(term->operands[i]));
    if (term->operation == OP_VARIABLE) add_variable(*id, index);
    if (term->operation > OP_VARIABLE) GNAW_PUSH(&steps, step);
    for (; condition_count < query->conditions.count; condition_count++) {
      const uint32_t condition = (uint32_t)gnaw_get_map_value(
          &indices, gnaw_mix_bits(query->conditions.items[condition_count]));
      if (!condition) break;
      GNAW_PUSH(&steps, (struct evaluation_step){.operands = {condition}, .is_condition = true});
    }
  }
}

#define EVALUATE_LANES(operation)                                                                  \
  case operation:                                                                                  \
    for (size_t i = 0; i < LANE_COUNT; i++)                                                        \
      result[i] = evaluate_operation(operation, width, a[i], b[i]) & mask;                         \
    break

static void evaluate_step(const struct evaluation_step *step) {
  bit_vector *result = values.items[step->result].lanes;
  const bit_vector *a = values.items[step->operands[0]].lanes;
  const bit_vector *b = values.items[step->operands[1]].lanes;
  const bit_vector *c = values.items[step->operands[2]].lanes, mask = step->mask;
  const unsigned width = step->operand_width;
  switch (step->operation) {
    EVALUATE_LANES(OP_ADD);
    EVALUATE_LANES(OP_SUB);
    EVALUATE_LANES(OP_MUL);
    EVALUATE_LANES(OP_UDIV);
    EVALUATE_LANES(OP_SDIV);
    EVALUATE_LANES(OP_AND);
    EVALUATE_LANES(OP_OR);
    EVALUATE_LANES(OP_XOR);
    EVALUATE_LANES(OP_EQUAL);
    EVALUATE_LANES(OP_UNSIGNED_LESS);
    EVALUATE_LANES(OP_SIGNED_LESS);
    EVALUATE_LANES(OP_ZERO_EXTEND);
    EVALUATE_LANES(OP_TRUNCATE);
  case OP_SELECT:
    for (size_t i = 0; i < LANE_COUNT; i++) result[i] = a[i] ? b[i] : c[i];
    break;
  default:
    for (size_t i = 0; i < LANE_COUNT; i++)
      result[i] = evaluate_operation(step->operation, width, a[i], b[i]) & mask;
  }
}

/* Returns a bit for each lane that meets every condition. */
static unsigned evaluate_conditions(void) {
  unsigned true_lanes = (1U << LANE_COUNT) - 1;
  for (auto step = steps.items; step < steps.items + steps.count && true_lanes; step++) {
    remaining_work -= WORK_PER_EVALUATION * (int64_t)LANE_COUNT;
    if (!step->is_condition) evaluate_step(step);
    for (size_t i = 0; step->is_condition && i < LANE_COUNT; i++)
      if (!values.items[step->operands[0]].lanes[i]) true_lanes &= ~(1U << i);
  }
  return true_lanes;
}

/* Returns false when it wraps around to the first assignment. */
static bool advance_variables(void) {
  FOR_EACH(variable, variables) {
    variable->position = variable->position == variable->span ? 0 : variable->position + 1;
    if (variable->position != variable->start) return true;
  }
  return false;
}

/* Returns false if the lanes include the last assignment. */
static bool fill_lanes(void) {
  bool has_more = true;
  for (size_t i = 0; i < LANE_COUNT; i++) {
    FOR_EACH(variable, variables) {
      values.items[variable->index].lanes[i] =
          (variable->first + variable->position) & get_width_mask(terms[variable->term].width);
    }
    has_more &= advance_variables();
  }
  remaining_work -= WORK_PER_EVALUATION * (int64_t)(LANE_COUNT * variables.count);
  return has_more;
}

enum solver_answer solve_by_enumeration(const struct solver_query *query, int64_t max_work,
                                        variable_assignment *solution) {
  prepare_evaluation(query);
  remaining_work -= WORK_PER_PREPARED_TERM * (int64_t)values.count;
  for (const int64_t end = remaining_work - max_work; remaining_work >= end;) {
    const bool has_more = fill_lanes();
    const unsigned true_lanes = evaluate_conditions();
    if (!true_lanes && has_more) continue;
    if (!true_lanes) return ANSWER_UNSATISFIABLE;
    FOR_EACH(variable, variables) {
      const bit_vector bits = values.items[variable->index].lanes[__builtin_ctz(true_lanes)];
      GNAW_PUSH(solution, (struct variable_value){variable->term, (uint64_t)bits});
    }
    return ANSWER_SATISFIABLE;
  }
  return ANSWER_UNKNOWN;
}
