#include "mutator/draw_model.h"

#include "trace/structure.h"

#include <string.h>

constexpr uint32_t MAX_RULES = 1 << 13;
constexpr uint32_t MAX_MODEL_STEPS = 1 << 12;
constexpr uint32_t METADATA_CAPACITY = 1 << 20;
constexpr uint32_t MAX_RECENT_DRAWS = 512;
constexpr uint32_t MAX_PATH_LENGTH = 48;
constexpr uint32_t MAX_RANGE_DEPTH = 64;
constexpr uint32_t MAX_LEARNED_DRAWS = 4096;
constexpr uint32_t FRAMES_PER_LEVEL = 8;
enum { NO_STEP, CLOSING_STEP, FIRST_STEP };

/* A draw, or the start of a range, whose bounds and site are then in `draw`. */
struct model_step {
  struct gnaw_draw draw;
  uint32_t identity;
  bool opens;
  uint8_t range_kind;
};

struct model_rule {
  uint32_t tag;
  uint16_t step;
  bool varies; /* so a more specific rule may apply */
};

/* A position inside one range. */
struct model_position {
  uint64_t range, path, choices;
  uint32_t steps, depth;
};

struct gnaw_draw_model {
  struct gnaw_random_provider *provider;
  bool has_new_rule;
  uint32_t step_count;
  /* The state of generation. */
  struct gnaw_trace written;
  struct gnaw_byte_writer *out;
  const struct gnaw_trace *source;
  struct gnaw_draw_range original;
  enum gnaw_copy_mode copy_mode;
  uint32_t remaining_steps, originals_written;

  struct model_rule rules[MAX_RULES];
  struct gnaw_draw recent_draws[MAX_RECENT_DRAWS];
  struct recursion_state {
    uint16_t stack_depth;
    uint32_t span, update_number;
    bool is_recursive;
  } recursion_states[GNAW_SITE_STATE_COUNT];
  uint32_t update_number;
  struct model_step steps[MAX_MODEL_STEPS];
  alignas(8) char metadata_buffer[METADATA_CAPACITY];
};

struct gnaw_draw_model *gnaw_create_draw_model(struct gnaw_random_provider *provider) {
  struct gnaw_draw_model *model = gnaw_map_pages(sizeof *model, GNAW_PRIVATE);
  model->provider = provider;
  model->step_count = FIRST_STEP;
  model->written = (struct gnaw_trace){
      .draws = model->recent_draws, .metadata_buffer = model->metadata_buffer, .metadata_size = 8};
  return model;
}

void gnaw_free_draw_model(struct gnaw_draw_model *model) { gnaw_unmap_pages(model, sizeof *model); }

static uint64_t combine_hashes(uint64_t hash, uint64_t more) {
  hash = (hash + more + 1) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 32;
}

static struct model_position make_position(uint32_t name, unsigned kind, uint32_t depth) {
  uint64_t range = combine_hashes(name, kind);
  return (struct model_position){range, range, 0, 0, depth};
}

/* A long path is a loop, in which only the last step predicts the next. */
static void advance_position(struct model_position *position, const struct gnaw_site *site,
                             const struct gnaw_draw *draw, uint64_t value) {
  position->path = combine_hashes(
      ++position->steps < MAX_PATH_LENGTH ? position->path : position->range, site->id);
  if (!draw || !gnaw_is_tag_candidate(draw)) return;
  uint64_t choice = (value - draw->min) % 255 + 1;
  position->choices = position->choices ? (position->choices & 255) | choice << 8 : choice;
}

/* From the least specific key: the path; with its first choice; with its last too; with the depth.
 */
constexpr uint32_t MAX_SPECIFICITY = 3;
static uint64_t get_rule_key(const struct model_position *position, unsigned specificity) {
  if (specificity == 0) return position->path;
  uint64_t choices = specificity == 1 ? position->choices & 255 : position->choices;
  uint64_t depth = specificity == MAX_SPECIFICITY ? position->depth : 0;
  return combine_hashes(position->path, choices << 32 | depth << 2 | specificity);
}

