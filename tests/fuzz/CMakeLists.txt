# Fuzz targets for saves, entity records, groups, packets, sheets and recordings. Every build replays
# their corpus, which holds each past find. scripts/dev/fuzz runs the fuzzers themselves.
if(NOT TARGET gasket_lua OR NOT gasket_lua_library)
  return()
endif()

function(gasket_add_fuzz_program name source)
  add_executable(${name} ${source} harness.c)
  gasket_configure_target(${name})
  target_link_libraries(${name} PRIVATE gasket_lua "${gasket_lua_library}" gasket_testing)
endfunction()

gasket_add_fuzz_program(gasket_fuzz_replay replay.c)

foreach(target IN ITEMS save record group packet sheet recording)
  file(GLOB corpus CONFIGURE_DEPENDS RELATIVE "${gasket_root}"
    "${CMAKE_CURRENT_SOURCE_DIR}/corpus/${target}/*")
  gasket_add_test(fuzz/${target} gasket_fuzz_replay ${target} ${corpus})

  if(GASKET_SANITIZE MATCHES "fuzzer-no-link")
    gasket_add_fuzz_program(gasket_fuzz_${target} fuzzer.c)
    target_compile_definitions(gasket_fuzz_${target} PRIVATE "FUZZ_TARGET=\"${target}\"")
    target_link_options(gasket_fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
