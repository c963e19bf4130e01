cu2asc_test(simulator)