static struct model_rule *find_rule(struct gnaw_draw_model *model, uint64_t key) {
  uint32_t tag = (uint32_t)(key >> 32);
  struct model_rule *rule = &model->rules[key % MAX_RULES];
  if (rule->tag == tag || rule->step == NO_STEP) return rule;
  return &model->rules[(key % MAX_RULES) ^ 1];
}

static uint16_t predict_step(struct gnaw_draw_model *model, const struct model_position *position) {
  uint16_t step = NO_STEP;
  for (unsigned specificity = 0; specificity <= MAX_SPECIFICITY; specificity++) {
    uint64_t key = get_rule_key(position, specificity);
    const struct model_rule *rule = find_rule(model, key);
    if (rule->tag != (uint32_t)(key >> 32)) break;
    step = rule->step;
    if (!rule->varies) break;
  }
  return step;
}

/* ---- Learning ------------------------------------------------------------------------------ */

static uint32_t store_metadata(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                               const struct gnaw_draw *draw) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  const char *alphabet = gnaw_is_string(draw) ? gnaw_get_draw_text(trace, draw) : nullptr;
  if (!metadata || (!metadata->sample && !alphabet)) return 0;
  size_t head = sizeof *metadata + metadata->sample_parameters_size,
         text = alphabet ? strlen(alphabet) + 1 : 0;
  uint32_t offset = model->written.metadata_size;
  if (head + text + 8 > METADATA_CAPACITY - offset) return 0;
  model->written.metadata_size += (uint32_t)(head + text + 7) & ~7U;
  struct gnaw_draw_metadata *stored = memcpy(model->metadata_buffer + offset, metadata, head);
  stored->text_offset = alphabet ? offset + (uint32_t)head : 0;
  if (alphabet) memcpy(model->metadata_buffer + stored->text_offset, alphabet, text);
  return offset;
}

/* Bounds that depend on other draws would make unboundedly many steps, so a step stores the widest.
 */
static uint32_t hash_step(const struct model_step *step) {
  const struct gnaw_draw *draw = &step->draw;
  uint64_t shape = step->opens ? 16U + step->range_kind : draw->kind;
  if (!step->opens && gnaw_is_tag_candidate(draw)) shape += (draw->max - draw->min + 1) << 8;
  return (uint32_t)combine_hashes((uint64_t)draw->site->id << 32, shape) | 1;
}

static uint16_t store_step(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                           struct model_step step, uint16_t expected) {
  step.identity = hash_step(&step);
  uint32_t index = model->steps[expected].identity == step.identity ? expected : FIRST_STEP;
  while (index < model->step_count && model->steps[index].identity != step.identity) index++;
  if (index == MAX_MODEL_STEPS) return NO_STEP;
  struct model_step *stored = &model->steps[index];
  if (index == model->step_count) {
    model->step_count++;
    *stored = step;
    stored->draw.metadata = step.opens ? 0 : store_metadata(model, trace, &step.draw);
  } else if (step.draw.kind != GNAW_DOUBLE &&
             step.draw.max - step.draw.min > stored->draw.max - stored->draw.min) {
    stored->draw.min = step.draw.min;
    stored->draw.max = step.draw.max;
  }
  return (uint16_t)index;
}

/* The first observed step remains the default for positions that no specific rule covers. */
static void learn_rule(struct gnaw_draw_model *model, const struct model_position *position,
                       uint16_t step) {
  for (unsigned specificity = 0; step != NO_STEP && specificity <= MAX_SPECIFICITY; specificity++) {
    uint64_t key = get_rule_key(position, specificity);
    struct model_rule *rule = find_rule(model, key);
    if (rule->tag != (uint32_t)(key >> 32) || specificity == MAX_SPECIFICITY) {
      model->has_new_rule |= rule->step == NO_STEP;
      *rule = (struct model_rule){.tag = (uint32_t)(key >> 32), .step = step};
    }
    if (rule->step != step) rule->varies = true;
    if (!rule->varies) return;
  }
}

