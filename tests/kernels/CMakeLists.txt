cu2asc_test(kernels)
