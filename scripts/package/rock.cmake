# A rock needs only the module, at a path that the rockspec can name for every Lua.
set_target_properties(gasket gasket_lua gasket_core_objects gasket_binding_objects
  PROPERTIES EXCLUDE_FROM_ALL ON)
if(TARGET gasket_launcher)
  set_target_properties(gasket_launcher PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
set_target_properties(gasket_module PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
