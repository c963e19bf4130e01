cu2asc_library(report LINKS cu2asc_common)
