cu2asc_test(check)
