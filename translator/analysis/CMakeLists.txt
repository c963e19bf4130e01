cu2asc_library(analysis LINKS cu2asc_ir)
