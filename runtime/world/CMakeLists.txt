# Linked into users' programs, so it depends on no LLVM library.
add_library(cu2asc_journal OBJECT Journal.cpp)
target_include_directories(cu2asc_journal PUBLIC include)
target_link_libraries(cu2asc_journal PRIVATE nlohmann_json::nlohmann_json)

add_library(cu2asc_world STATIC Clocks.cpp FileOverlay.cpp LaunchLimit.cpp Memory.cpp Recorder.cpp
                                $<TARGET_OBJECTS:cu2asc_journal>)
target_include_directories(cu2asc_world PUBLIC include)
target_compile_options(cu2asc_world PRIVATE -O2)
set_target_properties(cu2asc_world PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CU2ASC_LIB_DIR})
cu2asc_program_uses(DEPENDS cu2asc_world)
