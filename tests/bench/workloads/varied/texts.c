/* More workloads that take a string. Each mishandles the one input that it describes. */
#include "../workload.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool consume(const char **text, char c) { return **text == c && ++*text; }

static bool consume_word(const char **text, const char *word) {
  size_t length = strlen(word);
  return strncmp(*text, word, length) == 0 && (*text += length);
}

/* Returns -1 unless there are 1 to `most` digits. */
static int64_t consume_number(const char **text, int max_digits) {
  int64_t number = 0;
  int digits = 0;
  for (; **text >= '0' && **text <= '9' && digits < max_digits; digits++)
    number = number * 10 + *(*text)++ - '0';
  return digits > 0 ? number : -1;
}

static int hex_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return c >= 'A' && c <= 'F' ? c - 'A' + 10 : -1;
}

/* An address with a user, a particular port, and a way out of its root. */
static bool url_parts(const char *text) {
  if (!consume_word(&text, "https://") && !consume_word(&text, "ftp://")) return true;
  const char *at_sign = strchr(text, '@'), *colon = at_sign ? strchr(at_sign, ':') : NULL;
  if (!colon || at_sign == text || colon - at_sign < 4) return true;
  text = colon + 1;
  if (consume_number(&text, 5) != 8443 || *text != '/') return true;
  return !strstr(text, "/%2e%2e/");
}

/* The broadcast address of one private network. */
static bool dotted_quad(const char *text) {
  uint32_t address = 0;
  for (int i = 0; i < 4; i++) {
    int64_t part = consume_number(&text, 3);
    if (part < 0 || part > 255 || !consume(&text, i < 3 ? '.' : '/')) return true;
    address = address << 8 | (uint32_t)part;
  }
  return consume_number(&text, 2) != 12 || *text || address != 0xac1fffff;
}

/* A sentence with a correct checksum and five fields. */
static bool sentence_checksum(const char *text) {
  if (!consume_word(&text, "$GP")) return true;
  int sum = 0, fields = 0;
  for (; *text && *text != '*'; text++) sum ^= *text, fields += *text == ',';
  if (!consume(&text, '*') || hex_value(text[0]) < 0 || hex_value(text[1]) < 0) return true;
  return hex_value(text[0]) * 16 + hex_value(text[1]) != sum || fields != 5;
}

/* A setting that is given twice, under a name of four letters or more, in one section. */
static bool repeated_key(const char *text) {
  if (!consume_word(&text, "[core]")) return true;
  const char *keys[MAX_TEXT];
  size_t lengths[MAX_TEXT];
  for (size_t count = 0;; count++) {
    for (keys[count] = text; islower(*text);) text++;
    lengths[count] = (size_t)(text - keys[count]);
    if (lengths[count] < 4 || !consume(&text, '=') || consume_number(&text, 9) < 0 ||
        !consume(&text, ';'))
      return true;
    for (size_t i = 0; i + 1 < count; i++)
      if (lengths[i] == lengths[count] && !memcmp(keys[i], keys[count], lengths[i])) return false;
  }
}

/* Keywords that are compared a character at a time, from a table. */
static bool table_keywords(const char *text) {
  static const char *const words[] = {"begin", "while", "return", "until", "end", "yield"};
  static const size_t expected[] = {0, 1, 5, 4};
  for (size_t done = 0; done < 4; done++) {
    size_t word = 0, length = 0;
    for (; word < 6; word++) {
      for (length = 0; words[word][length] && words[word][length] == text[length];) length++;
      if (!words[word][length]) break;
    }
    if (word != expected[done]) return true;
    for (text += length; *text == ' ';) text++;
  }
  return false;
}

/* A leap second in a time stamp that sscanf reads. */
static bool scanned_time(const char *text) {
  int year, month, day, hour, minute, second;
  if (sscanf(text, "%4d-%2d-%2dT%2d:%2d:%2d", &year, &month, &day, &hour, &minute, &second) != 6)
    return true;
  return year < 1972 || month != 12 || day != 31 || hour != 23 || minute != 59 || second != 60;
}

/* Escapes that make a field longer than its buffer. */
static bool escape_growth(const char *text) {
  size_t size = 0;
  if (!consume(&text, '"')) return true;
  for (; *text != '"'; text++) {
    if (!*text) return true;
    size += *text == '&' ? 5 : *text == '<' || *text == '>' ? 4 : 1;
  }
  return size < 400;
}

