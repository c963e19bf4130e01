cu2asc_test(workflow)
