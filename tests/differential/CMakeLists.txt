add_subdirectory(generator)
cu2asc_test(differential LINKS cu2asc_differential)

add_executable(random_kernels RandomKernels.cpp)
target_link_libraries(random_kernels PRIVATE cu2asc_differential CLI11::CLI11)
set_target_properties(random_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(random_kernels cu2asc)
