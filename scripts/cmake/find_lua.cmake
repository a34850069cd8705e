# Finds the Lua that GASKET_LUA or GASKET_LUA_INCLUDE_DIR names. CMake's FindLua is no help here: it
# knows neither LuaJIT nor 5.5, and it requires a library, which the module must not link.
#
#   gasket_lua_version     5.1 for LuaJIT
#   gasket_lua_includes    the folder of lua.h
#   gasket_lua_executable  for the command and the tests; may be missing
#   gasket_lua_library     for test programs and examples, and on Windows; may be missing

# The version of the headers in a folder, such as 5.4; empty if there are none.
function(gasket_read_lua_version result folder)
  set(${result} "" PARENT_SCOPE)
  if(EXISTS "${folder}/lua.h")
    file(READ "${folder}/lua.h" header)
    if(header MATCHES "#define[ \t]+LUA_VERSION_(NUM[ \t]+50|MINOR_N[ \t]+)([0-9])")
      set(${result} "5.${CMAKE_MATCH_2}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(gasket_find_lua_headers result version folders)
  foreach(folder IN LISTS folders ITEMS lua .)
    unset(found)
    unset(found CACHE)
    set(header lua.h)
    if(GASKET_LUA STREQUAL "luajit")
      set(header luajit.h)
    endif()
    find_file(found "${folder}/${header}")
    get_filename_component(candidate "${found}/.." ABSOLUTE)
    unset(found CACHE)
    gasket_read_lua_version(candidate_version "${candidate}")
    if(candidate_version STREQUAL version)
      set(${result} "${candidate}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "The headers of Lua ${GASKET_LUA} were not found. Install them, or set "
    "GASKET_LUA_INCLUDE_DIR to the folder of lua.h, or set GASKET_LUA=none for the C core alone.")
endfunction()

set(gasket_lua_versions 5.1 5.3 5.4 5.5)
if(GASKET_LUA_INCLUDE_DIR)
  set(gasket_lua_includes "${GASKET_LUA_INCLUDE_DIR}")
  gasket_read_lua_version(gasket_lua_version "${gasket_lua_includes}")
  if(NOT gasket_lua_version IN_LIST gasket_lua_versions)
    message(FATAL_ERROR "GASKET_LUA_INCLUDE_DIR is ${GASKET_LUA_INCLUDE_DIR}, which has no lua.h "
      "of Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT.")
  endif()
  set(gasket_lua_kind ${gasket_lua_version})
  if(EXISTS "${gasket_lua_includes}/luajit.h")
    set(gasket_lua_kind luajit)
  endif()
elseif(GASKET_LUA IN_LIST gasket_lua_versions OR GASKET_LUA STREQUAL "luajit")
  set(gasket_lua_kind ${GASKET_LUA})
  string(REPLACE luajit 5.1 gasket_lua_version ${GASKET_LUA})
else()
  message(FATAL_ERROR "GASKET_LUA is \"${GASKET_LUA}\"; use 5.1, 5.3, 5.4, 5.5, luajit or none.")
endif()

if(gasket_lua_kind STREQUAL "luajit")
  set(gasket_lua_names luajit luajit-2.1 luajit-2.0 luajit-5.1)
else()
  string(REPLACE "." "" gasket_lua_digits ${gasket_lua_version})
  set(gasket_lua_names lua${gasket_lua_version} lua-${gasket_lua_version} lua${gasket_lua_digits})
endif()

if(NOT GASKET_LUA_INCLUDE_DIR)
  gasket_find_lua_headers(gasket_lua_includes ${gasket_lua_version} "${gasket_lua_names}")
endif()

# A plain `lua` counts only beside the headers that were chosen; elsewhere it may be any version.
# Results are cached under the Lua's name, so that changing GASKET_LUA looks again.
string(REGEX REPLACE "/include(/[^/]*)?/?$" "" gasket_lua_prefix "${gasket_lua_includes}")
set(gasket_lua_places "${gasket_lua_includes}" "${gasket_lua_prefix}")
function(gasket_find_lua_part result part)
  set(cached gasket_${part}_of_${gasket_lua_kind})
  if(gasket_lua_includes MATCHES "/include/?$" OR NOT gasket_lua_includes MATCHES "/include/")
    set(plain lua)
  endif()
  cmake_language(CALL find_${part} ${cached} NAMES ${gasket_lua_names} ${plain}
    PATHS ${gasket_lua_places} PATH_SUFFIXES bin lib NO_DEFAULT_PATH)
  cmake_language(CALL find_${part} ${cached} NAMES ${gasket_lua_names})
  mark_as_advanced(${cached})
  if(NOT ${result})
    set(${result} "${${cached}}" PARENT_SCOPE)
  endif()
endfunction()

set(GASKET_LUA_EXECUTABLE "" CACHE FILEPATH "The Lua interpreter, if the one found is wrong")
set(GASKET_LUA_LIBRARY "" CACHE FILEPATH "The Lua library, if the one found is wrong")
set(gasket_lua_executable "${GASKET_LUA_EXECUTABLE}")
set(gasket_lua_library "${GASKET_LUA_LIBRARY}")
gasket_find_lua_part(gasket_lua_executable program)
gasket_find_lua_part(gasket_lua_library library)
message(STATUS "Gasket: Lua ${gasket_lua_kind} from ${gasket_lua_includes}")