/* Tags that are nested six deep, and all closed. */
static bool nested_tags(const char *text) {
  char open[MAX_TEXT];
  size_t depth = 0, max_depth = 0;
  while (consume(&text, '<')) {
    bool closes = consume(&text, '/');
    char name = *text;
    if (!isalpha(name) || (text++, !consume(&text, '>'))) return true;
    if (!closes) open[depth++] = name;
    if (closes && (depth == 0 || open[--depth] != name)) return true;
    if (depth > max_depth) max_depth = depth;
  }
  return *text || depth > 0 || max_depth < 6;
}

/* A range header whose ends are large and differ by a power of two. */
static bool range_header(const char *text) {
  if (strncasecmp(text, "range:", 6) != 0) return true;
  for (text += 6; *text == ' ';) text++;
  if (!consume_word(&text, "bytes=")) return true;
  int64_t from = consume_number(&text, 18),
          to = consume(&text, '-') ? consume_number(&text, 18) : -1;
  return from < 100000 || to - from + 1 != INT64_C(1) << 32;
}

/* A calculator that divides the least integer by minus one. */
static bool postfix_division(const char *text) {
  int32_t stack[MAX_TEXT];
  size_t size = 0;
  while (*text) {
    int64_t number = consume_number(&text, 9);
    if (number >= 0) stack[size++] = (int32_t)number;
    if (number >= 0 || consume(&text, ' ')) continue;
    if (size < 2) return true;
    uint32_t b = (uint32_t)stack[--size], a = (uint32_t)stack[size - 1];
    switch (*text++) {
    case '+': a += b; break;
    case '-': a -= b; break;
    case '*': a *= b; break;
    case '/':
      if (b == 0) return true;
      if (a == 0x80000000 && b == UINT32_MAX) return false;
      a = (uint32_t)((int32_t)a / (int32_t)b);
      break;
    default: return true;
    }
    stack[size - 1] = (int32_t)a;
  }
  return true;
}

/* A card number of sixteen digits that passes Luhn's check, from one issuer. */
static bool card_number(const char *text) {
  int sum = 0;
  if (strlen(text) != 16) return true;
  for (int i = 0; i < 16; i++) {
    if (!isdigit(text[i])) return true;
    int digit = (text[i] - '0') * (i % 2 ? 1 : 2);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 != 0 || memcmp(text, "6011", 4) != 0;
}

/* A pair of surrogates in escapes. */
static bool surrogate_pair(const char *text) {
  for (int previous = 0; *text;) {
    int unit = 0;
    if (!consume(&text, '\\')) {
      unit = (uint8_t)*text++;
    } else if (consume(&text, 'u')) {
      for (int i = 0; i < 4; i++) {
        if (hex_value(*text) < 0) return true;
        unit = unit * 16 + hex_value(*text++);
      }
    }
    if (previous == 0xdbff && unit >= 0xdc00 && unit <= 0xdfff) return false;
    previous = unit;
  }
  return true;
}

/* Words that strtok splits and strcmp knows. */
static bool split_options(const char *text) {
  char copy[MAX_TEXT + 1], *rest;
  unsigned seen = 0;
  for (char *word = strtok_r(memcpy(copy, text, strlen(text) + 1), ",", &rest); word;
       word = strtok_r(NULL, ",", &rest)) {
    if (strcmp(word, "readonly") == 0)
      seen |= 1;
    else if (strcmp(word, "remount") == 0)
      seen |= 2;
    else if (strcmp(word, "defaults") == 0)
      seen = 0;
    else if (strncmp(word, "size=", 5) == 0 && atoi(word + 5) > 1 << 20)
      seen |= 4;
    else if (strncmp(word, "mode=", 5) == 0 && strtol(word + 5, NULL, 8) == 01777)
      seen |= 8;
    else
      return true;
  }
  return seen != 15;
}

const struct workload workloads[] = {
    {"url_parts", .text_holds = url_parts},
    {"dotted_quad", .text_holds = dotted_quad},
    {"sentence_checksum", .text_holds = sentence_checksum},
    {"repeated_key", .text_holds = repeated_key},
    {"table_keywords", .text_holds = table_keywords},
    {"scanned_time", .text_holds = scanned_time},
    {"escape_growth", .text_holds = escape_growth},
    {"nested_tags", .text_holds = nested_tags},
    {"range_header", .text_holds = range_header},
    {"postfix_division", .text_holds = postfix_division},
    {"card_number", .text_holds = card_number},
    {"surrogate_pair", .text_holds = surrogate_pair},
    {"split_options", .text_holds = split_options},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
