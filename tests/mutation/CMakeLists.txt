add_executable(mutate Mutate.cpp)
target_link_libraries(mutate PRIVATE cu2asc_harness CLI11::CLI11)
set_target_properties(mutate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(mutate cu2asc)
