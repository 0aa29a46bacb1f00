#include "decoder/decoder.h"

#include <string.h>

constexpr size_t METADATA_CAPACITY = 64 << 20;
constexpr uint32_t FIRST_METADATA_OFFSET = 8;
constexpr uint32_t MAX_NOTES = 1 << 18;
constexpr uint32_t MAX_CONFIGURED_LIMIT = 1 << 27;

/* One mapping holds the decoder and its arrays, since each mapping slows fork. */
struct decoder_layout {
  size_t span_stack, sites, draws, spans, notes, metadata, choices, size;
};

static size_t add_section(size_t *size, size_t section_size) {
  size_t start = *size;
  *size += (section_size + 63) & ~(size_t)63;
  return start;
}

static struct decoder_layout compute_layout(size_t max_draws, size_t max_depth) {
  struct decoder_layout layout = {};
  size_t *size = &layout.size;
  add_section(size, sizeof(struct gnaw_decoder));
  layout.span_stack = add_section(size, (max_depth + 1) * sizeof(struct gnaw_span_stack_entry));
  layout.sites = add_section(size, sizeof(struct gnaw_sites));
  layout.draws = add_section(size, max_draws * sizeof(struct gnaw_draw));
  layout.spans = add_section(size, (2 * max_draws + 1) * sizeof(struct gnaw_span));
  layout.notes = add_section(size, MAX_NOTES * sizeof(struct gnaw_trace_note));
  layout.metadata = add_section(size, METADATA_CAPACITY);
  /* Only strings check the capacity, so 8 more bytes are reserved for every draw. */
  layout.choices = add_section(size, GNAW_MAX_CHOICES_SIZE + (max_draws + 1) * 8);
  return layout;
}

struct gnaw_decoder *gnaw_create_decoder(uint32_t max_draws, uint32_t max_depth,
                                         enum gnaw_sharing sharing) {
  max_draws = max_draws ? GNAW_MIN(max_draws, MAX_CONFIGURED_LIMIT) : GNAW_DEFAULT_MAX_DRAWS;
  max_depth = max_depth ? GNAW_MIN(max_depth, MAX_CONFIGURED_LIMIT) : GNAW_DEFAULT_MAX_DEPTH;
  struct decoder_layout layout = compute_layout(max_draws, max_depth);
  struct gnaw_decoder *decoder = gnaw_map_pages(layout.size, sharing);
  char *base = (char *)decoder;
  decoder->max_draws = max_draws;
  decoder->max_depth = max_depth;
  decoder->span_stack = (void *)(base + layout.span_stack);
  decoder->sites = (void *)(base + layout.sites);
  decoder->trace.draws = (void *)(base + layout.draws);
  decoder->trace.spans = (void *)(base + layout.spans);
  decoder->trace.notes = (void *)(base + layout.notes);
  decoder->trace.metadata_buffer = base + layout.metadata;
  decoder->trace.choices = (uint8_t *)base + layout.choices;
  gnaw_start_decoding(decoder, &(struct gnaw_input){});
  return decoder;
}

void gnaw_free_decoder(struct gnaw_decoder *decoder) {
  if (decoder)
    gnaw_unmap_pages(decoder, compute_layout(decoder->max_draws, decoder->max_depth).size);
}

void gnaw_start_decoding(struct gnaw_decoder *decoder, const struct gnaw_input *input) {
  struct gnaw_trace *trace = &decoder->trace;
  decoder->next = input->bytes.data ? input->bytes.data : (const uint8_t *)"";
  decoder->end = decoder->next + input->bytes.size;
  decoder->is_raw = input->is_raw;
  decoder->provider = input->provider;
  decoder->span = decoder->depth = 0;
  __builtin_memset(decoder->batch_remaining, 0, sizeof decoder->batch_remaining);
  trace->draw_count = trace->note_count = trace->choices_size = 0;
  trace->metadata_size = FIRST_METADATA_OFFSET;
  trace->span_count = 1;
}

void gnaw_finish_decoding(struct gnaw_decoder *decoder) {
  struct gnaw_trace *trace = &decoder->trace;
  for (; decoder->span != 0; decoder->span = trace->spans[decoder->span].parent) {
    trace->spans[decoder->span].end = trace->draw_count;
    trace->spans[decoder->span].is_truncated = true;
  }
  trace->spans[0].end = trace->draw_count;
  decoder->depth = 0;
}

