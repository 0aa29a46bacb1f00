if(TARGET gnaw::threads)
  gnaw_add_user_tests(ONCE scheduler_test toolchains_test)
endif()
