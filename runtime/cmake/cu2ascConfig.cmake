# find_package(cu2asc) gives the imported program cu2asc::cu2asc, and:
#
#   cu2asc_add_check(<name> [SOURCES <file>...] [PROJECT <file>] [CASE <file>] [OPTIONS <word>...] [ARGUMENTS <word>...])
#
# It registers `cu2asc verify` as a CTest test with the label cu2asc, which runs in the current source folder.

if(NOT TARGET cu2asc::cu2asc)
  get_filename_component(cu2asc_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cu2asc" ABSOLUTE)
  add_executable(cu2asc::cu2asc IMPORTED GLOBAL)
  set_target_properties(cu2asc::cu2asc PROPERTIES IMPORTED_LOCATION "${cu2asc_program}")
  unset(cu2asc_program)
endif()

function(cu2asc_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROJECT;CASE" "SOURCES;OPTIONS;ARGUMENTS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cu2asc_add_check(${name}) does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(DEFINED arg_PROJECT)
    list(APPEND arg_OPTIONS --project "${arg_PROJECT}")
  endif()
  if(DEFINED arg_CASE)
    list(APPEND arg_OPTIONS --case "${arg_CASE}")
  endif()
  add_test(NAME "${name}" COMMAND cu2asc::cu2asc verify ${arg_SOURCES} ${arg_OPTIONS} -- ${arg_ARGUMENTS}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties("${name}" PROPERTIES LABELS cu2asc)
endfunction()
