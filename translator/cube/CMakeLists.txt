cu2asc_library(cube LINKS cu2asc_emit cu2asc_target)
