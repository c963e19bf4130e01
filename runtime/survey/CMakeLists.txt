cu2asc_library(survey LINKS cu2asc_verify)
cu2asc_program_uses(LINKS cu2asc_survey)
