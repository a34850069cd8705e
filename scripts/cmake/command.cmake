# bin/gasket starts Lua on share/gasket/start.lua, wherever the prefix is now. It is a shell script,
# or on Windows a program.
if(NOT gasket_lua_executable OR (WIN32 AND NOT gasket_lua_library))
  message(STATUS "Gasket: the gasket command is left out; it needs Lua")
  return()
endif()

# Libraries in plain Lua run on any version, so a Lua that has none of its own can borrow them.
find_path(GASKET_LUA_SPARE_DIR argparse.lua
  PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES share/lua/${gasket_lua_version} share/lua/5.4 share/lua/5.3
  DOC "Where to look for Lua libraries that the interpreter does not find")
set(gasket_spare_path "")
if(GASKET_LUA_SPARE_DIR)
  set(gasket_spare_path ";${GASKET_LUA_SPARE_DIR}/?.lua;${GASKET_LUA_SPARE_DIR}/?/init.lua")
endif()

# The build tree has the layout of an install, except that the command's Lua stays in the checkout.
configure_file("${CMAKE_CURRENT_LIST_DIR}/templates/start.lua.in" share/gasket/start.lua @ONLY)
file(CREATE_LINK "${gasket_root}/scripts/cli/gasket_cli"
  "${PROJECT_BINARY_DIR}/share/gasket/gasket_cli" SYMBOLIC RESULT gasket_link_result)
if(NOT gasket_link_result EQUAL 0)
  message(STATUS "Gasket: the gasket command will run only once installed (${gasket_link_result})")
endif()
set(gasket_command "${PROJECT_BINARY_DIR}/bin/gasket${CMAKE_EXECUTABLE_SUFFIX}")
if(WIN32)
  set(gasket_launcher "${gasket_root}/scripts/package/windows")
  if(MSVC)
    add_executable(gasket_launcher "${gasket_launcher}/main.c" "${gasket_launcher}/gasket.manifest")
  else()
    enable_language(RC)
    add_executable(gasket_launcher "${gasket_launcher}/main.c" "${gasket_launcher}/gasket.rc")
  endif()
  gasket_configure_binding(gasket_launcher)
  target_link_libraries(gasket_launcher PRIVATE "${gasket_lua_library}")
  set_target_properties(gasket_launcher PROPERTIES
    OUTPUT_NAME gasket
    ARCHIVE_OUTPUT_NAME gasket_launcher
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
else()
  get_filename_component(gasket_lua_command "${gasket_lua_executable}" NAME)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/templates/gasket.in" bin/gasket @ONLY)
endif()

# `lua` in the build folder tries the module without installing it.
# AddressSanitizer must be in a process from its start, and the interpreter was built without it.
set(gasket_preload "")
if(GASKET_SANITIZE MATCHES "address")
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
    OUTPUT_VARIABLE gasket_asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(gasket_leaks "print_suppressions=0:suppressions=${gasket_root}/tests/support/leaks.supp")
  set(gasket_preload "export LD_PRELOAD='${gasket_asan_runtime}' LSAN_OPTIONS='${gasket_leaks}'")
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/templates/lua.in" lua @ONLY)