void gnaw_reject_draw(struct gnaw_decoder *decoder, enum gnaw_rejection rejection,
                      const char *location, const char *name, const char *reason) {
  decoder->reject(rejection, location, name, reason);
  __builtin_trap();
}

const struct gnaw_site *gnaw_intern_uncached_site(struct gnaw_decoder *decoder,
                                                  const char *location, const char *name) {
  const struct gnaw_site *site = gnaw_intern_site(decoder->sites, location, name);
  if (site) return site;
  gnaw_reject_draw(decoder, GNAW_BAD_DRAW, location, name ? name : "(null)",
                   gnaw_is_identifier(name)
                       ? "the property has more than 16384 differently named draws"
                       : "a name must be an identifier: letters, digits and underscores");
}

static uint32_t allocate_metadata(struct gnaw_decoder *decoder, size_t size) {
  uint32_t offset = decoder->trace.metadata_size;
  decoder->trace.metadata_size += (uint32_t)(size + 7) & ~7U;
  return offset;
}

static uint32_t reserve_metadata(struct gnaw_decoder *decoder, const struct gnaw_site *site,
                                 size_t size) {
  if (size > METADATA_CAPACITY - decoder->trace.metadata_size)
    gnaw_reject_draw(decoder, GNAW_TOO_LARGE, site->location, site->name, nullptr);
  return allocate_metadata(decoder, size);
}

/* A plain loop, because the sanitizers' strlen and memcpy cost more than a short label does. */
static uint32_t copy_metadata_text(struct gnaw_decoder *decoder, const struct gnaw_site *site,
                                   const char *text) {
  char *out = decoder->trace.metadata_buffer + decoder->trace.metadata_size;
  size_t size = 0, capacity = METADATA_CAPACITY - decoder->trace.metadata_size;
  while (size < capacity && (out[size] = text[size]) != '\0') size++;
  return reserve_metadata(decoder, site, size + 1);
}

void gnaw_add_draw_metadata(struct gnaw_decoder *decoder, struct gnaw_draw *draw,
                            const struct gnaw_constraints *constraints, const char *text) {
  if (constraints->normalize_string) {
    struct gnaw_draw_normalizer *normalizer =
        (void *)(decoder->trace.metadata_buffer +
                 reserve_metadata(decoder, draw->site, sizeof *normalizer));
    bool is_copied = constraints->sample_parameters_size > 0 &&
                     constraints->string_normalizer_data == constraints->sample_parameters;
    *normalizer = (struct gnaw_draw_normalizer){
        .normalize = constraints->normalize_string,
        .get_next_character = constraints->get_next_character,
        .operations = constraints->string_operations,
        .data = is_copied ? nullptr : constraints->string_normalizer_data};
    draw->flags |= GNAW_HAS_NORMALIZER;
  } else if (!text && !constraints->sample && !constraints->formatter && !constraints->labels) {
    return;
  }
  draw->metadata = reserve_metadata(
      decoder, draw->site, sizeof(struct gnaw_draw_metadata) + constraints->sample_parameters_size);
  struct gnaw_draw_metadata *metadata = (void *)(decoder->trace.metadata_buffer + draw->metadata);
  *metadata = (struct gnaw_draw_metadata){.formatter = constraints->formatter,
                                          .sample = constraints->sample,
                                          .sample_parameters_size =
                                              (uint32_t)constraints->sample_parameters_size,
                                          .starts_preemption = constraints->starts_preemption};
  if (constraints->sample_parameters_size > 0)
    memcpy(metadata + 1, constraints->sample_parameters, constraints->sample_parameters_size);
  if (text) metadata->text_offset = copy_metadata_text(decoder, draw->site, text);
}

/* A label that occurs twice in its list cannot identify the later value. */
static bool is_label_ambiguous(const char *const *labels, uint64_t value) {
  for (uint64_t i = 0; i < value; i++)
    if (strcmp(labels[i], labels[value]) == 0) return true;
  return false;
}

