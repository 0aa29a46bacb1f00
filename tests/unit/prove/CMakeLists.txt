if(NOT TARGET gnaw-prover)
  return()
endif()
add_executable(unit_prove_terms_test terms_test.c)
gnaw_use_internals(unit_prove_terms_test)
target_link_libraries(unit_prove_terms_test PRIVATE gnaw-prover PkgConfig::gnaw_z3
  PkgConfig::cmocka)
add_test(NAME unit.prove.terms_test COMMAND unit_prove_terms_test)
set_tests_properties(unit.prove.terms_test PROPERTIES LABELS once)
