add_self_properties(generators CASES 2000
  CODE runtime/generators/regex/*.c runtime/generators/time/tzif.c)
