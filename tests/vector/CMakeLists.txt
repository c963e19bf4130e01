cu2asc_test(vector)
