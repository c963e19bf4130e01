cu2asc_test(samples)

# A user builds this with `cu2asc cc`; here it gets the project's warnings and linter.
add_library(load_by_name OBJECT ${PROJECT_SOURCE_DIR}/samples/library/load_by_name.cpp)
target_include_directories(load_by_name SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/runtime/simulator/include)
