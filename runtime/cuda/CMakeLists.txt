cu2asc_library(cuda LINKS cu2asc_common)
