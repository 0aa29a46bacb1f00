#include "mutator/unicode_scripts.h"

#include "base/utf8.h"

constexpr uint32_t CLASSES_IN_A_SCRIPT = 6;

/* Each class is a range of code points that the Unicode algorithms treat alike. */
/* clang-format off */
static const uint32_t scripts[][CLASSES_IN_A_SCRIPT][2] = {
    /* Latin: both cases, composed letters, and marks above and below. */
    {{'A', 'Z'}, {'a', 'z'}, {0xc0, 0x17f}, {0x1e00, 0x1eff}, {0x300, 0x314}, {0x316, 0x36f}},
    /* Greek and Cyrillic. */
    {{0x391, 0x3a9}, {0x3b1, 0x3c9}, {0x1f00, 0x1fff}, {0x400, 0x45f}, {0x300, 0x308}, {0x340, 0x345}},
    /* Right to left: Hebrew and Arabic with their marks, digits, and controls of direction. */
    {{0x5d0, 0x5ea}, {0x591, 0x5c7}, {0x621, 0x64a}, {0x64b, 0x655}, {0x660, 0x669}, {0x202a, 0x202e}},
    /* Devanagari: consonants, vowels and their signs, nukta, virama and joiners. */
    {{0x915, 0x939}, {0x904, 0x914}, {0x93e, 0x94c}, {0x93c, 0x93c}, {0x94d, 0x94d}, {0x200c, 0x200d}},
    /* Hangul: the three parts of a syllable, whole ones, compatibility forms and fillers. */
    {{0x1100, 0x1112}, {0x1161, 0x1175}, {0x11a8, 0x11c2}, {0xac00, 0xd7a3}, {0x3131, 0x318e}, {0x115f, 0x1160}},
    /* Japanese: kana, voicing marks, half-width forms and ideographs. */
    {{0x3041, 0x3096}, {0x30a1, 0x30fa}, {0x3099, 0x309c}, {0xff66, 0xff9f}, {0x4e00, 0x9fff}, {0xf900, 0xfaff}},
    /* Emoji: pictures, the joiner, selectors, skin tones, flags and tags. */
    {{0x1f300, 0x1f64f}, {0x200d, 0x200d}, {0xfe0e, 0xfe0f}, {0x1f3fb, 0x1f3ff}, {0x1f1e6, 0x1f1ff}, {0xe0020, 0xe007f}},
};
/* clang-format on */

/* A random member of the class, one of its limits, or the code point just outside a limit. */
static uint32_t select_class_character(struct gnaw_random *random, const uint32_t range[2]) {
  uint64_t bits = gnaw_get_random_bits(random);
  uint32_t beyond = (bits & 12) == 0;
  if (bits & 1) return range[0] + (uint32_t)gnaw_reduce_to_range(bits, range[1] - range[0] + 1);
  return bits & 2 ? range[0] - beyond : range[1] + beyond;
}

void gnaw_generate_script_text(struct gnaw_random *random, size_t length,
                               struct gnaw_byte_writer *writer) {
  const uint32_t (*classes)[2] = scripts[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(scripts))];
  /* Sampling with replacement omits some classes, so that the others are adjacent more often. */
  uint8_t selected_classes[CLASSES_IN_A_SCRIPT], bytes[GNAW_UTF8_MAX];
  size_t count = 2 + (size_t)gnaw_get_random_below(random, CLASSES_IN_A_SCRIPT - 1);
  for (size_t i = 0; i < count; i++)
    selected_classes[i] = (uint8_t)gnaw_get_random_below(random, CLASSES_IN_A_SCRIPT);
  while (length-- > 0) {
    const uint32_t *range = classes[selected_classes[gnaw_get_random_below(random, count)]];
    gnaw_write_bytes(writer, bytes, gnaw_write_utf8(bytes, select_class_character(random, range)));
  }
}
