if(TARGET gnaw-prove)
  gnaw_add_user_tests(ONCE command_test soundness_test)
endif()
