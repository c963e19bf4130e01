cu2asc_library(frontend PCH clang LINKS cu2asc_common cu2asc_cuda)
