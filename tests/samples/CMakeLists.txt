cu2asc_test(samples)
