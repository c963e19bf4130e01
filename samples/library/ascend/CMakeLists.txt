# Written by cu2asc.
#   With CANN:         cmake -B build && cmake --build build
#   On the simulator:  cmake -B build -DCU2ASC_SIMULATOR=ON && cmake --build build
cmake_minimum_required(VERSION 3.21)
option(CU2ASC_SIMULATOR "Build for cu2asc's simulator instead of an NPU" OFF)

set(sources
    kernels.asc)
set(include_folders
    .)
set(definitions)
set(packages)
set(is_executable OFF)
if("${sources};${include_folders};${definitions}" MATCHES "[$][(]")
  message(FATAL_ERROR "A path or a macro holds a $ before a bracket, which the build tool would expand.")
endif()

if(CU2ASC_SIMULATOR)
  project(kernels LANGUAGES CXX)
  find_program(CU2ASC_PROGRAM cu2asc REQUIRED)
  list(TRANSFORM include_folders PREPEND -I OUTPUT_VARIABLE include_flags)
  list(TRANSFORM definitions PREPEND -D OUTPUT_VARIABLE definition_flags)
  set(output ${PROJECT_BINARY_DIR}/kernels)
  if(NOT is_executable)
    set(output ${PROJECT_BINARY_DIR}/libkernels.so)
    set(flags -shared)
  endif()
  foreach(package ${packages})
    find_package(${package} REQUIRED)
    list(TRANSFORM ${package}_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE package_flags)
    list(APPEND flags ${package_flags} ${${package}_CXX_FLAGS} ${${package}_CXX_LIBRARIES})
  endforeach()
  # The simulator's compiler lists no headers, so every build compiles afresh.
  add_custom_target(kernels_simulated ALL
    COMMAND ${CU2ASC_PROGRAM} cc ${include_flags} ${definition_flags} ${sources} ${flags} -o ${output}
    BYPRODUCTS ${output} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  return()
endif()

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "The NPU to build for")
find_package(ASC REQUIRED)
project(kernels LANGUAGES ASC C CXX)
if(is_executable)
  add_executable(kernels ${sources})
else()
  add_library(kernels SHARED ${sources})
endif()
target_include_directories(kernels PUBLIC ${include_folders} $ENV{ASCEND_HOME_PATH}/include)
target_compile_definitions(kernels PUBLIC ${definitions})
target_compile_features(kernels PUBLIC cxx_std_17)
# The translation was verified with a * b + c rounded twice, wrapping integers and untyped memory.
target_compile_options(kernels PRIVATE -ffp-contract=off -fwrapv -fno-strict-aliasing
  $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
find_package(Threads REQUIRED)
target_link_libraries(kernels PRIVATE Threads::Threads m)
foreach(package ${packages})
  find_package(${package} REQUIRED)
  target_link_libraries(kernels PRIVATE ${package}::${package}_CXX)
endforeach()
