# The CUDA runtime that the reference links into users' programs.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cu2asc_reference STATIC ${sources} $<TARGET_OBJECTS:cu2asc_reference_description>)
target_link_libraries(cu2asc_reference PRIVATE cu2asc_reference_description)
target_include_directories(cu2asc_reference SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/runtime/cuda/include)
target_compile_options(cu2asc_reference PRIVATE -O2)
set_target_properties(cu2asc_reference PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CU2ASC_LIB_DIR})
cu2asc_program_uses(DEPENDS cu2asc_reference cu2asc_reference_math)
