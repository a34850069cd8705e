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
endif()

if(GASKET_SANITIZE)
  list(APPEND gasket_compile_options
    -fsanitize=${GASKET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  list(APPEND gasket_link_options -fsanitize=${GASKET_SANITIZE})
endif()

if(GASKET_STRESS_MOVE)
  list(APPEND gasket_compile_options -DGK_STRESS_MOVE)
endif()

string(REPLACE -O3 -O2 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

set(gasket_joins_sources OFF)
if(GASKET_UNITY AND CMAKE_BUILD_TYPE MATCHES "Rel")
  set(gasket_joins_sources ON)
endif()

# One unit inlines across files, as link-time optimisation would, but leaves plain machine code that
# any compiler can link.
function(gasket_join_sources target)
  if(gasket_joins_sources)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    if(NOT MSVC)
      target_compile_options(${target} PRIVATE -Wno-shadow)
    endif()
  endif()
endfunction()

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