static void learn_step(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                       struct model_position *position, struct model_step step) {
  learn_rule(model, position, store_step(model, trace, step, predict_step(model, position)));
  advance_position(position, step.draw.site, step.opens ? nullptr : &step.draw, step.draw.value);
}

static struct recursion_state *get_recursion_state(struct gnaw_draw_model *model,
                                                   const struct gnaw_draw *draw) {
  return &model->recursion_states[draw->site->name_hash % GNAW_SITE_STATE_COUNT];
}

/* `next_span` is the first span that has not been entered. */
static void learn_range(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                        struct gnaw_draw_range range, uint32_t depth, uint32_t *next_span) {
  struct model_position position = make_position(range.name, range.kind, depth);
  bool is_repeat = range.kind == GNAW_SPAN_REPEAT, is_call = range.kind == GNAW_RANGE_CALL;
  if (depth > MAX_RANGE_DEPTH) *next_span = UINT32_MAX;
  for (uint32_t index = range.first + (range.kind == GNAW_SPAN_ELEMENT); index <= range.end;) {
    if (index > MAX_LEARNED_DRAWS || *next_span == UINT32_MAX) return;
    const struct gnaw_span *span =
        *next_span < trace->span_count ? &trace->spans[*next_span] : nullptr;
    struct gnaw_draw_range child;
    if (span && span->parent == range.span && span->first <= index &&
        !(is_call && index == range.end)) {
      child = gnaw_get_span_range(trace, (*next_span)++);
      struct gnaw_draw bounds = {.site = span->site, .min = span->min, .max = span->max};
      if (!is_repeat)
        learn_step(model, trace, &position, (struct model_step){bounds, 0, true, span->kind});
    } else if (index == range.end || is_repeat) {
      break;
    } else if (get_recursion_state(model, &trace->draws[index])->is_recursive &&
               gnaw_is_tag_candidate(&trace->draws[index]) && !(is_call && index == range.first)) {
      const struct gnaw_site *site = trace->draws[index].site;
      child = (struct gnaw_draw_range){index, GNAW_MIN(gnaw_find_call_end(trace, index), range.end),
                                       range.span, site->name_hash, GNAW_RANGE_CALL};
      learn_step(model, trace, &position, (struct model_step){{.site = site}, 0, true, child.kind});
    } else {
      learn_step(model, trace, &position, (struct model_step){.draw = trace->draws[index++]});
      continue;
    }
    learn_range(model, trace, child, depth + 1, next_span);
    index = GNAW_MAX(index, child.end);
  }
  /* The whole case gets no closing rule: the decoder ignores excess bytes, but reads missing ones
   * as zero. */
  if (depth > 0 && !is_repeat && !trace->spans[range.span].is_truncated)
    learn_rule(model, &position, CLOSING_STEP);
}

/* A branch choice that one span draws at several stack depths starts an ungrouped recursion. */
static void find_recursions(struct gnaw_draw_model *model, const struct gnaw_trace *trace) {
  model->update_number++;
  for (uint32_t i = 0; i < GNAW_MIN(trace->draw_count, MAX_LEARNED_DRAWS); i++) {
    const struct gnaw_draw *draw = &trace->draws[i];
    struct recursion_state *recursion = get_recursion_state(model, draw);
    if (!gnaw_is_tag_candidate(draw) || recursion->is_recursive) continue;
    bool recurs = recursion->update_number == model->update_number &&
                  recursion->span == draw->span && recursion->stack_depth != draw->stack_depth;
    *recursion =
        (struct recursion_state){draw->stack_depth, draw->span, model->update_number, recurs};
    if (recurs) memset(model->rules, 0, sizeof model->rules);
  }
}

bool gnaw_update_draw_model(struct gnaw_draw_model *model, const struct gnaw_trace *trace) {
  uint32_t next_span = 1;
  model->has_new_rule = false;
  find_recursions(model, trace);
  learn_range(model, trace, (struct gnaw_draw_range){.end = trace->draw_count}, 0, &next_span);
  return model->has_new_rule;
}

