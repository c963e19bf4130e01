cu2asc_test(acceptance)
