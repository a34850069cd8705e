# A project that uses Gasket: from GASKET_URL if that is set, or else as installed.
# CI copies it out of the checkout, next to the two C examples.
cmake_minimum_required(VERSION 3.19)
project(consumer C)

if(GASKET_URL)
  include(FetchContent)
  FetchContent_Declare(gasket GIT_REPOSITORY "${GASKET_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(gasket)
else()
  find_package(gasket 2.0 REQUIRED)
endif()
find_package(Lua 5.4 EXACT REQUIRED)

file(GLOB core_sources ../c-core/*.c)
add_executable(c-core ${core_sources})
target_link_libraries(c-core PRIVATE gasket::gasket)

file(GLOB host_sources ../c-host/*.c)
add_executable(c-host ${host_sources})
target_include_directories(c-host PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(c-host PRIVATE gasket::lua ${LUA_LIBRARIES})
