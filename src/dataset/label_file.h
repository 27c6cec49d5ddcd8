#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace patchlex {

using ImagesByClass = std::map<std::string, std::vector<std::filesystem::path>>;

// Reads a UTF-8 CSV file with an image's path, relative to the file, and its label on each row.
// The table starts at the first row that names an image. The row above it may name the columns.
ImagesByClass ReadLabelFile(const std::filesystem::path& path);

}  // namespace patchlex
