# -DCU2ASC_SANITIZE=address,undefined or =thread builds the tool and its tests with those sanitizers.
set(CU2ASC_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")
if(NOT CU2ASC_SANITIZE)
  return()
endif()

# What is linked into users' programs gets only traps for undefined behaviour, which need no run-time library: those
# programs are linked without one, and map memory at fixed addresses.
set(in_programs cu2asc_journal cu2asc_reference cu2asc_reference_description cu2asc_reference_math cu2asc_simulator
                cu2asc_world own_code_only)
set(is_tool "$<NOT:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${in_programs}>>")
string(REPLACE ";" "$<SEMICOLON>" is_tool "${is_tool}")
string(REPLACE "," "$<COMMA>" sanitizers "${CU2ASC_SANITIZE}")
add_compile_options("$<${is_tool}:-fsanitize=${sanitizers}>" "$<${is_tool}:-fno-sanitize-recover=all>"
                    "$<${is_tool}:-gline-tables-only>")
add_link_options("$<${is_tool}:-fsanitize=${sanitizers}>")
if(CU2ASC_SANITIZE MATCHES undefined)
  add_compile_options("$<$<NOT:${is_tool}>:-fsanitize=undefined>" "$<$<NOT:${is_tool}>:-fsanitize-trap=undefined>"
                      "$<$<NOT:${is_tool}>:-fno-sanitize=vptr$<COMMA>function>")
endif()
