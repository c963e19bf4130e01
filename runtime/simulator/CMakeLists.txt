cu2asc_add_subdirectories()
