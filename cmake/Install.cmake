# `cmake --install` and `cpack`. The program finds its files from its own place, so an installation may be moved.
install(TARGETS cu2asc DESTINATION bin)
install(DIRECTORY ${CU2ASC_LIB_DIR} DESTINATION lib)
install(DIRECTORY rules DESTINATION share/cu2asc)
foreach(folder cases check cuda/include cuda/torch libraries project review simulator/cmake simulator/include support
               torch)
  install(DIRECTORY runtime/${folder}/ DESTINATION share/cu2asc/runtime/${folder})
endforeach()
install(DIRECTORY docs DESTINATION share/doc/cu2asc)
install(FILES README.md README.zh.md DESTINATION share/doc/cu2asc)

include(CMakePackageConfigHelpers)
configure_file(runtime/cmake/cu2ascConfig.cmake ${CU2ASC_SHARE_DIR}/cmake/cu2ascConfig.cmake COPYONLY)
write_basic_package_version_file(${CU2ASC_SHARE_DIR}/cmake/cu2ascConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(DIRECTORY ${CU2ASC_SHARE_DIR}/cmake DESTINATION share/cu2asc)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cu2asc project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Translates CUDA into Ascend C, and checks the result on a simulator")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# It compiles and links users' programs, so it needs a toolchain and not just libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-19, libboost-context-dev, libclang-cpp19, libclang-rt-19-dev, libomp-19-dev, llvm-19")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, mold")
include(CPack)
