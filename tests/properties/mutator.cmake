add_self_properties(mutator CASES 1000
  CODE runtime/mutator/*_mutators.c runtime/mutator/dictionary.c)
