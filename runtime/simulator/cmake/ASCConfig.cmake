# Stands in for the vendor's package, so that a project with `find_package(ASC)` builds for the simulator unchanged:
#   cmake -DASC_DIR=<build>/share/cu2asc/runtime/simulator/cmake ...
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
get_filename_component(cu2asc_prefix ${CMAKE_CURRENT_LIST_DIR}/../../../../.. ABSOLUTE)
find_program(CMAKE_ASC_COMPILER cu2asc HINTS ${cu2asc_prefix}/bin REQUIRED)
