cu2asc_test(survey)
