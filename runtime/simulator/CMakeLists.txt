# The flags for every simulated program. Vectorising or unrolling would change what scalar code appears to cost.
set(CU2ASC_SIMULATOR_FLAGS -std=c++17 -O2 -fPIC -fwrapv -ffp-contract=off -fno-strict-aliasing -fno-math-errno
                           -fno-finite-loops -fno-vectorize -fno-slp-vectorize -fno-unroll-loops)

foreach(rules a2:targets/a2 a950:targets/950 diagnostic:diagnostics/simulator)
  string(REPLACE ":" ";" rules ${rules})
  list(GET rules 0 name)
  list(GET rules 1 file)
  file(READ ${PROJECT_SOURCE_DIR}/rules/${file}.json ${name}_rules)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/${file}.json)
endforeach()
configure_file(EmbeddedRules.h.in EmbeddedRules.h @ONLY)

# Linked into users' programs, so it depends on no LLVM library.
find_package(Boost REQUIRED COMPONENTS context)
file(GLOB sources CONFIGURE_DEPENDS acl/*.cpp core/*.cpp cube/*.cpp instructions/*.cpp threads/*.cpp)
add_library(cu2asc_simulator SHARED ${sources})
target_include_directories(cu2asc_simulator PRIVATE . include ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(cu2asc_simulator PRIVATE -O2 -fwrapv -ffp-contract=off -fno-strict-aliasing -fno-math-errno
                                                -fno-semantic-interposition -Wno-pass-failed)
target_link_libraries(cu2asc_simulator PRIVATE cu2asc_world Boost::context nlohmann_json::nlohmann_json)
target_link_options(cu2asc_simulator PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)
target_precompile_headers(cu2asc_simulator PRIVATE <algorithm> <cmath> <deque> <functional> <map> <memory> <mutex>
                                                   <sstream> <vector>)
set_target_properties(cu2asc_simulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CU2ASC_LIB_DIR})

include(CheckCXXSourceRuns)
check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("x86-64-v3"); }]] CU2ASC_HOST_HAS_AVX2)
if(CU2ASC_HOST_HAS_AVX2)
  target_compile_options(cu2asc_simulator PRIVATE -march=x86-64-v3)
endif()

file(REAL_PATH include api)
set_source_files_properties(core/Backtrace.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "CU2ASC_SYMBOLIZER=\"${LLVM_TOOLS_BINARY_DIR}/llvm-symbolizer\"")
file(GLOB_RECURSE api_headers CONFIGURE_DEPENDS include/*.h)
foreach(architecture 2201 3510)
  set(header ${CU2ASC_LIB_DIR}/ascendc-${architecture}.pch)
  add_custom_command(OUTPUT ${header} DEPENDS ${api_headers} COMMENT "Precompiling Ascend C for dav-${architecture}"
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ ${CU2ASC_SIMULATOR_FLAGS} -w -fpch-instantiate-templates -isystem ${api}
            -Xclang -fno-pch-timestamp -Xclang -relocatable-pch -Xclang -isysroot -Xclang ${api}
            -D__NPU_ARCH__=${architecture} -x c++-header ${api}/ascendc/precompiled.h -o ${header})
  list(APPEND precompiled_headers ${header})
endforeach()
add_custom_target(cu2asc_ascendc_pch DEPENDS ${precompiled_headers})
cu2asc_program_uses(DEPENDS cu2asc_simulator cu2asc_ascendc_pch)

cu2asc_add_subdirectories()
