cu2asc_library(simulator_driver PCH clang LINKS cu2asc_common)
list(JOIN CU2ASC_SIMULATOR_FLAGS " " flags)
set_source_files_properties(Compile.cpp PROPERTIES COMPILE_DEFINITIONS "CU2ASC_SIMULATOR_FLAGS=\"${flags}\"")
cu2asc_program_uses(LINKS cu2asc_simulator_driver)
