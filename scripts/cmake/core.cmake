# gasket::gasket, the C library.
set(gasket_private_includes "${gasket_root}/core/include" "${gasket_root}/core")
if(UNIX)
  set(gasket_math_library m)
endif()

add_library(gasket_core_objects OBJECT ${gasket_core_sources})
gasket_configure_target(gasket_core_objects)
gasket_join_sources(gasket_core_objects)
target_include_directories(gasket_core_objects PUBLIC ${gasket_private_includes})
target_link_libraries(gasket_core_objects PUBLIC ${gasket_math_library})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(gasket_core_objects PRIVATE GK_BUILD_SHARED)
endif()

add_library(gasket $<TARGET_OBJECTS:gasket_core_objects>)
add_library(gasket::gasket ALIAS gasket)
gasket_configure_target(gasket)
target_include_directories(gasket PUBLIC
  "$<BUILD_INTERFACE:${gasket_root}/core/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(gasket PUBLIC ${gasket_math_library})
set_target_properties(gasket PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
