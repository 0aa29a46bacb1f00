# properties/ has already named the package that a missing example needs.
if(TARGET uthash AND TARGET jsmn AND TARGET stb_image AND TARGET meetings)
  gnaw_add_user_tests(ONCE benchmarks_test libraries_test meetings_test)
endif()
