cu2asc_test(cube)