uint64_t gnaw_decode_number(struct gnaw_decoder *decoder,
                            const struct gnaw_constraints *constraints) {
  const struct gnaw_site *site =
      gnaw_intern_decoder_site(decoder, constraints->location, constraints->name);
  struct gnaw_draw *draw =
      gnaw_begin_draw(decoder, site, constraints->kind, constraints->min, constraints->max);
  draw->flags = constraints->flags;
  gnaw_add_draw_metadata(decoder, draw, constraints, nullptr);
  size_t width = gnaw_get_draw_width(draw);
  struct gnaw_provider *provider = decoder->provider;
  uint64_t value = gnaw_normalize_bits(
      draw, provider     ? provider->provide_number(provider, &decoder->trace, draw, constraints)
            : width == 1 ? gnaw_read_bits(decoder, 1)
                         : gnaw_read_bits(decoder, 8));
  if (constraints->normalize_integer)
    value = constraints->normalize_integer(constraints->integer_normalizer_data, value);
  if (constraints->labels && !constraints->labels[value])
    gnaw_reject_draw(decoder, GNAW_BAD_DRAW, site->location, site->name, "a label is NULL");
  if (constraints->labels &&
      !(decoder->is_reporting && is_label_ambiguous(constraints->labels, value))) {
    struct gnaw_draw_metadata *metadata = (void *)(decoder->trace.metadata_buffer + draw->metadata);
    metadata->text_offset = copy_metadata_text(decoder, site, constraints->labels[value]);
  }
  return gnaw_commit_number(decoder, draw, value, width);
}

uint64_t gnaw_decode_any_plain(const char *location, const char *name, uint64_t min, uint64_t max,
                               struct gnaw_decoder *decoder, uint32_t kind_and_depth) {
  const struct gnaw_site *site = gnaw_intern_decoder_site(decoder, location, name);
  /* A batch is matched by address, which identifies only the sites that the cache accepts. */
  const struct gnaw_recent_site *recent = gnaw_get_recent_site(decoder->sites, location, name);
  bool is_cached = recent->location == location && recent->name == name;
  struct gnaw_draw *draw = gnaw_begin_draw(decoder, site, kind_and_depth & 0xff, min, max);
  draw->stack_depth = (uint16_t)(kind_and_depth >> 8);
  size_t width = gnaw_get_draw_width(draw);
  struct gnaw_provider *provider = decoder->provider;
  uint64_t value = provider ? provider->provide_number(provider, &decoder->trace, draw, nullptr)
                            : gnaw_read_bits(decoder, width);
  if (value - min > max - min) value = gnaw_normalize_bits(draw, value);
  size_t index = gnaw_get_batch_index(location, name);
  if (is_cached && provider && provider->refill_batch && decoder->batch_remaining[index] == 0) {
    struct gnaw_value_batch *batch = &decoder->batches[index];
    batch->location = location;
    batch->name = name;
    batch->site = site;
    batch->min = min;
    batch->max = max;
    decoder->batch_remaining[index] =
        (uint8_t)provider->refill_batch(provider, draw, batch->values);
  }
  return gnaw_commit_number(decoder, draw, value, width);
}

void gnaw_record_code_note(struct gnaw_decoder *decoder, const char *text, size_t size,
                           uintptr_t code_address) {
  struct gnaw_trace *trace = &decoder->trace;
  /* Notes may not fill metadata_buffer, or reporting a case would change its status. */
  if (trace->note_count == MAX_NOTES || trace->metadata_size + size >= METADATA_CAPACITY / 2)
    return;
  uint32_t offset = allocate_metadata(decoder, size + 1);
  memcpy(trace->metadata_buffer + offset, text, size);
  trace->metadata_buffer[offset + size] = '\0';
  trace->notes[trace->note_count] = (struct gnaw_trace_note){.draw_count = trace->draw_count,
                                                             .span_count = trace->span_count,
                                                             .span = decoder->span,
                                                             .text_offset = offset,
                                                             .code_address = code_address};
  trace->note_count++;
}

static void check_span_capacity(struct gnaw_decoder *decoder, const struct gnaw_site *site) {
  if (decoder->trace.span_count > 2 * decoder->max_draws)
    gnaw_reject_draw(decoder, GNAW_TOO_MANY_DRAWS, site->location, site->name, nullptr);
}

