/* Each property fails only for a message whose stored checksum is right. */
#include <gnaw.h>
#include <string.h>

enum { PAYLOAD_SIZE = 16 };

static uint32_t compute_crc32(const uint8_t *data, size_t size) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < size; i++) {
    crc ^= data[i];
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  }
  return ~crc;
}

static uint32_t compute_adler32(const uint8_t *data, size_t size) {
  uint32_t low = 1, high = 0;
  for (size_t i = 0; i < size; i++) {
    low = (low + data[i]) % 65521;
    high = (high + low) % 65521;
  }
  return high << 16 | low;
}

static uint32_t compute_fnv1a(const uint8_t *data, size_t size) {
  uint32_t hash = 2166136261;
  for (size_t i = 0; i < size; i++) hash = (hash ^ data[i]) * 16777619;
  return hash;
}

static void receive_message(uint32_t (*compute_checksum)(const uint8_t *data, size_t size)) {
  const gnaw_buffer message = gnaw_bytes("message", PAYLOAD_SIZE + 4, PAYLOAD_SIZE + 4);
  uint32_t stored;
  memcpy(&stored, message.data + PAYLOAD_SIZE, sizeof stored);
  if (compute_checksum(message.data, PAYLOAD_SIZE) != stored) return;
  if (memcmp(message.data, "HALT", 4) == 0) GNAW_CHECK_NE(message.data[9], 0x7f);
}

GNAW_PROPERTY(crc32_guard) { receive_message(compute_crc32); }
GNAW_PROPERTY(adler32_guard) { receive_message(compute_adler32); }
GNAW_PROPERTY(fnv1a_guard) { receive_message(compute_fnv1a); }
