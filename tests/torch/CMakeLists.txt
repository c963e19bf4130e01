cu2asc_test(torch LINKS cu2asc_frontend)
