cu2asc_library(simt LINKS cu2asc_scalar cu2asc_target)
