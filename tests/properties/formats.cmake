add_self_properties(formats CASES 3000
  CODE runtime/case_format/*.c runtime/decoder/*.c runtime/base/value_syntax.c)
