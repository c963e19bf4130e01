cu2asc_library(check LINKS cu2asc_common cu2asc_frontend)
cu2asc_program_uses(LINKS cu2asc_check)
