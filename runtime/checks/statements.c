/* GNAW_RECORD and its siblings: records statements and the values that they use. */
#include "api/extension.h"
#include "base/hash_map.h"
#include "base/random.h"
#include "checks/operand.h"

#include <string.h>

static struct {
  /* From an address to the number of the last object there, which counts from 1. An object that is
   * not a string has another key, since a drawn string may later get the address of a freed one. */
  struct gnaw_hash_map numbers;
  uint64_t count;
} recorded_objects;

static void append_text_record(enum gnaw_record_kind kind, uint64_t number, const char *text) {
  gnaw_append_record(kind, number, (struct gnaw_slice){(const uint8_t *)text, strlen(text)});
}

static uint64_t hash_object_address(uint64_t address, bool is_string) {
  return gnaw_mix_bits(address << 1 | is_string);
}

static void register_last_object(uint64_t address, bool is_string) {
  gnaw_enter_runtime();
  gnaw_set_map_value(&recorded_objects.numbers, hash_object_address(address, is_string),
                     recorded_objects.count);
  gnaw_leave_runtime();
}

bool gnaw_begin_statement_(const char *object_name, const char *text, const char *list) {
  if (!gnaw_active_recording || !gnaw_reporting()) return false;
  append_text_record(GNAW_RECORD_KIND_STATEMENT, gnaw_get_draw_position().draw_index, text);
  append_text_record(GNAW_RECORD_KIND_OBJECT_NAME, *object_name ? ++recorded_objects.count : 0,
                     object_name);
  append_text_record(GNAW_RECORD_KIND_VALUE_LIST, 0, list);
  return true;
}

void gnaw_end_statement_(const bool *is_recorded) {
  if (*is_recorded)
    append_text_record(GNAW_RECORD_KIND_END, gnaw_get_draw_position().draw_index, "");
}

static void record_pointer_value(struct gnaw_operand_ value) {
  bool is_string = value.type == GNAW_C_STRING_;
  uint64_t number =
      gnaw_get_map_value(&recorded_objects.numbers, hash_object_address(value.bits, is_string));
  if (number || !value.bits)
    append_text_record(GNAW_RECORD_KIND_OBJECT, value.bits ? number : 0, "");
  else if (is_string && value.unit_size == 1)
    gnaw_append_record(GNAW_RECORD_KIND_STRING, 0, gnaw_get_operand_bytes(value));
  else
    append_text_record(GNAW_RECORD_KIND_NO_LITERAL, 0, "");
}

void gnaw_record_value_(struct gnaw_operand_ value) {
  switch (value.type) {
  case GNAW_SIGNED_: append_text_record(GNAW_RECORD_KIND_SIGNED, value.bits, ""); break;
  case GNAW_UNSIGNED_: append_text_record(GNAW_RECORD_KIND_UNSIGNED, value.bits, ""); break;
  case GNAW_DOUBLE_: append_text_record(GNAW_RECORD_KIND_DOUBLE, value.bits, ""); break;
  case GNAW_POINTER_:
  case GNAW_C_STRING_: record_pointer_value(value); break;
  default: append_text_record(GNAW_RECORD_KIND_NO_LITERAL, 0, "");
  }
  gnaw_release_operand(value);
}

void gnaw_record_object_(struct gnaw_operand_ pointer) {
  register_last_object(pointer.bits, pointer.type == GNAW_C_STRING_);
  gnaw_release_operand(pointer);
}

void gnaw_record_bytes_(const char *name, const void *data, size_t size) {
  if (!gnaw_active_recording) return;
  gnaw_append_record(GNAW_RECORD_KIND_BYTES, 0, (struct gnaw_slice){data, size});
  append_text_record(GNAW_RECORD_KIND_OBJECT_NAME, ++recorded_objects.count, name);
  register_last_object((uintptr_t)data, false);
  register_last_object((uintptr_t)data, true);
}
