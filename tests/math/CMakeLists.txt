if(NOT TARGET cu2asc_reference_math)
  return()
endif()

# Turns each rule of rules/device into a line `RULE(cuda, ulp, emit)`, so that no rule can go untested.
file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/device/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule_files})
set(rules "")
foreach(rule_file ${rule_files})
  file(READ ${rule_file} json)
  string(JSON count LENGTH "${json}" functions)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON rule GET "${json}" functions ${index})
    string(JSON emit ERROR_VARIABLE is_alias GET "${rule}" emit)
    if(NOT is_alias)
      string(JSON name GET "${rule}" cuda)
      string(JSON ulp GET "${rule}" ulp)
      string(APPEND rules "RULE(${name}, ${ulp}, ${emit})\n")
    endif()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT Rules.inc CONTENT "${rules}")

cu2asc_test(math LINKS cu2asc_reference_math)
target_include_directories(test_math PRIVATE scalar_unit ${PROJECT_SOURCE_DIR}/runtime/support
                                             ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(test_math PRIVATE --rtlib=compiler-rt -lgcc_s) # libgcc cannot convert to __bf16.
