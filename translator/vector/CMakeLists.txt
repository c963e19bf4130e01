cu2asc_library(vector LINKS cu2asc_simt)
