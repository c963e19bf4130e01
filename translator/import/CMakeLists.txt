cu2asc_library(import PCH clang LINKS cu2asc_ir cu2asc_target cu2asc_frontend)
