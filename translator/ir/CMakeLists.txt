cu2asc_library(ir LINKS cu2asc_common)
