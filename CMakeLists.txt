cmake_minimum_required(VERSION 3.25)
project(cu2asc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Targets.cmake)

enable_testing()
cu2asc_add_subdirectories(common translator runtime tests)

get_property(links GLOBAL PROPERTY CU2ASC_PROGRAM_LINKS)
get_property(depends GLOBAL PROPERTY CU2ASC_PROGRAM_DEPENDS)
target_link_libraries(cu2asc PRIVATE ${links})
add_dependencies(cu2asc cu2asc_common ${depends})

include(cmake/Install.cmake)
