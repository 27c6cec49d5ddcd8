add_executable(patchlex_cli console.cc evaluation_commands.cc main.cc model_commands.cc predict_command.cc
                            reference.cc tables.cc)
set_target_properties(patchlex_cli PROPERTIES OUTPUT_NAME patchlex)
target_link_libraries(patchlex_cli PRIVATE patchlex CLI11::CLI11 csv fmt::fmt
                                           nlohmann_json::nlohmann_json)
