# How gnaw's own code is compiled.

option(GNAW_WERROR "Treat warnings in gnaw's code as errors" OFF)
option(GNAW_REQUIRE_ALL "Fail when a test, an example or a command lacks a package" OFF)

# Reports that the optional `part` is not built because the Debian `package` is missing.
function(gnaw_skip_part part package)
  if(GNAW_REQUIRE_ALL)
    message(FATAL_ERROR "gnaw: cannot build ${part} without ${package}")
  endif()
  message(STATUS "gnaw: skipping ${part} (needs ${package})")
endfunction()

function(gnaw_use_strict_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wundef -Wwrite-strings
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${GNAW_WERROR}>:-Werror>)
endfunction()

# For code that may include the headers of runtime/ and harness/.
function(gnaw_use_internals target)
  gnaw_use_strict_warnings(${target})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 23 C_STANDARD_REQUIRED ON C_EXTENSIONS ON POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_include_directories(${target} PRIVATE
    "${gnaw_SOURCE_DIR}/runtime/include" "${gnaw_SOURCE_DIR}/runtime" "${gnaw_SOURCE_DIR}/harness")
endfunction()

include(CheckSymbolExists)
check_symbol_exists(__AFL_COMPILER "" GNAW_COMPILER_IS_AFL)

# For code that links into a user's program. Its own branches and comparisons would mislead the
# search, so it never carries coverage instrumentation.
function(gnaw_use_library_flags target)
  gnaw_use_internals(${target})
  target_compile_definitions(${target} PRIVATE GNAW_IS_LIBRARY)
  # The comparison hooks need true tail calls, whatever the build type. Machine code, unlike LTO
  # bitcode, links with any compiler. Sanitizers do not intercept fortified libc calls. The checks
  # must detect NaN.
  target_compile_options(${target} PRIVATE
    -O2 -fno-semantic-interposition -fno-lto -U_FORTIFY_SOURCE -fno-fast-math)
  if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer,fuzzer-no-link
      -fsanitize-coverage=0 -fno-profile-instr-generate -fno-coverage-mapping
      -fno-sanitize=unsigned-integer-overflow,unsigned-shift-base,implicit-conversion)
    # A parent project's sanitizers are for its own code. UBSan stays: OSS-Fuzz counts its calls.
    if(NOT gnaw_IS_TOP_LEVEL)
      target_compile_options(${target} PRIVATE
        -fno-sanitize=address,memory -Wno-unused-command-line-argument)
    endif()
  elseif(CMAKE_C_FLAGS MATCHES "-fsanitize-coverage")
    target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-pc,trace-cmp)
  endif()
  if(GNAW_COMPILER_IS_AFL)
    target_compile_options(${target} PRIVATE --afl-noopt)
  endif()
endfunction()

# For the code of gnaw's commands, which spend their time in compilers and in other libraries. The
# test presets lower GNAW_TOOL_OPTIMIZATION, to build faster.
set(GNAW_TOOL_OPTIMIZATION -O2 CACHE STRING "The optimization flag of gnaw's commands")
function(gnaw_use_tool_flags target)
  gnaw_use_library_flags(${target})
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${GNAW_TOOL_OPTIMIZATION})
endfunction()

# Sets `result` to the C files in and below the given directories.
function(gnaw_glob_sources result)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
