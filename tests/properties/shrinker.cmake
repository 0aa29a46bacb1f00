add_self_properties(shrinker CASES 300 CODE runtime/shrinker/*.c runtime/shrinker/passes/*.c runtime/enumerator/*.c)
