# Helpers that keep each folder's CMakeLists.txt to a line or two.

# Adds the named folders, or every folder here that has a CMakeLists.txt.
function(cu2asc_add_subdirectories)
  set(folders ${ARGN})
  if(NOT folders)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    list(TRANSFORM lists REPLACE "/CMakeLists.txt" "" OUTPUT_VARIABLE folders)
  endif()
  foreach(folder ${folders})
    add_subdirectory(${folder})
  endforeach()
endfunction()

# A precompiled header is valid only under the flags that built it, so its users link the same libraries.
function(cu2asc_precompiled_header name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS")
  file(CONFIGURE OUTPUT ${name}_pch.cpp CONTENT "")
  add_library(cu2asc_${name}_pch OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}_pch.cpp)
  target_precompile_headers(cu2asc_${name}_pch PRIVATE ${arg_HEADERS})
  target_link_libraries(cu2asc_${name}_pch PRIVATE ${arg_LINKS})
endfunction()

# Makes cu2asc_<name>, a part of the tool, from the sources in this folder. PCH is `base` (default) or `clang`.
function(cu2asc_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PCH" "LINKS")
  if(NOT arg_PCH)
    set(arg_PCH base)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(cu2asc_${name} STATIC ${sources})
  target_include_directories(cu2asc_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(cu2asc_${name} PUBLIC cu2asc_clang nlohmann_json::nlohmann_json ${arg_LINKS})
  target_precompile_headers(cu2asc_${name} REUSE_FROM cu2asc_${arg_PCH}_pch)
endfunction()

# Makes the test program test_<name> from the *Test.cpp files in this folder and any further SOURCES.
function(cu2asc_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS;SOURCES")
  file(GLOB sources CONFIGURE_DEPENDS *Test.cpp)
  add_executable(test_${name} ${sources} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE cu2asc_harness ${arg_LINKS})
  target_precompile_headers(test_${name} REUSE_FROM cu2asc_test_pch)
  add_dependencies(test_${name} cu2asc)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600)
endfunction()

# Links libraries into the cu2asc program, and has it built after the run-time files that it needs.
function(cu2asc_program_uses)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "LINKS;DEPENDS")
  set_property(GLOBAL APPEND PROPERTY CU2ASC_PROGRAM_LINKS ${arg_LINKS})
  set_property(GLOBAL APPEND PROPERTY CU2ASC_PROGRAM_DEPENDS ${arg_DEPENDS})
endfunction()
