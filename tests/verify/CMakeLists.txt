cu2asc_test(verify LINKS cu2asc_verify)
