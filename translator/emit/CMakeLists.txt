cu2asc_library(emit PCH clang LINKS cu2asc_vector)
