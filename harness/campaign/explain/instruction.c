#include "campaign/explain/instruction.h"

#include "observers/cmp_log.h"

constexpr size_t MAX_INSTRUCTION_SIZE = 15;

/* What follows each opcode:
 *   .  nothing           m  ModRM                b  8 bits      w  16 bits      e  24 bits
 *   z  16 or 32 bits     v  16, 32 or 64 bits    d  32 bits     a  an address
 *   B, Z  ModRM, and then b or z                 g, G  as B and Z for `test`, and otherwise as m
 *   p  another opcode, since this is a prefix    x  the opcode is invalid, or an escape */
static const char one_byte_formats[] = "mmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxx"
                                       "mmmmbzpxmmmmbzpxmmmmbzpxmmmmbzpx"
                                       "pppppppppppppppp................"
                                       "xxxmppppzZbB....bbbbbbbbbbbbbbbb"
                                       "BZxBmmmmmmmmmmmm..........x....."
                                       "aaaa....bz......bbbbbbbbvvvvvvvv"
                                       "BBw.xxBZe.w..bx.mmmmxxx.mmmmmmmm"
                                       "bbbbbbbbddxb....p.pp..gG......mm";
static const char two_byte_formats[] = "mmmmx.....x.xm.Bmmmmmmmmmmmmmmmm"
                                       "mmmmxxxxmmmmmmmm......x.xxxxxxxx"
                                       "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
                                       "ddddddddddddddddmmmmmmmmmmmmmmmm"
                                       "...mBmxx...mBmmmmmmmmmmmmmBmmmmm"
                                       "mmBmBBBm........mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm";

struct instruction_fields {
  struct gnaw_slice code;
  size_t size;  /* read so far; it may pass the end of `code` */
  unsigned map; /* 0 for a one-byte opcode, 1 after 0F, 2 after 0F 38 and 3 after 0F 3A */
  uint8_t opcode, rex, extension, base;
  bool has_short_operand, has_short_address, has_index, is_rip_relative, is_absolute;
  int64_t displacement, immediate;
};

static uint8_t read_code_byte(struct instruction_fields *fields) {
  return fields->size++ < fields->code.size ? fields->code.data[fields->size - 1] : 0;
}

static int64_t read_signed_field(struct instruction_fields *fields, unsigned size) {
  uint64_t bits = 0;
  for (unsigned i = 0; i < size; i++) bits |= (uint64_t)read_code_byte(fields) << 8 * i;
  return size > 0 ? gnaw_sign_extend(bits, size) : 0;
}

/* Returns the opcode's format. */
static char read_opcode(struct instruction_fields *fields) {
  uint8_t byte;
  while (one_byte_formats[byte = read_code_byte(fields)] == 'p') {
    fields->rex = (byte & 0xf0) == 0x40 ? byte : 0;
    fields->has_short_operand |= byte == 0x66;
    fields->has_short_address |= byte == 0x67;
  }
  if (byte == 0x0f) {
    byte = read_code_byte(fields);
    fields->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
    if (fields->map > 1) byte = read_code_byte(fields);
  } else if (byte == 0xc4 || byte == 0xc5 || byte == 0x62) { /* VEX and EVEX */
    unsigned map = read_code_byte(fields) & 7;
    fields->map = byte == 0xc5 ? 1 : map;
    fields->size += byte == 0xc5 ? 0 : byte == 0xc4 ? 1 : 2;
    byte = read_code_byte(fields);
  }
  fields->opcode = byte;
  if (fields->map > 1) return fields->map == 3 ? 'B' : 'm';
  return (fields->map == 0 ? one_byte_formats : two_byte_formats)[byte];
}

static void read_modrm(struct instruction_fields *fields) {
  uint8_t modrm = read_code_byte(fields), mode = modrm >> 6, base = modrm & 7;
  fields->extension = modrm >> 3 & 7;
  if (mode == 3) return;
  fields->is_rip_relative = mode == 0 && base == 5;
  if (base == 4) {
    uint8_t sib = read_code_byte(fields);
    base = sib & 7;
    fields->has_index = (sib >> 3 & 7) != 4 || (fields->rex & 2);
    fields->is_absolute = mode == 0 && base == 5;
  }
  fields->base = (uint8_t)(base | (fields->rex & 1) << 3);
  bool is_long = mode == 2 || fields->is_rip_relative || fields->is_absolute;
  fields->displacement = read_signed_field(fields, is_long ? 4 : mode);
}

