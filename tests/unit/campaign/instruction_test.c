#include "campaign/explain/instruction.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

constexpr uintptr_t ADDRESS = 0x1000;

#define CODE(bytes) {(const uint8_t *)(bytes), sizeof(bytes) - 1}

static const struct {
  struct gnaw_slice code;
  enum gnaw_instruction_kind kind;
  uintptr_t target;
} examples[] = {
    {CODE("\xc3"), GNAW_OP_RETURN, 0},
    {CODE("\x0f\x0b"), GNAW_OP_TRAP, 0},
    {CODE("\xe8\xfb\xff\xff\xff"), GNAW_OP_CALL, ADDRESS},
    {CODE("\xeb\x10"), GNAW_OP_JUMP, ADDRESS + 0x12},
    {CODE("\x74\xfc"), GNAW_OP_CONDITIONAL_JUMP, ADDRESS - 2},
    {CODE("\x0f\x85\x00\x01\x00\x00"), GNAW_OP_CONDITIONAL_JUMP, ADDRESS + 0x106},
    {CODE("\x3e\xff\xe0"), GNAW_OP_INDIRECT_JUMP, 0}, /* notrack jmp *%rax */
    {CODE("\xff\x24\xc5\x00\x20\x00\x00"), GNAW_OP_INDIRECT_JUMP,
     0x2000}, /* jmp *0x2000(,%rax,8) */
    {CODE("\xff\x15\x10\x00\x00\x00"), GNAW_OP_INDIRECT_CALL, ADDRESS + 0x16},
    {CODE("\x48\x8d\x3d\x10\x00\x00\x00"), GNAW_OP_LOAD_ADDRESS, ADDRESS + 0x17},
    {CODE("\x49\x63\x04\x84"), GNAW_OP_LOAD_TABLE_ENTRY, 0}, /* movslq (%r12,%rax,4),%rax */
    {CODE("\x80\x05\x10\x00\x00\x00\x01"), GNAW_OP_WRITE_BYTE, ADDRESS + 0x17}, /* addb $1 */
    {CODE("\xf3\x0f\x1e\xfa"), GNAW_OP_OTHER, 0},                               /* endbr64 */
    {CODE("\x66\x81\x7c\x24\x08\x34\x12"), GNAW_OP_OTHER, 0},                   /* cmpw */
    {CODE("\xf7\xc1\x00\x01\x00\x00"), GNAW_OP_OTHER, 0},                       /* test */
    {CODE("\xf7\xd9"), GNAW_OP_OTHER, 0},                                       /* neg */
    {CODE("\x66\x0f\x3a\x0f\xc1\x08"), GNAW_OP_OTHER, 0},                       /* palignr */
    {CODE("\xc5\xf8\x77"), GNAW_OP_OTHER, 0},                                   /* vzeroupper */
    {CODE("\xc4\xe3\x7d\x39\xc1\x01"), GNAW_OP_OTHER, 0},                       /* vextracti128 */
    {CODE("\x62\xf1\xfe\x48\x6f\x47\x01"), GNAW_OP_OTHER, 0},                   /* vmovdqu64 */
};

static void decodes_sizes_kinds_and_targets(void **) {
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(examples); i++) {
    struct gnaw_instruction instruction;
    assert_true(gnaw_decode_instruction(examples[i].code, ADDRESS, &instruction));
    assert_int_equal(instruction.size, examples[i].code.size);
    assert_int_equal(instruction.kind, examples[i].kind);
    assert_int_equal(instruction.target, examples[i].target);
  }
}

static void rejects_a_truncated_instruction(void **) {
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(examples); i++)
    for (size_t size = 0; size < examples[i].code.size; size++)
      assert_false(gnaw_decode_instruction((struct gnaw_slice){examples[i].code.data, size},
                                           ADDRESS, &(struct gnaw_instruction){}));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(decodes_sizes_kinds_and_targets),
                                     cmocka_unit_test(rejects_a_truncated_instruction)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
