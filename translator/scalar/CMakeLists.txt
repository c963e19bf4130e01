cu2asc_library(scalar LINKS cu2asc_passes)
