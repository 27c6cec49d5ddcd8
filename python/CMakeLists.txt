nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOSTRIP src/module.cc)
target_link_libraries(_core PRIVATE patchlex)

# The package is assembled in the build folder, where the tests import it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/patchlex)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
file(GLOB modules CONFIGURE_DEPENDS patchlex/*.py patchlex/py.typed)
set(generated ${package}/_api.py ${package}/_api.pyi ${package}/_core.pyi)
add_custom_command(OUTPUT ${generated}
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${package}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate_api.py ${package}
  COMMAND ${Python_EXECUTABLE} -B -m nanobind.stubgen -q -i ${package} -m _core -o ${package}/_core.pyi
  DEPENDS _core ${modules} generate_api.py
  COMMENT "Deriving the Python keywords from the option table")
add_custom_target(python_package ALL DEPENDS ${generated})

if(SKBUILD)
  install(TARGETS _core DESTINATION patchlex)
  install(FILES ${generated} DESTINATION patchlex)
  install(TARGETS patchlex_cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
