# The math primitives of runtime/cuda/include, linked into every program that the reference runs.
add_library(cu2asc_reference_math STATIC Integer.cpp Library.cpp Rounded.cpp)
target_compile_options(cu2asc_reference_math PRIVATE -O2 -ffp-contract=off -fno-math-errno)
set_target_properties(cu2asc_reference_math PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CU2ASC_LIB_DIR})
