add_library(cu2asc_reference_description OBJECT Description.cpp)
target_include_directories(cu2asc_reference_description PUBLIC ${PROJECT_SOURCE_DIR} ../world/include)
target_link_libraries(cu2asc_reference_description PRIVATE nlohmann_json::nlohmann_json)

cu2asc_add_subdirectories()
