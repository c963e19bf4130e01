cu2asc_test(common)
