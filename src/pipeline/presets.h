#pragma once

#include <string_view>
#include <vector>

namespace patchlex {

// The preset that changes nothing: every option has the default that its declaration gives.
constexpr std::string_view kBasePreset = "low-rank-paper";

// As "stage.option=value". Throws an OptionError for an unknown name.
std::vector<std::string_view> PresetSettings(std::string_view name);

}  // namespace patchlex
