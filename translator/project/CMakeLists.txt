cu2asc_library(project LINKS cu2asc_host cu2asc_report)
cu2asc_program_uses(LINKS cu2asc_project)
