cu2asc_test(reference)
