cu2asc_library(kernel PCH clang LINKS cu2asc_import cu2asc_scalar cu2asc_cube cu2asc_emit)
