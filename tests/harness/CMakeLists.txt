cu2asc_library(harness LINKS cu2asc_common GTest::gmock_main)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS "CU2ASC_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";CU2ASC_PROGRAM=\"${CU2ASC_BIN_DIR}/cu2asc\"")
