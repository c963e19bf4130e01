cu2asc_library(report LINKS cu2asc_common)
# dtl 1.20 has an ill-formed member that we never call, and Clang 19 rejects it unless it stays unparsed.
set_source_files_properties(Align.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
