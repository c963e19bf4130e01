# Registers the project's checks with CTest:  cmake -B build -DCMAKE_PREFIX_PATH=<where cu2asc is> && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(library_checks LANGUAGES NONE)

find_package(cu2asc REQUIRED)
enable_testing()
cu2asc_add_check(saxpy SOURCES kernels.cu CASE saxpy.case.json OPTIONS --no-sweep)
cu2asc_add_check(row_sums PROJECT cu2asc-project.json OPTIONS --only "row sums")