/* ---- Writing ------------------------------------------------------------------------------- */

/* Returns the draw of the original range whose value `draw` should take, or nullptr. */
static const struct gnaw_draw *find_draw_to_copy(struct gnaw_draw_model *model,
                                                 const struct gnaw_draw *draw, bool is_first_draw) {
  struct gnaw_random *random = &model->provider->context->random;
  bool keeps_arguments = model->copy_mode == GNAW_KEEP_ARGUMENTS;
  if (!keeps_arguments && (model->copy_mode != GNAW_KEEP_MOST_VALUES || gnaw_one_in(random, 4)))
    return nullptr;
  if (is_first_draw && gnaw_is_tag_candidate(draw) && (keeps_arguments || gnaw_one_in(random, 2)))
    return nullptr;
  uint32_t end = GNAW_MIN(model->original.end, model->original.first + MAX_PATH_LENGTH);
  for (uint32_t i = model->original.first; i < end; i++) {
    const struct gnaw_draw *other = &model->source->draws[i];
    if (other->site->name_hash == draw->site->name_hash && other->kind == draw->kind) return other;
  }
  return nullptr;
}

static void write_draw(struct gnaw_draw_model *model, struct model_position *position,
                       const struct gnaw_draw *pattern) {
  struct gnaw_provider *base = &model->provider->base;
  struct gnaw_trace *written = &model->written;
  struct gnaw_byte_writer *out = model->out;
  if (written->draw_count == MAX_RECENT_DRAWS) written->draw_count /= 2;
  struct gnaw_draw *draw = &written->draws[written->draw_count];
  *draw = *pattern;
  draw->offset = (uint32_t)out->size;
  draw->stack_depth = (uint16_t)(position->depth * FRAMES_PER_LEVEL);

  const struct gnaw_draw *original = find_draw_to_copy(model, draw, position->steps == 0);
  if (gnaw_is_string(draw)) {
    struct gnaw_slice content = original ? gnaw_get_draw_content(model->source, original)
                                         : base->provide_string(base, written, draw, nullptr);
    struct gnaw_byte_writer string = gnaw_begin_string(out);
    gnaw_write_bytes(&string, content.data, content.size);
    gnaw_end_string(out, &string);
    draw->value = string.size;
  } else {
    draw->value = original ? original->value : base->provide_number(base, written, draw, nullptr);
    if (!gnaw_is_in_bounds(draw, draw->value)) draw->value = gnaw_normalize_bits(draw, draw->value);
    gnaw_write_number(out, gnaw_get_draw_width(draw), draw->value);
  }
  written->draw_count += draw->offset < out->size;
  advance_position(position, draw->site, draw, draw->value);
}

static bool write_range(struct gnaw_draw_model *model, uint32_t name, unsigned kind,
                        uint32_t depth);

static bool write_repeat(struct gnaw_draw_model *model, const struct gnaw_draw *bounds,
                         uint32_t depth) {
  struct gnaw_provider *base = &model->provider->base;
  struct gnaw_span repeat = {
      .site = bounds->site, .min = (uint32_t)bounds->min, .max = (uint32_t)bounds->max};
  size_t count = depth > MAX_RANGE_DEPTH / 2 ? repeat.min
                                             : base->provide_length(base, &model->written, &repeat);
  for (size_t i = 0; i < count; i++)
    if (!write_range(model, bounds->site->name_hash, GNAW_SPAN_ELEMENT, depth + 1)) return false;
  gnaw_write_number(model->out, 1, 0);
  return true;
}

static bool write_child(struct gnaw_draw_model *model, const struct model_step *step,
                        uint32_t depth) {
  const struct gnaw_draw_range *original = &model->original;
  uint32_t name = step->draw.site->name_hash;
  if (step->range_kind == GNAW_SPAN_REPEAT) return write_repeat(model, &step->draw, depth);
  if (model->copy_mode < GNAW_REPLACE_ONE_CHILD || name != original->name ||
      step->range_kind != original->kind ||
      (model->copy_mode == GNAW_REPLACE_ONE_CHILD &&
       (model->originals_written > 0 || gnaw_one_in(&model->provider->context->random, 2))))
    return write_range(model, name, step->range_kind, depth);
  model->originals_written++;
  gnaw_write_draws(model->out, model->source, original->first, original->end);
  return true;
}

