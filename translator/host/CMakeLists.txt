cu2asc_library(host PCH clang LINKS cu2asc_frontend cu2asc_kernel)
