# Registers every test with ctest. Each is named for its path and labelled with its top folder.
function(gasket_test_name result file)
  file(RELATIVE_PATH name "${gasket_root}/tests" "${file}")
  string(REGEX REPLACE "(_spec\\.lua|\\.c)$" "" name "${name}")
  string(REPLACE "/test_" "/" name "${name}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(gasket_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${gasket_root}")
  string(REGEX REPLACE "/.*" "" label "${name}")
  if(name MATCHES "^(recorded/.*|cli/(tools_page|writing)|bindings/memory)$")
    list(APPEND label slow)
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "${label}" TIMEOUT 600)
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/tests_c.cmake")
if(NOT GASKET_LUA STREQUAL "none")
  include("${CMAKE_CURRENT_LIST_DIR}/tests_lua.cmake")
endif()

# Benchmarks, fuzz targets and the like bring their own build files.
file(GLOB gasket_test_projects CONFIGURE_DEPENDS "${gasket_root}/tests/*/CMakeLists.txt")
foreach(project_file IN LISTS gasket_test_projects)
  get_filename_component(folder "${project_file}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
