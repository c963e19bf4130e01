cu2asc_test(torch)
