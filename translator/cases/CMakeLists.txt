cu2asc_library(cases PCH clang LINKS cu2asc_frontend)
cu2asc_program_uses(LINKS cu2asc_cases)
