cu2asc_library(target LINKS cu2asc_ir)
