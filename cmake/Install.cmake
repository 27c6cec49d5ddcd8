include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/patchlex)
write_basic_package_version_file(patchlexConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS patchlex EXPORT patchlexTargets)
install(TARGETS patchlex_cli)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT patchlexTargets NAMESPACE patchlex:: DESTINATION ${config_dir})
install(FILES cmake/patchlexConfig.cmake cmake/LinkedLibraries.cmake
              ${PROJECT_BINARY_DIR}/patchlexConfigVersion.cmake
        DESTINATION ${config_dir})
