#include "generators/grammar/source.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "base/shared_queue.h"

#include <stdlib.h>
#include <string.h>

static struct gnaw_shared_queue *grammar_sources;

/* The priority runs it before a constructor of the program can call gnaw. */
[[gnu::constructor(101)]] static void map_grammar_sources(void) {
  grammar_sources = gnaw_create_shared_queue(GNAW_MAX_GRAMMAR_SOURCES_SIZE);
}

static uint64_t hash_grammar_source(enum gnaw_source_kind kind, const struct gnaw_grammar *base,
                                    const void *text, size_t size) {
  return gnaw_hash_bytes(text, size) ^ gnaw_mix_bits((uint64_t)(uintptr_t)base << 2 | kind);
}

const struct gnaw_grammar *gnaw_find_grammar_source(enum gnaw_source_kind kind,
                                                    const struct gnaw_grammar *base,
                                                    struct gnaw_slice text) {
  static struct gnaw_hash_map index;
  static size_t cursor;
  for (struct gnaw_slice item; gnaw_read_shared_queue(grammar_sources, &cursor, &item);) {
    const struct gnaw_grammar *source = (const void *)item.data;
    uint64_t key = hash_grammar_source(source->kind, source->base, source->text, source->size);
    if (!gnaw_get_map_value(&index, key)) gnaw_set_map_value(&index, key, (uintptr_t)source);
  }
  return (const void *)(uintptr_t)gnaw_get_map_value(
      &index, hash_grammar_source(kind, base, text.data, text.size));
}

const struct gnaw_grammar *gnaw_intern_grammar_source(enum gnaw_source_kind kind,
                                                      const struct gnaw_grammar *base,
                                                      struct gnaw_slice text) {
  const struct gnaw_grammar *stored = gnaw_find_grammar_source(kind, base, text);
  if (stored) return stored;
  struct gnaw_grammar *source = gnaw_allocate(1, sizeof *source + text.size);
  *source = (struct gnaw_grammar){.base = base, .size = (uint32_t)text.size, .kind = kind};
  memcpy(source->text, text.data, text.size);
  gnaw_push_shared_queue(grammar_sources,
                         (struct gnaw_slice){(const uint8_t *)source, sizeof *source + text.size});
  free(source);
  return gnaw_find_grammar_source(kind, base, text);
}