/* Returns false if it exhausts the capacity, or reaches a position with no rule. */
static bool write_range(struct gnaw_draw_model *model, uint32_t name, unsigned kind,
                        uint32_t depth) {
  struct model_position position = make_position(name, kind, depth);
  if (kind == GNAW_SPAN_ELEMENT) gnaw_write_number(model->out, 1, 1);
  while (depth <= MAX_RANGE_DEPTH && model->remaining_steps > 0 &&
         model->out->size < model->out->capacity) {
    model->remaining_steps--;
    uint16_t index = predict_step(model, &position);
    if (index < FIRST_STEP) return index == CLOSING_STEP || depth == 0;
    if (position.steps > MAX_PATH_LENGTH + 4 * model->provider->size) return true;
    const struct model_step *step = &model->steps[index];
    if (!step->opens) {
      write_draw(model, &position, &step->draw);
      continue;
    }
    if (!write_child(model, step, depth + 1)) return false;
    advance_position(&position, step->draw.site, nullptr, 0);
  }
  return false;
}

void gnaw_start_generating(struct gnaw_draw_model *model, uint32_t size) {
  gnaw_start_random_case(model->provider, size);
  model->written.draw_count = 0;
  model->remaining_steps = 2 * model->provider->max_draws;
}

static void set_output(struct gnaw_draw_model *model, enum gnaw_copy_mode copy_mode,
                       struct gnaw_byte_writer *out) {
  model->out = out;
  model->written.choices = out->data;
  model->copy_mode = copy_mode;
  model->originals_written = 0;
}

void gnaw_generate_case(struct gnaw_draw_model *model, struct gnaw_byte_writer *out) {
  set_output(model, GNAW_COPY_NOTHING, out);
  if (write_range(model, 0, GNAW_SPAN_GROUP, 0)) return;
  /* Random bytes explore the draws that the model has not seen. */
  for (int i = 0; i < 8; i++)
    gnaw_write_number(out, 8, gnaw_get_random_bits(&model->provider->context->random));
}

static uint32_t get_range_depth(const struct gnaw_trace *trace,
                                const struct gnaw_draw_range *range) {
  uint32_t depth = 0;
  for (uint32_t span = range->span; span != 0; span = trace->spans[span].parent) depth++;
  if (range->kind != GNAW_RANGE_CALL) return depth;
  const struct gnaw_draw *inner = &trace->draws[range->first];
  for (uint32_t i = range->first; i-- > trace->spans[range->span].first;) {
    const struct gnaw_draw *draw = &trace->draws[i];
    if (draw->site->name_hash != range->name ||
        (int16_t)(draw->stack_depth - inner->stack_depth) >= 0)
      continue;
    inner = draw;
    depth++;
  }
  return depth + 1;
}

bool gnaw_generate_range(struct gnaw_draw_model *model, const struct gnaw_trace *trace,
                         const struct gnaw_draw_range *range, enum gnaw_copy_mode copy_mode,
                         struct gnaw_byte_writer *out) {
  set_output(model, copy_mode, out);
  model->source = trace;
  model->original = *range;
  uint32_t depth = get_range_depth(trace, range);
  if (range->kind == GNAW_RANGE_ITERATION) return false;
  const struct gnaw_span *span = &trace->spans[range->span];
  bool is_complete =
      range->kind == GNAW_SPAN_REPEAT
          ? write_repeat(
                model, &(struct gnaw_draw){.site = span->site, .min = span->min, .max = span->max},
                depth)
          : write_range(model, range->name, range->kind, depth);
  return is_complete && (copy_mode < GNAW_REPLACE_ONE_CHILD || model->originals_written > 0);
}
