cu2asc_test(lanes)
