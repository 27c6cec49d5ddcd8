#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace patchlex {

using ImagesByClass = std::map<std::string, std::vector<std::filesystem::path>>;

// Reads a UTF-8 CSV file with an image's path, relative to the file, and its label on each row.
// A title and a header may stand above the table.
ImagesByClass ReadLabelFile(const std::filesystem::path& path);

}  // namespace patchlex
