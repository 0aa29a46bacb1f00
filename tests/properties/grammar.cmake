add_self_properties(grammar CASES 300 CODE runtime/generators/grammar/*.c)
