cu2asc_test(host LINKS cu2asc_host)
target_compile_definitions(test_host PRIVATE CU2ASC_CMAKE="${CMAKE_COMMAND}")
