# The compiler settings that all of Gasket's own code shares.
set(gasket_compile_options "")
set(gasket_link_options "")

# A world's hash is the same everywhere only if each operation rounds once, to a double.
if(MSVC)
  list(APPEND gasket_compile_options /W3 /fp:precise /D_CRT_SECURE_NO_WARNINGS)
else()
  list(APPEND gasket_compile_options
    -Wall -Wextra -Wpedantic -Wshadow -fno-fast-math -ffp-contract=off)
  include(CheckSymbolExists)
  check_symbol_exists(__i386__ "" GASKET_TARGETS_I386)
  if(GASKET_TARGETS_I386)
    list(APPEND gasket_compile_options -msse2 -mfpmath=sse)
  endif()
  if(GASKET_WERROR)
    list(APPEND gasket_compile_options -Werror)
  endif()
endif()

# The core unwinds with longjmp, as Lua does, and GCC then warns of locals that are never read.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND gasket_compile_options -Wno-clobbered)
  list(APPEND gasket_link_options -Wno-clobbered)
endif()

if(GASKET_SANITIZE)
  list(APPEND gasket_compile_options
    -fsanitize=${GASKET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  list(APPEND gasket_link_options -fsanitize=${GASKET_SANITIZE})
endif()

if(GASKET_STRESS_MOVE)
  list(APPEND gasket_compile_options -DGK_STRESS_MOVE)
endif()

set(gasket_optimise_across_files OFF)
if(GASKET_LTO AND CMAKE_BUILD_TYPE MATCHES "^Rel")
  set(gasket_optimise_across_files ON)
endif()

function(gasket_configure_target target)
  target_compile_options(${target} PRIVATE ${gasket_compile_options})
  target_link_options(${target} PRIVATE ${gasket_link_options})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11
    C_STANDARD_REQUIRED ON
    C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON)
endfunction()