uint32_t gnaw_open_span(struct gnaw_decoder *decoder, const char *location, const char *name,
                        enum gnaw_span_kind kind, size_t min, size_t max) {
  const struct gnaw_site *site = gnaw_intern_decoder_site(decoder, location, name);
  if (decoder->depth == decoder->max_depth)
    gnaw_reject_draw(decoder, GNAW_TOO_DEEP, location, name, nullptr);
  struct gnaw_trace *trace = &decoder->trace;
  check_span_capacity(decoder, site);
  uint32_t min_count = (uint32_t)GNAW_MIN(min, UINT32_MAX),
           max_count = (uint32_t)GNAW_MIN(max, UINT32_MAX);
  struct gnaw_span *span = &trace->spans[trace->span_count];
  *span = (struct gnaw_span){.site = site,
                             .first = trace->draw_count,
                             .parent = decoder->span,
                             .min = min_count,
                             .max = max_count,
                             .kind = kind};
  decoder->span = trace->span_count++;
  struct gnaw_span_stack_entry *entry = &decoder->span_stack[++decoder->depth];
  entry->span = decoder->span;
  if (kind != GNAW_SPAN_REPEAT) return decoder->depth;
  struct gnaw_provider *provider = decoder->provider;
  size_t provided_count = provider ? provider->provide_length(provider, trace, span) : max_count;
  entry->max_elements = (uint32_t)GNAW_MIN(GNAW_MAX(provided_count, min_count), max_count);
  entry->uniform_end = min_count > 0 ? min_count : entry->max_elements;
  entry->element =
      (struct gnaw_span){.site = site, .parent = entry->span, .kind = GNAW_SPAN_ELEMENT};
  entry->flag = (struct gnaw_draw){.site = site,
                                   .value = 1,
                                   .min = min_count > 0,
                                   .max = 1,
                                   .kind = GNAW_CONTINUE,
                                   .stack_depth = GNAW_STACK_DEPTH()};
  return decoder->depth;
}

bool gnaw_decode_any_iteration(struct gnaw_decoder *decoder, uint32_t depth, uint64_t iteration) {
  if (decoder->depth < depth) return false;
  if (decoder->depth > depth) gnaw_close_span(decoder, depth + 1);
  struct gnaw_trace *trace = &decoder->trace;
  struct gnaw_span_stack_entry *entry = &decoder->span_stack[depth];
  struct gnaw_span *repeat = &trace->spans[entry->span];
  trace->spans[decoder->span].end = trace->draw_count;
  decoder->span = entry->span;
  bool should_continue = decoder->provider || gnaw_read_bits(decoder, 1) != 0;
  struct gnaw_draw *stop =
      gnaw_begin_draw(decoder, repeat->site, GNAW_CONTINUE, 0, iteration < repeat->max);
  if (iteration >= repeat->min) {
    entry->flag.min = 0;
    entry->uniform_end = entry->max_elements;
  }
  if (iteration < repeat->min || (should_continue && iteration < entry->max_elements)) {
    check_span_capacity(decoder, repeat->site);
    gnaw_begin_element(decoder, entry);
    return true;
  }
  gnaw_commit_number(decoder, stop, 0, 1);
  repeat->end = trace->draw_count;
  decoder->span = repeat->parent;
  decoder->depth--;
  return false;
}

void gnaw_close_span(struct gnaw_decoder *decoder, uint32_t depth) {
  struct gnaw_trace *trace = &decoder->trace;
  for (; decoder->depth >= depth; decoder->depth--) {
    uint32_t index = decoder->span_stack[decoder->depth].span;
    struct gnaw_span *span = &trace->spans[index];
    trace->spans[decoder->span].end = trace->draw_count;
    decoder->span = index;
    if (span->kind == GNAW_SPAN_REPEAT) {
      /* A loop that was left early still ends with a stop flag. */
      if (!decoder->provider) gnaw_read_bits(decoder, 1);
      gnaw_commit_number(decoder, gnaw_begin_draw(decoder, span->site, GNAW_CONTINUE, 0, 0), 0, 1);
    }
    span->end = trace->draw_count;
    decoder->span = span->parent;
  }
}
