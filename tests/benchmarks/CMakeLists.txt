add_executable(kernel_benchmark KernelBenchmark.cpp Estimate.cpp)
target_link_libraries(kernel_benchmark PRIVATE cu2asc_harness CLI11::CLI11)
set_target_properties(kernel_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(kernel_benchmark cu2asc)
