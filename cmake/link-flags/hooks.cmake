# libFuzzer's comparison hooks are strong symbols, so the fuzz program wraps them. The test program
# redirects the sanitizers' weak ones.
set(wrap_flag "-Wl,--wrap=__sanitizer_cov_trace_pc_indir")
set(callback_flag "-Wl,-u,gnaw_coverage_callbacks")
# A library that is loaded with dlopen finds only the symbols that the program exports.
set(fuzz_export_flag "-Wl,--export-dynamic-symbol=__wrap___sanitizer_cov_trace_pc_indir")
string(APPEND fuzz_export_flag ",--export-dynamic-symbol=__sancov_lowest_stack")
set(test_export_flag "-Wl")
foreach(name switch cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8)
  string(APPEND wrap_flag ",--wrap=__sanitizer_cov_trace_${name}")
  string(APPEND callback_flag ",--defsym=__sanitizer_cov_trace_${name}=gnaw_callback_${name}")
  string(APPEND fuzz_export_flag ",--export-dynamic-symbol=__wrap___sanitizer_cov_trace_${name}")
endforeach()
foreach(name pc switch cmpf cmpd cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8)
  string(APPEND test_export_flag ",--export-dynamic-symbol=__sanitizer_cov_trace_${name}")
endforeach()

# The wrappers are linked even if only a shared library calls them. The sanitizers call the string
# hooks from their own objects, where --wrap does not reach.
set(string_hook_flag "-Wl,-u,__wrap___sanitizer_cov_trace_switch,-u,gnaw_hook_memcmp")
foreach(name memcmp strncmp strncasecmp strcmp strcasecmp strstr strcasestr)
  string(APPEND string_hook_flag ",--defsym=__sanitizer_weak_hook_${name}=gnaw_hook_${name}")
  string(APPEND callback_flag ",--defsym=__sanitizer_weak_hook_${name}=gnaw_callback_${name}")
endforeach()

list(APPEND GNAW_FUZZ_LINK_FLAGS ${wrap_flag} ${string_hook_flag} ${fuzz_export_flag})
list(APPEND GNAW_TEST_LINK_FLAGS ${callback_flag} ${test_export_flag})
