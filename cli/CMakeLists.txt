file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(patchlex_cli ${sources})
patchlex_compile_by_folder(patchlex_cli)
# The flags' library is slow to compile, and need not hold up the commands.
set_source_files_properties(main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)
set_target_properties(patchlex_cli PROPERTIES OUTPUT_NAME patchlex)
target_link_libraries(patchlex_cli PRIVATE patchlex CLI11::CLI11 csv fmt::fmt
                                           nlohmann_json::nlohmann_json)
