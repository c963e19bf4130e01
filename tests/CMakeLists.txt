find_package(GTest REQUIRED)
include(GoogleTest)

cu2asc_precompiled_header(test LINKS cu2asc_clang GTest::gmock_main
  HEADERS <filesystem> <random> <gmock/gmock.h> <gtest/gtest.h> <nlohmann/json.hpp>)
cu2asc_add_subdirectories()
