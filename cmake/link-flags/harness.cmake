# Each file here adds single -Wl,a,b tokens, which CMake and pkg-config pass on unchanged.

# --defsym reaches shared libraries, and replaces the sanitizers' weak definitions. The "" keeps
set(crash_flags
  "-Wl,-u,gnaw_assert_no_raw_exit,--defsym=_exit=gnaw_assert_no_raw_exit,--defsym=_Exit=gnaw_assert_no_raw_exit"
  "-Wl,-u,gnaw_handle_sanitizer_output,--defsym=__sanitizer_on_print=gnaw_handle_sanitizer_output"
  "-Wl,--wrap=execv,--wrap=execve,--wrap=execvp,--wrap=execvpe,--wrap=execl,--wrap=execle,--wrap=execlp"
  "-Wl,--wrap=wait,--wrap=waitpid,-u,__wrap_waitpid,--wrap=LLVMFuzzerMutate")
list(APPEND GNAW_TEST_LINK_FLAGS ${crash_flags})
list(APPEND GNAW_FUZZ_LINK_FLAGS ${crash_flags} "-Wl,-u,LLVMFuzzerTestOneInput")

# This lets gnaw run a program of properties and a raw target alike.
list(APPEND GNAW_FUZZ_LINK_FLAGS "-Wl,--wrap=LLVMFuzzerInitialize,-u,__wrap_LLVMFuzzerInitialize")
