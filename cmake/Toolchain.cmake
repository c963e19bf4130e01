# The compiler, its flags and the libraries that we build on.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^19\\.")
  message(FATAL_ERROR "cu2asc builds with Clang 19. Run scripts/build.sh, which installs and selects it.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-fPIC) # For programs too, so that they can share precompiled headers with libraries.

# The tool spends its time inside Clang, so -O1 builds faster at no cost. Hot run-time libraries ask for more.
add_compile_options(-O1 -Wall -Wextra -Werror -Wno-missing-designated-field-initializers
                    -Wno-missing-field-initializers)

find_program(CU2ASC_CCACHE ccache)
if(CU2ASC_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros
                                  ${CU2ASC_CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
find_program(CU2ASC_MOLD mold)
if(CU2ASC_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_library(CU2ASC_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} REQUIRED NO_DEFAULT_PATH)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_library(cu2asc_llvm INTERFACE)
target_include_directories(cu2asc_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cu2asc_llvm INTERFACE LLVM)

add_library(cu2asc_clang INTERFACE)
target_link_libraries(cu2asc_clang INTERFACE ${CU2ASC_CLANG_LIBRARY} cu2asc_llvm)

# The build tree has the shape of an installation, so the program finds its files the same way in both.
set(CU2ASC_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CU2ASC_LIB_DIR ${PROJECT_BINARY_DIR}/lib/cu2asc)
set(CU2ASC_SHARE_DIR ${PROJECT_BINARY_DIR}/share/cu2asc)
file(MAKE_DIRECTORY ${CU2ASC_LIB_DIR} ${CU2ASC_SHARE_DIR})
foreach(folder rules runtime)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${CU2ASC_SHARE_DIR}/${folder} SYMBOLIC)
endforeach()
