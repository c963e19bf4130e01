add_library(own_code_only MODULE OwnCodeOnly.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
