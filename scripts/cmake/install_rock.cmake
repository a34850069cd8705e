# LuaRocks has a layout of its own under the prefix, and takes everything in lib to be a module.
set_target_properties(gasket gasket_lua gasket_core_objects gasket_binding_objects
  PROPERTIES EXCLUDE_FROM_ALL ON)
install(TARGETS gasket_module LIBRARY DESTINATION lib)
install(DIRECTORY "${gasket_root}/scripts/cli/gasket_cli" DESTINATION lua)
install(PROGRAMS "${CMAKE_CURRENT_LIST_DIR}/templates/rock_command.lua" DESTINATION bin RENAME gasket)
gasket_install_editor_types(.)
