# The version is written once, in the public header.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../core/include/gasket/types.h" gasket_header_version
  REGEX "^#define GK_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" gasket_header_version "${gasket_header_version}")
