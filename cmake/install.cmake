# `cmake --install` and `cpack`. The command line adds itself.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/transect)
install(TARGETS transect EXPORT transect-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/transect TYPE INCLUDE)
install(EXPORT transect-targets NAMESPACE transect:: DESTINATION ${package_folder})
write_basic_package_version_file(transect-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/transect-config.cmake ${PROJECT_BINARY_DIR}/transect-config-version.cmake
        DESTINATION ${package_folder})

if(TRANSECT_HAS_CUDA)
  # The CUDA runtime goes along, so that a consumer needs no toolkit.
  set(runtime_folder ${CMAKE_INSTALL_LIBDIR}/transect)
  install(FILES $<TARGET_FILE:CUDA::cudart_static> DESTINATION ${runtime_folder})
  target_link_libraries(transect INTERFACE
    $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${runtime_folder}/libcudart_static.a>
    $<INSTALL_INTERFACE:dl> $<INSTALL_INTERFACE:rt>)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Transect developers")
  set(CPACK_PACKAGE_DESCRIPTION "The command line, the C++ library and its CMake package.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libtbb-dev)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
