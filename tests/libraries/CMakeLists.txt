cu2asc_test(libraries)
