#include "decoder/decoder.h"

#include <stdio.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static uint64_t provide_zero(struct gnaw_provider *, const struct gnaw_trace *,
                             const struct gnaw_draw *, const struct gnaw_constraints *) {
  return 0;
}

static size_t refill_with_ones(struct gnaw_provider *, const struct gnaw_draw *, uint64_t *values) {
  for (size_t i = 0; i < GNAW_BATCH_SIZE; i++) values[i] = 1;
  return GNAW_BATCH_SIZE;
}

static struct gnaw_decoder *create_batching_decoder(void) {
  static struct gnaw_provider provider = {.provide_number = provide_zero,
                                          .refill_batch = refill_with_ones};
  struct gnaw_decoder *decoder = gnaw_create_decoder(0, 0, GNAW_PRIVATE);
  gnaw_start_decoding(decoder, &(struct gnaw_input){.provider = &provider});
  return decoder;
}

static void a_literal_name_uses_prefetched_values(void **) {
  static const char location[] = "a.c:1", name[] = "x";
  struct gnaw_decoder *decoder = create_batching_decoder();
  assert_int_equal(gnaw_decode_plain(decoder, location, name, GNAW_UINT, 0, 9), 0);
  assert_int_equal(gnaw_decode_plain(decoder, location, name, GNAW_UINT, 0, 9), 1);
  gnaw_free_decoder(decoder);
}

static void a_name_in_a_reused_buffer_is_recorded_by_its_content(void **) {
  static const char location[] = "a.c:1";
  struct gnaw_decoder *decoder = create_batching_decoder();
  char name[16];
  for (uint32_t i = 0; i < 2 * 3000; i++) {
    snprintf(name, sizeof name, "x%u", i % 3000);
    gnaw_decode_plain(decoder, location, name, GNAW_UINT, 0, 9);
    assert_string_equal(decoder->trace.draws[i].site->name, name);
    assert_int_equal(decoder->trace.draws[i].site->id, i % 3000);
  }
  gnaw_free_decoder(decoder);
}

static void print_address(struct gnaw_byte_buffer *out, uintptr_t address) {
  gnaw_append_format(out, "function%zu", (size_t)address);
}

static void only_a_recorded_address_is_printed_as_code(void **) {
  struct gnaw_decoder *decoder = create_batching_decoder();
  struct gnaw_byte_buffer text = {};
  gnaw_record_code_note(decoder, "@0x10 ", 6, 0);
  gnaw_record_code_note(decoder, "fails", 5, 7);
  for (size_t i = 0; i < 2; i++)
    gnaw_print_note(&text, &decoder->trace, &decoder->trace.notes[i], print_address);
  assert_string_equal(text.data, "@0x10 fails in function7");
  gnaw_free_buffer(&text);
  gnaw_free_decoder(decoder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_literal_name_uses_prefetched_values),
      cmocka_unit_test(a_name_in_a_reused_buffer_is_recorded_by_its_content),
      cmocka_unit_test(only_a_recorded_address_is_printed_as_code),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