static unsigned get_immediate_size(const struct instruction_fields *fields, char format) {
  bool is_wide = fields->rex & 8, is_test = fields->extension < 2;
  unsigned operand_size = fields->has_short_operand && !is_wide ? 2 : 4;
  switch (format) {
  case 'b':
  case 'B': return 1;
  case 'w': return 2;
  case 'e': return 3;
  case 'd': return 4;
  case 'z':
  case 'Z': return operand_size;
  case 'v': return is_wide ? 8 : operand_size;
  case 'a': return fields->has_short_address ? 4 : 8;
  case 'g': return is_test;
  case 'G': return is_test ? operand_size : 0;
  default: return 0;
  }
}

static enum gnaw_instruction_kind classify_instruction(const struct instruction_fields *fields) {
  uint8_t opcode = fields->opcode;
  if (fields->map == 1 && (opcode == 0x0b || opcode == 0xb9)) return GNAW_OP_TRAP;
  if ((fields->map == 0 && opcode >> 4 == 7) || (fields->map == 1 && opcode >> 4 == 8))
    return GNAW_OP_CONDITIONAL_JUMP;
  if (fields->map != 0) return GNAW_OP_OTHER;
  if (opcode >> 3 == 0xb8 >> 3) return GNAW_OP_LOAD_ADDRESS; /* in position-dependent code */
  switch (opcode) {
  case 0xe8: return GNAW_OP_CALL;
  case 0xe9:
  case 0xeb: return GNAW_OP_JUMP;
  case 0xc2:
  case 0xc3: return GNAW_OP_RETURN;
  case 0x8d: return fields->is_rip_relative ? GNAW_OP_LOAD_ADDRESS : GNAW_OP_OTHER;
  case 0x63: return fields->has_index ? GNAW_OP_LOAD_TABLE_ENTRY : GNAW_OP_OTHER;
  case 0x8b:
    return fields->has_index && fields->is_absolute ? GNAW_OP_LOAD_TABLE_ENTRY : GNAW_OP_OTHER;
  case 0x80:
  case 0x88:
  case 0xfe:
    return fields->is_rip_relative || fields->is_absolute ? GNAW_OP_WRITE_BYTE : GNAW_OP_OTHER;
  case 0xff:
    return fields->extension == 2   ? GNAW_OP_INDIRECT_CALL
           : fields->extension == 4 ? GNAW_OP_INDIRECT_JUMP
                                    : GNAW_OP_OTHER;
  default: return GNAW_OP_OTHER;
  }
}

bool gnaw_decode_instruction(struct gnaw_slice code, uintptr_t address,
                             struct gnaw_instruction *instruction) {
  struct instruction_fields fields = {
      .code = {code.data, GNAW_MIN(code.size, MAX_INSTRUCTION_SIZE)}};
  char format = read_opcode(&fields);
  if (format == 'm' || format == 'g' || (format >= 'A' && format <= 'Z')) read_modrm(&fields);
  fields.immediate = read_signed_field(&fields, get_immediate_size(&fields, format));
  if (format == 'x' || fields.size > fields.code.size) return false;

  enum gnaw_instruction_kind kind = classify_instruction(&fields);
  uintptr_t end = address + fields.size;
  *instruction = (struct gnaw_instruction){.address = address,
                                           .size = (uint8_t)fields.size,
                                           .register_number = fields.base,
                                           .kind = kind};
  if (kind == GNAW_OP_CALL || kind == GNAW_OP_JUMP || kind == GNAW_OP_CONDITIONAL_JUMP) {
    instruction->target = end + (uintptr_t)fields.immediate;
  } else if (fields.is_rip_relative) {
    instruction->target = end + (uintptr_t)fields.displacement;
    instruction->register_number = (uint8_t)(fields.extension | (fields.rex & 4) << 1);
  } else if (kind == GNAW_OP_LOAD_ADDRESS) {
    instruction->target = (uintptr_t)fields.immediate;
    instruction->register_number = (uint8_t)((fields.opcode & 7) | (fields.rex & 1) << 3);
  } else if (fields.is_absolute) {
    instruction->target = (uintptr_t)fields.displacement;
  }
  return true;
}
